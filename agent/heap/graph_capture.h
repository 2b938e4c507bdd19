// Copies what the host describes into a CapturedGraph. This is the work of a snapshot's pause.
#pragma once

#include <porthole/heap_graph.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <vector>

#include "heap/captured_graph.h"
#include "heap/object_table.h"
#include "heap/offheap_ids.h"

namespace porthole {

class AllocationTrace;

class GraphCapture final : public GraphSink {
 public:
  struct Options {
    bool numbers = false;
    bool redact = false;
    const AllocationTrace* trace = nullptr;
  };

  GraphCapture(CapturedGraph& graph, ObjectTable& objects, OffheapIds& offheap_ids,
               const Options& options);

  /// Call it after the host's last report.
  void finish();

  NameId name(Text text) override;
  NameId data(Text text) override;
  ClassId define_class(NodeType type, NameId name, Location definition) override;
  void object(Address address, ClassId class_id, std::size_t size) override;
  void string(Address address, Text contents, std::size_t size) override;
  void roots(NameId name, RootKind kind) override;
  void global(Address address) override;
  void edge(Label label, Address target) override;
  void number(Label label, double value) override;
  void ephemeron(Address key, Address value) override;

 private:
  static constexpr unsigned recent_number_bits = 14;

  void add_heap_node(CapturedNode node, Address address, std::size_t size);
  std::uint32_t add_node(CapturedNode node, std::uint32_t trace_id = 0);
  CapturedNode bare_node(NodeType type, NameId name, ObjectId id);
  void add_edge(Label label, std::uint32_t target, bool to_number);
  Label spelled_out(std::uint32_t index);
  void count_edges();
  std::uint32_t key_of(Address address) {
    return static_cast<std::uint32_t>(graph_.index.key(address));
  }

  CapturedGraph& graph_;
  ObjectTable& objects_;
  OffheapIds& offheap_ids_;
  Options options_;
  boost::unordered_flat_map<std::size_t, NameId> names_;
  std::string scratch_;
  NameId redacted_{};
  std::size_t first_edge_ = 0;  // Of the current node.
  std::uint32_t root_groups_ = 0;
  // By a hash of the value. A repeated number then seldom adds a node, at no cost per distinct one.
  std::vector<std::uint32_t> recent_numbers_;
};

}  // namespace porthole
