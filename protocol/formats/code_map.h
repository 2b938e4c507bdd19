// What lies at which address, in a process whose code comes, moves and goes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

namespace porthole::formats {

/// Ranges never overlap: what arrives evicts what it covers, since a VM need not report deletions.
/// The live profiler and the tick processor both use it, so they agree on every address.
template <typename Code>
class CodeMap {
 public:
  struct Range {
    std::uint64_t start;
    std::uint64_t size;
    Code code;
  };

  /// Empty code still occupies its first byte.
  void add(std::uint64_t start, std::uint64_t size, Code code) {
    size = std::max<std::uint64_t>(size, 1);
    evict(start, size);
    ranges_.emplace(start, Range{start, size, std::move(code)});
  }

  /// Does nothing unless a range starts at `from`. It does not allocate.
  void move(std::uint64_t from, std::uint64_t to) {
    auto moved = ranges_.extract(from);
    if (!moved) return;
    evict(to, moved.mapped().size);
    moved.key() = moved.mapped().start = to;
    ranges_.insert(std::move(moved));
  }

  void remove(std::uint64_t start) { ranges_.erase(start); }
  void clear() { ranges_.clear(); }

  /// It only reads, so a signal handler may call it unless it interrupted a change.
  const Range* find(std::uint64_t address) const {
    auto after = ranges_.upper_bound(address);
    if (after == ranges_.begin()) return nullptr;
    const Range& range = (--after)->second;
    return address - range.start < range.size ? &range : nullptr;
  }

  /// Visits the ranges in address order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& [start, range] : ranges_) visit(range);
  }

 private:
  void evict(std::uint64_t start, std::uint64_t size) {
    const Range* straddling = find(start);
    auto range = ranges_.lower_bound(straddling != nullptr ? straddling->start : start);
    // Written without `start + size`, which a damaged log can make wrap.
    while (range != ranges_.end() && (range->first < start || range->first - start < size)) {
      range = ranges_.erase(range);
    }
  }

  std::map<std::uint64_t, Range> ranges_;
};

}  // namespace porthole::formats
