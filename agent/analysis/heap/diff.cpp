#include "analysis/heap/diff.h"

#include <algorithm>
#include <map>

#include "analysis/heap/sizes.h"

namespace porthole::analysis {

Census take_census(const HeapSnapshot& snapshot, const Classes& classes) {
  const std::vector<std::uint64_t> sizes = shallow_sizes(snapshot);
  Census census{.classes = classes.all};
  census.objects.reserve(sizes.size() - std::ranges::count(sizes, 0U));
  for (NodeIndex node = 0; node < snapshot.node_count(); ++node) {
    if (sizes[node] == 0) continue;
    census.objects.push_back({snapshot.node_ids[node], classes.index_of[node], sizes[node]});
  }
  // Ids come in long ascending runs, on which a merge sort is quickest.
  std::ranges::stable_sort(census.objects, {}, &Census::Object::id);
  return census;
}

HeapDiff compare(const Census& before, const Census& after) {
  using Change = HeapDiff::Change;
  std::map<HeapClass, Change> changes;
  const auto rows_for = [&](const Census& census) {
    std::vector<Change*> rows;
    rows.reserve(census.classes.size());
    for (const HeapClass& heap_class : census.classes) {
      rows.push_back(&changes.try_emplace(heap_class, Change{heap_class}).first->second);
    }
    return rows;
  };
  const std::vector<Change*> old_rows = rows_for(before);
  const std::vector<Change*> new_rows = rows_for(after);

  const auto count_freed = [&](const Census::Object& object) {
    old_rows[object.class_index]->freed += 1;
    old_rows[object.class_index]->freed_size += static_cast<std::int64_t>(object.size);
  };
  const auto count_added = [&](const Census::Object& object) {
    new_rows[object.class_index]->added += 1;
    new_rows[object.class_index]->added_size += static_cast<std::int64_t>(object.size);
  };

  bool has_shared_id = false;
  bool has_reused_id = false;
  auto then = before.objects.begin();
  for (const Census::Object& now : after.objects) {
    for (; then != before.objects.end() && then->id < now.id; ++then) count_freed(*then);
    if (then == before.objects.end() || then->id != now.id) {
      count_added(now);
      continue;
    }
    // Even ids are those of native objects, which are numbered apart and can match by chance.
    has_shared_id |= now.id % 2 == 1;
    const Change& old_row = *old_rows[then->class_index];
    Change& row = *new_rows[now.class_index];
    if (&row == &old_row) {
      row.resized += static_cast<std::int64_t>(now.size - then->size);
    } else {
      // An object can change its class, but never to or from a function.
      has_reused_id |=
          (row.heap_class.name == "Function") != (old_row.heap_class.name == "Function");
      count_freed(*then);
      count_added(now);
    }
    ++then;
  }
  std::for_each(then, before.objects.end(), count_freed);

  HeapDiff diff{.ids_agree = has_shared_id && !has_reused_id};
  for (const auto& [heap_class, change] : changes) {
    if (change.added == 0 && change.freed == 0 && change.resized == 0) continue;
    diff.classes.push_back(change);
    diff.total.added += change.added;
    diff.total.freed += change.freed;
    diff.total.added_size += change.added_size;
    diff.total.freed_size += change.freed_size;
    diff.total.resized += change.resized;
  }
  std::ranges::stable_sort(diff.classes, std::greater(), &Change::size_change);
  return diff;
}

}  // namespace porthole::analysis
