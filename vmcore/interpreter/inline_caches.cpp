// Fills and empties the inline caches.
#include "interpreter/inline_caches.h"

#include "runtime/vm.h"

namespace demovm {

void InlineCaches::remember(Vm& vm, Cache& site, const Cache& answer) {
  if (!site.shape || site.shape == answer.shape) return replace(vm, site, answer);
  SharedEntry& entry = shared_[index_of(site, answer.shape)];
  entry.site = &site;
  has_shared_entries_ = true;
  store(vm, entry.answer, answer);
}

void InlineCaches::replace(Vm& vm, Cache& site, const Cache& answer) {
  if (!site.shape) filled_.push_back(&site);
  store(vm, site, answer);
}

void InlineCaches::store(Vm& vm, Cache& place, const Cache& answer) {
  place = answer;
  place.epoch = vm.prototype_epoch;
  points_into_nursery_ |= vm.heap.is_young(static_cast<const void*>(answer.inherited));
}

void InlineCaches::prepare_for_collection(Vm& vm, Collection collection) {
  // Only answers that depend on the epoch point to anything but shapes.
  if (std::exchange(points_into_nursery_, false)) ++vm.prototype_epoch;
  if (collection == Collection::Minor) return;
  for (Cache* site : filled_) *site = {};
  filled_.clear();
  if (std::exchange(has_shared_entries_, false)) shared_.fill({});
}

}  // namespace demovm
