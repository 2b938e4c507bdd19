// The C functions by which a host reports objects, frames, properties and code.
#include "c/callback_host.h"

using namespace porthole;
using namespace porthole::c;

namespace {

static_assert(static_cast<int>(NodeType::Shape) == PORTHOLE_NODE_SHAPE);
static_assert(static_cast<int>(EdgeType::Weak) == PORTHOLE_EDGE_WEAK);
static_assert(static_cast<int>(RootKind::Engine) == PORTHOLE_ROOTS_ENGINE);
static_assert(static_cast<int>(Collection::Full) == PORTHOLE_COLLECT_FULL);
static_assert(static_cast<int>(CodeTier::Optimized) == PORTHOLE_TIER_OPTIMIZED);

HeapObserver& unwrap(porthole_observer* observer) {
  return *reinterpret_cast<HeapObserver*>(observer);
}
CodeObserver& unwrap(porthole_code_observer* observer) {
  return *reinterpret_cast<CodeObserver*>(observer);
}

Label label_of(porthole_edge_type type, std::uint32_t label) {
  return {static_cast<EdgeType>(type), label};
}

class CallbackForwarder final : public Forwarder {
 public:
  using Callback = const void* (*)(void* context, const void* object);

  CallbackForwarder(Callback callback, void* context) : callback_(callback), context_(context) {}

  void forward(std::span<Address> addresses) override {
    for (Address& address : addresses)
      address = address_of(callback_(context_, pointer_to<void>(address)));
  }

 private:
  Callback callback_;
  void* context_;
};

}  // namespace

uint32_t porthole_graph_name(porthole_graph* graph, const char* text) {
  return static_cast<uint32_t>(graph->latch.run([&] { return graph->sink.name(text_of(text)); }));
}

uint32_t porthole_graph_data(porthole_graph* graph, const char* text, size_t length) {
  const std::string_view data(text, length);
  return static_cast<uint32_t>(graph->latch.run([&] { return graph->sink.data(data); }));
}

uint32_t porthole_graph_class(porthole_graph* graph, porthole_node_type type, uint32_t name,
                              const porthole_location* definition) {
  return static_cast<uint32_t>(graph->latch.run([&] {
    return graph->sink.define_class(static_cast<NodeType>(type), NameId{name},
                                    location_of(or_zeros(definition)));
  }));
}

void porthole_graph_object(porthole_graph* graph, const void* object, uint32_t class_id,
                           size_t size) {
  graph->latch.run([&] { graph->sink.object(address_of(object), ClassId{class_id}, size); });
}

void porthole_graph_string(porthole_graph* graph, const void* object, const char* text,
                           size_t length, size_t size) {
  graph->latch.run(
      [&] { graph->sink.string(address_of(object), std::string_view(text, length), size); });
}

void porthole_graph_roots(porthole_graph* graph, uint32_t name, porthole_root_kind kind) {
  graph->latch.run([&] { graph->sink.roots(NameId{name}, static_cast<RootKind>(kind)); });
}

void porthole_graph_global(porthole_graph* graph, const void* object) {
  graph->latch.run([&] { graph->sink.global(address_of(object)); });
}

void porthole_graph_edge(porthole_graph* graph, porthole_edge_type type, uint32_t label,
                         const void* target) {
  graph->latch.run([&] { graph->sink.edge(label_of(type, label), address_of(target)); });
}

void porthole_graph_number(porthole_graph* graph, porthole_edge_type type, uint32_t label,
                           double value) {
  graph->latch.run([&] { graph->sink.number(label_of(type, label), value); });
}

void porthole_graph_ephemeron(porthole_graph* graph, const void* key, const void* value) {
  graph->latch.run([&] { graph->sink.ephemeron(address_of(key), address_of(value)); });
}

size_t porthole_on_allocation(porthole_observer* observer, const void* object, size_t size) {
  return unwrap(observer).on_allocation(address_of(object), size);
}

void porthole_on_collection(porthole_observer* observer, porthole_collection collection,
                            const porthole_range* condemned, size_t count,
                            CallbackForwarder::Callback forward, void* context) {
  // Seen in place, since a copy could fail, and a collection must not go unreported.
  static_assert(sizeof(porthole_range) == sizeof(AddressRange));
  CallbackForwarder forwarder(forward, context);
  unwrap(observer).on_collection(static_cast<Collection>(collection),
                                 {reinterpret_cast<const AddressRange*>(condemned), count},
                                 forwarder);
}

void porthole_on_death(porthole_observer* observer, const void* object) {
  unwrap(observer).on_death(address_of(object));
}

void porthole_on_move(porthole_observer* observer, const void* from, const void* to) {
  unwrap(observer).on_move(address_of(from), address_of(to));
}

void porthole_on_resize(porthole_observer* observer, const void* object, size_t size) {
  unwrap(observer).on_resize(address_of(object), size);
}

uint32_t porthole_stack_function(porthole_stack* stack, const porthole_function* function) {
  return static_cast<uint32_t>(
      stack->latch.run([&] { return stack->sink.function(function_of(*function)); }));
}

bool porthole_stack_frame(porthole_stack* stack, uint32_t function, uint32_t line,
                          uint32_t* cache) {
  return stack->latch.run([&] { return stack->sink.frame({FunctionId{function}, line, cache}); });
}

bool porthole_property(porthole_properties* list, const char* name, const porthole_value* value) {
  void* unadopted = value->handle;
  list->wants_more = list->wants_more && list->latch.run([&] {
    unadopted = nullptr;
    Value adopted = list->host.adopt(*value);
    return list->visit({std::string(text_of(name)), std::move(adopted)});
  });
  list->host.release(unadopted);
  return list->wants_more;
}

bool porthole_on_code_creation(porthole_code_observer* observer, const porthole_code* code) {
  return attempt([&] {
    std::vector<NoFrameRange> no_frame;
    for (const auto& range : std::span(code->no_frame, code->no_frame_count)) {
      no_frame.push_back({range.begin, range.end});
      if (range.return_address_at >= 0) no_frame.back().return_address_at = range.return_address_at;
    }
    std::vector<CodeLine> lines;
    for (const auto& line : std::span(code->lines, code->line_count))
      lines.push_back({line.offset, line.line});
    unwrap(observer).on_code_creation({code->start, code->size, function_of(code->function),
                                       code->function_address, static_cast<CodeTier>(code->tier),
                                       no_frame, lines});
  });
}

void porthole_on_code_move(porthole_code_observer* observer, const void* from, const void* to) {
  unwrap(observer).on_code_move(from, to);
}

void porthole_on_code_deletion(porthole_code_observer* observer, const void* start) {
  unwrap(observer).on_code_deletion(start);
}

void porthole_on_function_move(porthole_code_observer* observer, const void* from, const void* to) {
  unwrap(observer).on_function_move(from, to);
}
