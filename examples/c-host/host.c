/* A whole host in C: a heap of cells with a mark-and-sweep collector, a call stack, and a
 * "program" that leaks. It gets snapshots, the timeline with stacks, and both kinds of profile.
 *
 *   example-c-host [HOST:]PORT     runs until it is killed
 *   example-c-host --files         runs for a moment, and writes files instead */
#include <porthole/porthole.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The VM ---- */

enum { CAPACITY = 1 << 16 };
typedef enum { FREE, ORDER, RECEIPT } Kind;

typedef struct Cell {
  Kind kind;
  bool marked;
  struct Cell* next;
} Cell;

typedef struct {
  porthole_function info;
  uint32_t id; /* The agent's, once it has seen the function. */
} Function;

typedef struct Frame {
  Function* function;
  uint32_t line;
  uint32_t cache;
  struct Frame* caller;
} Frame;

typedef struct {
  Cell cells[CAPACITY];
  Cell* free_cells;
  size_t used;
  Cell* orders; /* The only root. */
  Frame* frame;
  porthole_agent* agent;
  porthole_observer* observer;
  size_t budget;
  atomic_bool interrupted;
} Vm;

static void collect(void* context, porthole_collection collection) {
  Vm* vm = context;
  if (collection == PORTHOLE_COLLECT_MINOR) return; /* This collector has no cheap kind. */
  const porthole_vm_state outer = porthole_set_state(vm->agent, PORTHOLE_COLLECTING);
  for (Cell* cell = vm->orders; cell; cell = cell->next) cell->marked = true;
  vm->free_cells = NULL;
  vm->used = 0;
  for (Cell* cell = vm->cells; cell < vm->cells + CAPACITY; ++cell) {
    if (cell->marked) {
      cell->marked = false;
      vm->used += sizeof(Cell);
      continue;
    }
    if (cell->kind != FREE && vm->observer) porthole_on_death(vm->observer, cell);
    *cell = (Cell){FREE, false, vm->free_cells};
    vm->free_cells = cell;
  }
  porthole_set_state(vm->agent, outer);
}

static Cell* allocate(Vm* vm, Kind kind, Cell* next) {
  if (!vm->free_cells) collect(vm, PORTHOLE_COLLECT_FULL);
  Cell* cell = vm->free_cells;
  if (!cell) {
    fputs("The leak has filled the heap.\n", stderr);
    exit(1);
  }
  vm->free_cells = cell->next;
  vm->used += sizeof(Cell);
  *cell = (Cell){kind, false, next};
  if (sizeof(Cell) <= vm->budget) {
    vm->budget -= sizeof(Cell);
  } else if (vm->observer) {
    vm->budget = porthole_on_allocation(vm->observer, cell, sizeof(Cell));
  }
  return cell;
}

/* ---- What the agent asks of it ---- */

static porthole_heap_usage heap_usage(void* context) {
  const Vm* vm = context;
  return (porthole_heap_usage){.used = vm->used, .reserved = sizeof vm->cells};
}

static void describe(void* context, const porthole_graph_request* request, porthole_graph* graph) {
  (void)request;
  const Vm* vm = context;
  const uint32_t next = porthole_graph_name(graph, "next");
  const uint32_t classes[] = {
      [ORDER] = porthole_graph_class(graph, PORTHOLE_NODE_OBJECT,
                                     porthole_graph_name(graph, "Order"), NULL),
      [RECEIPT] = porthole_graph_class(graph, PORTHOLE_NODE_OBJECT,
                                       porthole_graph_name(graph, "Receipt"), NULL)};
  for (const Cell* cell = vm->cells; cell < vm->cells + CAPACITY; ++cell) {
    if (cell->kind == FREE) continue;
    porthole_graph_object(graph, cell, classes[cell->kind], sizeof(Cell));
    if (cell->next) porthole_graph_edge(graph, PORTHOLE_EDGE_PROPERTY, next, cell->next);
  }
  porthole_graph_roots(graph, porthole_graph_name(graph, "(globals)"), PORTHOLE_ROOTS_PROGRAM);
  const uint32_t orders = porthole_graph_name(graph, "orders");
  if (vm->orders) porthole_graph_edge(graph, PORTHOLE_EDGE_VARIABLE, orders, vm->orders);
}

static void observe(void* context, porthole_observer* observer, size_t budget) {
  Vm* vm = context;
  vm->observer = observer;
  vm->budget = budget;
}

static void walk_stack(void* context, porthole_stack* stack) {
  for (Frame* frame = ((Vm*)context)->frame; frame; frame = frame->caller) {
    Function* function = frame->function;
    if (!function->id) function->id = porthole_stack_function(stack, &function->info);
    if (!porthole_stack_frame(stack, function->id, frame->line, &frame->cache)) return;
  }
}

static void interrupt(void* context) { atomic_store(&((Vm*)context)->interrupted, true); }

/* An interpreter would do this before each instruction. */
static void step(Vm* vm, uint32_t line) {
  vm->frame->line = line;
  if (!atomic_load_explicit(&vm->interrupted, memory_order_relaxed)) return;
  atomic_store(&vm->interrupted, false);
  porthole_safepoint(vm->agent);
}

/* ---- The program ---- */

static void call(Vm* vm, Function* function, void (*body)(Vm*)) {
  Frame frame = {.function = function, .line = 1, .caller = vm->frame};
  vm->frame = &frame;
  body(vm);
  vm->frame = frame.caller;
}

static void audit(Vm* vm) {
  for (int i = 0; i < 5000000; ++i) step(vm, __LINE__);
}

static void take_order(Vm* vm) {
  static Function audit_function = {.info = {.name = "audit"}};
  step(vm, __LINE__);
  vm->orders = allocate(vm, ORDER, vm->orders); /* The leak. */
  for (int i = 0; i < 100; ++i) allocate(vm, RECEIPT, NULL);
  call(vm, &audit_function, audit);
}

static void require(bool succeeded) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", porthole_error());
  exit(1);
}

int main(int argc, char** argv) {
  static Vm vm;
  static Function program = {.info = {.name = "take_order"}};
  const porthole_host host = {.vm = &vm,
                              .heap_usage = heap_usage,
                              .collect = collect,
                              .describe = describe,
                              .observe = observe,
                              .walk_stack = walk_stack,
                              .interrupt = interrupt};
  vm.agent = porthole_create(&host, &(porthole_options){.title = "c-host", .check_host = true});
  require(vm.agent);

  if (argc < 2 || strcmp(argv[1], "--files") != 0) {
    const porthole_endpoint* endpoint =
        porthole_listen(vm.agent, argc > 1 ? argv[1] : "9229", NULL);
    require(endpoint);
    fputs(endpoint->banner, stderr);
    for (;;) call(&vm, &program, take_order);
  }

  porthole_recording* cpu = porthole_record_cpu(vm.agent, 0);
  require(cpu);
  for (int i = 0; i < 20; ++i) call(&vm, &program, take_order);
  require(porthole_recording_save(cpu, "c-host.cpuprofile"));
  require(porthole_save_snapshot(vm.agent, "c-host.heapsnapshot", NULL));
  porthole_recording_destroy(cpu);
  porthole_destroy(vm.agent);
  return 0;
}
