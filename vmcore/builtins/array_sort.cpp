// Array.prototype.sort.
#include <numeric>

#include "builtins/array_like.h"
#include "builtins/merge_sort.h"

namespace demovm {
namespace {

// Positions are sorted, since the items themselves have to stay where the collector sees them.
std::vector<uint32_t> sorted_order(Vm& vm, const LocalList& items, Handle<Value> comparator) {
  std::vector<uint32_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  if (items.size() < 2) return order;

  if (!comparator->is_undefined()) {
    merge_sort(order, [&](uint32_t a, uint32_t b) {
      return to_number(vm, call(vm, comparator, Value::undefined(), items[a], items[b])) < 0;
    });
    return order;
  }
  LocalList texts(vm);
  for (size_t i = 0; i < items.size(); ++i) texts.push_back(to_string(vm, items[i]));
  merge_sort(order, [&](uint32_t a, uint32_t b) {
    vm.allow_interrupt();
    return texts[a]->as<String>()->view().compare(texts[b]->as<String>()->view()) < 0;
  });
  return order;
}

}  // namespace

Value array_sort(Vm& vm, const CallArgs& args) {
  if (!args[0]->is_undefined()) require_callable(vm, args[0]);
  const ArrayLike self(vm, args);
  LocalList items(vm);
  uint64_t present = 0;
  self.for_each([&](uint64_t, Handle<Value> item) {
    if (!item->is_undefined()) items.push_back(item);
    ++present;
  });

  uint64_t index = 0;
  for (const uint32_t position : sorted_order(vm, items, args[0]))
    self.put(index++, items[position]);
  while (index < present) self.put(index++, Value::undefined());
  while (index < self.length) self.put(index++, Value::hole());
  return self.object;
}

}  // namespace demovm
