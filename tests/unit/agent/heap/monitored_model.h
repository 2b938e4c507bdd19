// A model VM with a heap monitor on it, and a plain reading of the graphs that it captures.
#pragma once

#include <catch2/catch.hpp>
#include <map>
#include <string>

#include "agent/model_vm.h"
#include "cpu/cpu_sampler.h"
#include "heap/captured_graph.h"
#include "heap/heap_monitor.h"

namespace porthole::test {

struct MonitoredModel {
  ModelHeap heap;
  ModelStack stack;
  AgentOptions options{.log = [](std::string_view line) { FAIL_CHECK(line); }};
  RecordingLimits& limits = options.recording_limits;
  StackReader stacks{&stack};
  CpuSampler cpu{stacks, {}};
  HeapMonitor monitor{{.heap = &heap}, stacks, cpu, options, /*seed=*/7};
};

inline void must_not_end(std::string_view reason) { FAIL_CHECK("ended because " << reason); }

struct SeenObject {
  ObjectId id;
  std::uint32_t size;
  std::string stack;  // As in "main>work:12"; empty if untraced.
};

inline std::string text_at(const CapturedGraph& graph, std::uint32_t index) {
  std::string scratch;
  return std::string(to_wtf8(graph.texts[index], scratch));
}

/// Each trace node's stack, by id.
inline std::map<std::uint32_t, std::string> stacks_of(const CapturedGraph& graph) {
  std::map<std::uint32_t, std::string> stacks;
  std::vector<std::string> paths;
  for (const formats::TraceNode& node : graph.outline.trace_tree) {
    const std::string name = text_at(graph, graph.outline.trace_functions.at(node.function).name);
    paths.resize(node.depth);
    paths.push_back(node.depth <= 1 ? name : paths.back() + ">" + name);
    REQUIRE(stacks.emplace(node.id, paths.back() + ":" + std::to_string(node.line)).second);
  }
  return stacks;
}

inline std::map<std::string, SeenObject> objects_of(const CapturedGraph& graph) {
  const auto stacks = stacks_of(graph);
  std::map<std::string, SeenObject> objects;
  const std::uint32_t* own_size = graph.own_sizes.begin();
  for (std::size_t ordinal = CapturedGraph::gc_roots + 1; ordinal < graph.nodes.size(); ++ordinal) {
    const CapturedNode& node = graph.nodes[ordinal];
    const std::uint32_t trace = graph.trace_ids.size() != 0 ? graph.trace_ids[ordinal] : 0;
    const auto name = static_cast<std::uint32_t>(graph.classes.at(node.text_or_class()).name);
    objects[text_at(graph, name)] = {
        node.id, node.has_own_size() ? *own_size++ : graph.classes[node.text_or_class()].usual_size,
        trace != 0 ? stacks.at(trace) : ""};
  }
  return objects;
}

}  // namespace porthole::test
