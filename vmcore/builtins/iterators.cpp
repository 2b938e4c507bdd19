// The prototypes of the array, string, map and set iterators.
#include "builtins/builder.h"
#include "builtins/builtins.h"

namespace demovm {
namespace {

template <typename Iterator>
Value next(Vm& vm, const CallArgs& args) {
  const auto value = step_builtin_iterator(vm, this_as<Iterator>(vm, args));
  if (value->is_hole()) return new_iterator_result(vm, Value::undefined(), true);
  return new_iterator_result(vm, value, false);
}

template <typename Iterator>
void define_iterator(Vm& vm, const char* tag, Handle<Object> prototype, Root<Object>& next_method) {
  Builder(vm, prototype).pure("next", 0, next<Iterator>).keep("next", next_method).tag(tag);
}

}  // namespace

void install_iterators(Vm& vm) {
  Intrinsics& all = vm.intrinsics;
  Builder(vm, all.iterator_prototype).pure(vm.symbols.iterator, 0, return_this);
  define_iterator<ArrayIterator>(vm, "Array Iterator", all.array_iterator_prototype,
                                 all.array_iterator_next);
  define_iterator<StringIterator>(vm, "String Iterator", all.string_iterator_prototype,
                                  all.string_iterator_next);
  define_iterator<MapIterator>(vm, "Map Iterator", all.map_iterator_prototype,
                               all.map_iterator_next);
  define_iterator<SetIterator>(vm, "Set Iterator", all.set_iterator_prototype,
                               all.set_iterator_next);
}

}  // namespace demovm
