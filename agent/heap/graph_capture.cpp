#include "heap/graph_capture.h"

#include <bit>

#include "cdp/wtf8.h"
#include "heap/allocation_trace.h"

namespace porthole {

GraphCapture::GraphCapture(CapturedGraph& graph, ObjectTable& objects, OffheapIds& offheap_ids,
                           const Options& options)
    : graph_(graph),
      objects_(objects),
      offheap_ids_(offheap_ids),
      options_(options),
      recent_numbers_(options.numbers ? 1 << recent_number_bits : 0) {
  add_node(bare_node(NodeType::Synthetic, name(""), ObjectId::Root));
  add_node(bare_node(NodeType::Synthetic, name("(GC roots)"), ObjectId::GcRoots));
  graph_.loose_edges.push_back({CapturedGraph::root, {Label::element(1), CapturedGraph::gc_roots}});
  const NameId unreported = name("(not reported by the host)");
  graph_.unreported = bare_node(NodeType::Synthetic, unreported, OffheapIds::stand_in);
  graph_.redacted = options.redact;
  if (options.redact) redacted_ = name(redacted_text);
}

void GraphCapture::finish() {
  count_edges();
  offheap_ids_.forget_unseen();
}

// Two names with one hash would merely both be stored, so the map need not hold their text.
NameId GraphCapture::name(Text text) {
  const std::string_view wtf8 = to_wtf8(text, scratch_);
  const auto [entry, added] = names_.try_emplace(std::hash<std::string_view>()(wtf8));
  if (!added) {
    const Text stored = graph_.texts[static_cast<std::uint32_t>(entry->second)];
    const std::string_view start(static_cast<const char*>(stored.data), stored.length);
    if (cdp::whole_characters(wtf8, TextTable::max_length) == start) return entry->second;
  }
  return entry->second = NameId{graph_.texts.add(wtf8)};
}

NameId GraphCapture::data(Text text) {
  return options_.redact ? redacted_ : NameId{graph_.texts.add(text)};
}

ClassId GraphCapture::define_class(NodeType type, NameId name, Location definition) {
  graph_.classes.push_back({type, name, definition});
  return static_cast<ClassId>(graph_.classes.size() - 1);
}

void GraphCapture::object(Address address, ClassId class_id, std::size_t size) {
  CapturedClass& object_class = graph_.classes[static_cast<std::size_t>(class_id)];
  if (object_class.usual_size == 0) [[unlikely]] {
    object_class.usual_size = clamp_size(size);
  }
  const bool has_own_size = size != object_class.usual_size || size == 0;
  if (has_own_size) graph_.own_sizes.push_back(clamp_size(size));
  CapturedNode node = CapturedNode::object(class_id, has_own_size);
  if (object_class.type != NodeType::Native || objects_.id_at(address) != ObjectId::None)
      [[likely]] {
    return add_heap_node(node, address, size);
  }
  node.id = offheap_ids_.native(address);
  graph_.index.add(graph_.index.key(address), add_node(node));
}

void GraphCapture::string(Address address, Text contents, std::size_t size) {
  graph_.own_sizes.push_back(clamp_size(size));
  add_heap_node(CapturedNode::string(data(contents)), address, size);
}

// DevTools counts distances from the root's children that are not synthetic.
void GraphCapture::roots(NameId name, RootKind kind) {
  const std::string_view text = to_wtf8(graph_.texts[static_cast<std::uint32_t>(name)], scratch_);
  const NodeType type = kind == RootKind::Program ? NodeType::Object : NodeType::Synthetic;
  const std::uint32_t node = add_node(bare_node(type, name, offheap_ids_.root_group(text)));
  if (kind == RootKind::Program) {
    graph_.loose_edges.push_back(
        {CapturedGraph::root, {Label::named(EdgeType::Shortcut, name), node}});
  } else {
    graph_.loose_edges.push_back({CapturedGraph::gc_roots, {Label::element(++root_groups_), node}});
  }
}

void GraphCapture::global(Address address) { graph_.globals.push_back(graph_.index.key(address)); }

void GraphCapture::edge(Label label, Address target) { add_edge(label, key_of(target), false); }

void GraphCapture::number(Label label, double value) {
  if (!options_.numbers) return;
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  std::uint32_t& index =
      recent_numbers_[(bits ^ bits >> 32) * golden_ratio >> (64 - recent_number_bits)];
  if (index >= graph_.numbers.size() ||
      std::bit_cast<std::uint64_t>(graph_.numbers[index]) != bits) {
    index = graph_.numbers.size();
    graph_.numbers.push_back(value);
  }
  add_edge(label, index, true);
}

void GraphCapture::ephemeron(Address key, Address value) {
  const auto table = static_cast<std::uint32_t>(graph_.nodes.size() - 1);
  const NameId placeholder{graph_.texts.add("")};
  graph_.ephemerons.push_back({table, key_of(key), key_of(value), placeholder});
  edge(Label::internal(placeholder), value);
}

[[gnu::always_inline]] inline void GraphCapture::add_heap_node(CapturedNode node, Address address,
                                                               std::size_t size) {
  const ObjectTable::Record& record = objects_.identify(address, size);
  node.id = record.id;
  const std::uint32_t trace_id = options_.trace != nullptr ? options_.trace->trace_id(record) : 0;
  graph_.index.add(graph_.index.key(address), add_node(node, trace_id));
}

[[gnu::always_inline]] inline std::uint32_t GraphCapture::add_node(CapturedNode node,
                                                                   std::uint32_t trace_id) {
  count_edges();
  CapturedNode& added = *graph_.nodes.extend(1);
  added.packed = node.packed;
  added.id = node.id;
  if (options_.trace != nullptr) graph_.trace_ids.push_back(trace_id);
  return graph_.nodes.size() - 1;
}

CapturedNode GraphCapture::bare_node(NodeType type, NameId name, ObjectId id) {
  CapturedNode node = CapturedNode::object(define_class(type, name, {}), false);
  node.id = id;
  return node;
}

[[gnu::always_inline]] inline void GraphCapture::add_edge(Label label, std::uint32_t target,
                                                          bool to_number) {
  if (label.name_or_index > CapturedEdge::max_name) [[unlikely]] {
    label = spelled_out(label.name_or_index);
  }
  graph_.edges.push_back({label, target, to_number});
}

// Only a sparse array's index can be too large for an edge, and a property's name reads the same.
[[gnu::noinline]] Label GraphCapture::spelled_out(std::uint32_t index) {
  return Label::property(data(std::string_view(std::to_string(index))));
}

inline void GraphCapture::count_edges() {
  if (graph_.nodes.size() != 0)
    graph_.nodes.end()[-1].edge_count = graph_.edges.size() - first_edge_;
  first_edge_ = graph_.edges.size();
}

}  // namespace porthole
