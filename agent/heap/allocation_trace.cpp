#include "heap/allocation_trace.h"

#include "formats/children.h"
#include "stacks/profile_tree.h"

namespace porthole {
namespace {

/// The model that ProfileTree fills.
struct Trace {
  struct Node {
    std::uint32_t frame = 0;
    std::uint32_t parent = 0;
    StackId stack = StackId::Root;
  };

  std::vector<formats::CallFrame> frames;
  std::vector<Node> nodes;
};

formats::TraceFunction function_row(const formats::CallFrame& frame, GraphSink& names) {
  const auto intern = [&](std::string_view text) {
    return static_cast<std::uint32_t>(names.name(text));
  };
  // The Allocation view, unlike the others, would show an empty row.
  const bool is_anonymous = frame.function_name.empty();
  return {intern(is_anonymous ? std::string_view("(anonymous)") : frame.function_name),
          intern(frame.url), frame.script_id, static_cast<std::uint32_t>(frame.line + 1),
          static_cast<std::uint32_t>(frame.column + 1)};
}

}  // namespace

void AllocationTrace::describe(formats::SnapshotOutline& outline, GraphSink& names) const {
  const CallTree& tree = *tree_;
  Trace trace;
  ProfileTree used(tree, stacks_.functions(), trace);
  for (std::uint32_t index = 1; index < tree.size(); ++index) {
    if ((*counts_)[index].objects == baseline_[index].objects) continue;
    const StackId site{index};
    // A line stands beside its call, so that a stack names each function once.
    const std::uint32_t node =
        tree[site].line == 0
            ? used.node(site)
            : used.add(used.node(tree[tree.without_line(site)].parent), tree[site].function);
    trace.nodes[node].stack = site;
  }

  for (const formats::CallFrame& frame : trace.frames) {
    outline.trace_functions.push_back(function_row(frame, names));
  }
  // A node that only leads to others needs an id too: any that no stack has.
  auto spare_id = static_cast<std::uint32_t>(tree.size());
  std::uint32_t depth = 0;
  formats::Children(trace.nodes)
      .walk(
          [&](std::uint32_t index) {
            const Trace::Node& node = trace.nodes[index];
            const auto site = static_cast<std::size_t>(node.stack);
            const bool leads_on = index != 0 && node.stack == StackId::Root;
            outline.trace_tree.push_back(
                {.id = leads_on ? ++spare_id : id_of(node.stack),
                 .depth = depth++,
                 .function = node.frame,
                 .line = tree[node.stack].line,
                 .count = (*counts_)[site].objects - baseline_[site].objects,
                 .size = (*counts_)[site].bytes - baseline_[site].bytes});
          },
          [&] { --depth; });
}

}  // namespace porthole
