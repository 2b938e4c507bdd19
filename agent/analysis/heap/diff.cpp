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

  std::size_t kept = 0;
  std::size_t reclassified = 0;
  auto old_object = before.objects.begin();
  auto new_object = after.objects.begin();
  while (old_object != before.objects.end() || new_object != after.objects.end()) {
    const bool has_old = old_object != before.objects.end();
    const bool has_new = new_object != after.objects.end();
    if (!has_new || (has_old && old_object->id < new_object->id)) {
      Change& row = *old_rows[old_object->class_index];
      row.freed += 1;
      row.freed_size += old_object++->size;
    } else if (!has_old || new_object->id < old_object->id) {
      Change& row = *new_rows[new_object->class_index];
      row.added += 1;
      row.added_size += new_object++->size;
    } else {
      Change& row = *new_rows[new_object->class_index];
      kept += 1;
      reclassified += &row == old_rows[old_object->class_index] ? 0 : 1;
      row.resized += static_cast<std::int64_t>(new_object++->size - old_object++->size);
    }
  }

  HeapDiff diff{.ids_agree = reclassified <= kept / 2};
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
