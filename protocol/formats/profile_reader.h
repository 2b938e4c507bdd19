// Builds a CPU or an allocation profile from the members of its JSON, as they stream past.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/cpu_profile.h"
#include "formats/heap_profile.h"
#include "formats/json_scanner.h"

namespace porthole::formats {

/// The members may come in any order. Throws FormatError.
class ProfileReader {
 public:
  /// Reads a member's value, or returns false if no profile has that key.
  bool read_member(std::string_view key, JsonScanner& json);
  /// Reads "nodes", from just inside its list. A snapshot has that key too, so the caller looks.
  void read_cpu_nodes(JsonScanner& json);

  bool is_cpu_profile() const { return !cpu_nodes_.empty() && start_us_; }
  bool is_heap_profile() const { return !heap_.nodes.empty(); }
  CpuProfile finish_cpu_profile() &&;
  HeapProfile finish_heap_profile() &&;

 private:
  struct CpuNode {
    std::uint32_t frame = 0;
    std::size_t first_child = 0;  // In `child_ids_`, up to the next node's first.
    std::vector<CpuProfile::LineTicks> lines;
  };
  struct HashFrame {
    std::size_t operator()(const CallFrame& frame) const;
  };

  std::uint32_t read_frame(JsonScanner& json);
  void read_cpu_node(JsonScanner& json);
  void read_heap_tree(JsonScanner& json);
  void read_sample(JsonScanner& json);
  std::uint32_t position_of(std::uint32_t id) const;

  std::vector<CallFrame> frames_;
  std::unordered_map<CallFrame, std::uint32_t, HashFrame> frame_indexes_;
  CallFrame frame_;  // Kept for the capacity of its strings.
  std::unordered_map<std::uint32_t, std::uint32_t> positions_;  // In the file, by node id.

  std::vector<CpuNode> cpu_nodes_;
  std::vector<std::uint32_t> child_ids_;
  std::optional<std::vector<std::uint32_t>> sampled_ids_;
  std::optional<std::vector<std::int64_t>> time_deltas_;
  std::optional<std::int64_t> start_us_;
  std::optional<std::int64_t> end_us_;

  HeapProfile heap_;  // Its samples have ids in place of indexes.
};

}  // namespace porthole::formats
