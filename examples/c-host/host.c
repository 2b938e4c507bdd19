/* A whole host in C: a mark-and-sweep heap, a call stack, and a "program" that leaks until it is
 * killed. It gets snapshots, the timeline with stacks, and CPU and allocation profiles.
 *
 *   example-c-host [[HOST:]PORT] */
#include <porthole/porthole.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- The VM ---- */

typedef struct Cell {
  struct Cell* next;  /* The one reference that a cell holds. */
  struct Cell* older; /* Chains all cells, for the sweep. */
  bool marked;
} Cell;

typedef struct {
  porthole_function info;
  uint32_t id; /* The agent's, once it has seen the function. */
} Function;

typedef struct Frame {
  Function* function;
  struct Frame* caller;
  uint32_t line;
  uint32_t cache; /* The agent's. It starts as zero. */
} Frame;

typedef struct {
  Cell* newest;
  size_t used, collect_at;
  Cell* orders; /* The only root. */
  Frame* frame;
  porthole_agent* agent;
  porthole_observer* observer; /* Null unless someone is following objects. */
  size_t budget;               /* Bytes that may be allocated without telling the observer. */
  atomic_bool interrupted;
} Vm;

static void collect(void* context, porthole_collection collection) {
  Vm* vm = context;
  if (collection == PORTHOLE_COLLECT_MINOR) return; /* This collector has no cheap kind. */
  const porthole_vm_state outer = porthole_set_state(vm->agent, PORTHOLE_COLLECTING);
  for (Cell* cell = vm->orders; cell; cell = cell->next) cell->marked = true;
  for (Cell** link = &vm->newest; *link;) {
    Cell* cell = *link;
    if (cell->marked) {
      cell->marked = false;
      link = &cell->older;
    } else {
      if (vm->observer) porthole_on_death(vm->observer, cell);
      *link = cell->older;
      vm->used -= sizeof *cell;
      free(cell);
    }
  }
  vm->collect_at = 2 * vm->used + 65536;
  porthole_set_state(vm->agent, outer);
}

static Cell* allocate(Vm* vm, Cell* next) {
  if (vm->used >= vm->collect_at) collect(vm, PORTHOLE_COLLECT_FULL);
  Cell* cell = malloc(sizeof *cell);
  if (!cell) abort();
  *cell = (Cell){.next = next, .older = vm->newest};
  vm->newest = cell;
  vm->used += sizeof *cell;
  if (sizeof *cell <= vm->budget) {
    vm->budget -= sizeof *cell;
  } else if (vm->observer) {
    vm->budget = porthole_on_allocation(vm->observer, cell, sizeof *cell);
  }
  return cell;
}

/* An interpreter would do this before each instruction. */
static void step(Vm* vm, uint32_t line) {
  vm->frame->line = line;
  if (!atomic_load_explicit(&vm->interrupted, memory_order_relaxed)) return;
  atomic_store(&vm->interrupted, false);
  porthole_safepoint(vm->agent);
}

/* ---- What the agent asks of it, besides `collect` ---- */

static void interrupt(void* context) { atomic_store(&((Vm*)context)->interrupted, true); }

static void walk_stack(void* context, porthole_stack* stack) {
  for (Frame* frame = ((Vm*)context)->frame; frame; frame = frame->caller) {
    Function* function = frame->function;
    if (!function->id) function->id = porthole_stack_function(stack, &function->info);
    if (!porthole_stack_frame(stack, function->id, frame->line, &frame->cache)) return;
  }
}

static porthole_heap_usage heap_usage(void* context) {
  const Vm* vm = context;
  return (porthole_heap_usage){.used = vm->used, .reserved = vm->used};
}

static void describe(void* context, const porthole_graph_request* request, porthole_graph* graph) {
  (void)request; /* It only says what may be left out. */
  const Vm* vm = context;
  const uint32_t next = porthole_graph_name(graph, "next");
  const uint32_t order =
      porthole_graph_class(graph, PORTHOLE_NODE_OBJECT, porthole_graph_name(graph, "Order"), NULL);
  for (const Cell* cell = vm->newest; cell; cell = cell->older) {
    porthole_graph_object(graph, cell, order, sizeof *cell);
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

/* ---- The program ---- */

static void audit(Vm* vm) {
  static Function function = {.info = {.name = "audit"}};
  vm->frame = &(Frame){.function = &function, .caller = vm->frame};
  for (int i = 0; i < 5000000; ++i) step(vm, __LINE__);
  vm->frame = vm->frame->caller;
}

static void take_order(Vm* vm) {
  static Function function = {.info = {.name = "take_order"}};
  vm->frame = &(Frame){.function = &function, .caller = vm->frame};
  step(vm, __LINE__);
  for (int draft = 0; draft < 100; ++draft) allocate(vm, NULL);
  vm->orders = allocate(vm, vm->orders); /* The leak. */
  audit(vm);
  vm->frame = vm->frame->caller;
}

int main(int argc, char** argv) {
  static Vm vm;
  const porthole_host host = {.vm = &vm,
                              .interrupt = interrupt,
                              .walk_stack = walk_stack,
                              .heap_usage = heap_usage,
                              .collect = collect,
                              .describe = describe,
                              .observe = observe};
  /* The checks are slow. Leave them out once they find nothing. */
  vm.agent = porthole_create(&host, &(porthole_options){.title = "c-host", .check_host = true});
  const char* address = argc > 1 ? argv[1] : "9229";
  const porthole_endpoint* endpoint = vm.agent ? porthole_listen(vm.agent, address, NULL) : NULL;
  if (!endpoint) {
    fprintf(stderr, "%s\n", porthole_error());
    return 1;
  }
  fputs(endpoint->banner, stderr);
  for (;;) take_order(&vm);
}
