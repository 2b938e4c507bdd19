// Follows groups of objects through a series of snapshots, and tells which keep growing.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/heap/path_groups.h"

namespace porthole::analysis {

/// A verdict looks at this many snapshots, and so at one stretch of rounds fewer.
inline constexpr std::size_t growth_window = 5;

/// A group's objects together with their backing stores and scopes.
struct GroupSize {
  std::int64_t objects = 0;
  std::int64_t bytes = 0;
  std::int64_t references = 0;
  std::int64_t weak_references = 0;
};

/// What is kept of a snapshot: 8 bytes for each object that the program holds, and the groups.
struct Observation {
  struct Object {
    std::uint32_t id;
    GroupIndex group;
  };

  Observation(const RetainerTree& tree, const PathGroups& groups, std::uint64_t rounds_run);

  std::uint64_t rounds;
  std::vector<Object> objects;  // In order of id.
  std::vector<GroupSize> sizes;
  boost::unordered_flat_map<std::uint64_t, GroupIndex> by_signature;
};

/// One group of the newest snapshot, at each snapshot of the window.
struct GroupHistory {
  struct Point {
    std::uint64_t rounds = 0;
    GroupSize size;
    std::int64_t survivors = 0;  // How many of the group's newest members existed by then.
  };
  std::array<Point, growth_window> points;
};

/// By group of the last observation. `window` has growth_window of them.
std::vector<GroupHistory> trace_histories(std::span<const Observation> window);

enum class Growth : std::uint8_t {
  None,
  Refilled,  // More objects each time, but never the same ones.
  MoreObjects,
  BiggerObjects,  // An array of numbers, say, or a string that is appended to.
};

/// A pool, a full cache and a buffer that gets flushed do not grow: what they took in early has
/// died since, or made room by pushing something older out.
Growth judge(const GroupHistory& history);

}  // namespace porthole::analysis
