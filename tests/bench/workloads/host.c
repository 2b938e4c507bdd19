/* A VM in C whose whole language is `bench.build('list', COUNT)`, which does what it does in
 * heaps.js. Its objects come from malloc and are freed one by one, as under reference counting. */
#include <porthole/porthole.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEPTH = 10 };

typedef struct Link {
  long value;
  struct Link* next;
} Link;

typedef struct {
  uint32_t function;
  uint32_t cache;
} Frame;

typedef struct {
  Link* list;
  size_t count;
  Frame frames[DEPTH];
  int depth;
  porthole_agent* agent;
  porthole_observer* observer;
  size_t budget;
  atomic_bool interrupted;
} Vm;

static porthole_heap_usage heap_usage(void* context) {
  return (porthole_heap_usage){.used = ((Vm*)context)->count * sizeof(Link)};
}

/* There is never any garbage. */
static void collect(void* context, porthole_collection collection) {
  (void)context;
  (void)collection;
}

static void describe(void* context, const porthole_graph_request* request, porthole_graph* graph) {
  const Vm* vm = context;
  const uint32_t next = porthole_graph_name(graph, "next");
  const uint32_t name = porthole_graph_name(graph, "Link");
  const uint32_t link_class = porthole_graph_class(graph, PORTHOLE_NODE_OBJECT, name, NULL);
  for (const Link* link = vm->list; link; link = link->next) {
    porthole_graph_object(graph, link, link_class, sizeof(Link));
    if (request->edges && link->next) {
      porthole_graph_edge(graph, PORTHOLE_EDGE_PROPERTY, next, link->next);
    }
  }
  porthole_graph_roots(graph, porthole_graph_name(graph, "(globals)"), PORTHOLE_ROOTS_PROGRAM);
  if (vm->list) porthole_graph_edge(graph, PORTHOLE_EDGE_VARIABLE, next, vm->list);
}

static void observe(void* context, porthole_observer* observer, size_t budget) {
  Vm* vm = context;
  vm->observer = observer;
  vm->budget = budget;
}

static void walk_stack(void* context, porthole_stack* stack) {
  Vm* vm = context;
  for (Frame* frame = vm->frames + vm->depth; frame-- != vm->frames;) {
    if (!frame->function) {
      frame->function = porthole_stack_function(stack, &(porthole_function){.name = "build"});
    }
    if (!porthole_stack_frame(stack, frame->function, 1, &frame->cache)) return;
  }
}

static void interrupt(void* context) { atomic_store(&((Vm*)context)->interrupted, true); }

static void step(Vm* vm) {
  if (!atomic_load_explicit(&vm->interrupted, memory_order_relaxed)) return;
  atomic_store(&vm->interrupted, false);
  porthole_safepoint(vm->agent);
}

static void push(Vm* vm) {
  Link* link = malloc(sizeof(Link));
  if (!link) abort();
  *link = (Link){(long)vm->count++, vm->list};
  vm->list = link;
  vm->frames[DEPTH - 1].cache = 0; /* Each link is made by a call of its own. */
  if (sizeof(Link) <= vm->budget) {
    vm->budget -= sizeof(Link);
  } else if (vm->observer) {
    vm->budget = porthole_on_allocation(vm->observer, link, sizeof(Link));
  }
}

static void pop(Vm* vm) {
  Link* link = vm->list;
  vm->list = link->next;
  --vm->count;
  if (vm->observer) porthole_on_death(vm->observer, link);
  free(link);
}

static bool evaluate(void* context, const char* source, size_t length, porthole_value* result) {
  static const char build[] = "bench.build('list',";
  (void)result;
  if (length < sizeof build || memcmp(source, build, sizeof build - 1) != 0) return false;
  const size_t count = strtoul(source + sizeof build - 1, NULL, 10);
  Vm* vm = context;
  for (; vm->depth < DEPTH; ++vm->depth) vm->frames[vm->depth].cache = 0;
  for (; vm->list; step(vm)) pop(vm);
  for (; vm->count < count; step(vm)) push(vm);
  vm->depth = 0;
  return true;
}

int main(void) {
  static Vm vm;
  const porthole_host host = {.vm = &vm,
                              .heap_usage = heap_usage,
                              .collect = collect,
                              .describe = describe,
                              .observe = observe,
                              .walk_stack = walk_stack,
                              .evaluate = evaluate,
                              .interrupt = interrupt};
  vm.agent = porthole_create(&host, NULL);
  const porthole_endpoint* endpoint = vm.agent ? porthole_listen(vm.agent, "0", NULL) : NULL;
  fputs(endpoint ? endpoint->banner : porthole_error(), stderr);
  return endpoint && porthole_wait_for_debugger(vm.agent) ? 0 : 1;
}
