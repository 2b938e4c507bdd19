// Shows the VM's values to the agent, and takes them back. Nothing here runs script.
#pragma once

#include <porthole/evaluator.h>

#include "runtime/vm.h"

namespace demovm {

class Mirror {
 public:
  explicit Mirror(Vm& vm) : vm_(vm), view_marker_(vm, RootGroup::Intrinsics, {}) {}

  /// Does not allocate in the heap. If `brief`, only the start of a string is copied.
  porthole::Value reflect(Value value, bool brief = false) const;
  Local<Value> resolve(const porthole::Value& value) const;
  /// For a value that has a handle.
  static Handle<Value> held(const porthole::Value& value);

  // Objects made only to be looked at: the elements of [[Entries]] and of [[Scopes]].
  enum class View : uint8_t { MapEntry, SetEntry, Scope };
  Local<Object> new_view(View view);

 private:
  porthole::Value reflect_object(Object* object, bool brief) const;
  std::string describe_view(Object* object, View view) const;

  Vm& vm_;
  Local<PropertyKey> view_marker_;  // A private symbol, made when first needed.
};

/// False for what belongs to the engine, and would break it in a script's hands.
bool is_visible(Vm& vm, Value value);

/// Unlike String::to_utf8, it keeps lone surrogates.
std::string to_wtf8(const String* string, uint32_t max_units = String::max_length);

}  // namespace demovm
