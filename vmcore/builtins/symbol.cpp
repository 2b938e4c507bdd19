// Symbol.
#include "builtins/builder.h"
#include "builtins/builtins.h"

namespace demovm {
namespace {

Value description_of(const Symbol* symbol) {
  return symbol->description.is_hole() ? Value::undefined() : Value(symbol->description);
}

Value construct_symbol(Vm& vm, const CallArgs& args) {
  if (args.is_construct()) throw_type_error(vm, "Symbol is not a constructor");
  return args[0]->is_undefined() ? new_symbol(vm, args[0]) : new_symbol(vm, to_string(vm, args[0]));
}

Value symbol_for(Vm& vm, const CallArgs& args) {
  const auto description = to_string(vm, args[0]);
  const auto key = string_key(vm, description);
  const auto known = get(vm, vm.intrinsics.symbol_registry, key);
  if (!known->is_undefined()) return known;
  const auto symbol = new_symbol(vm, description);
  symbol->is_registered = true;
  put_own(vm, vm.intrinsics.symbol_registry, key, symbol);
  return symbol;
}

Value symbol_key_for(Vm& vm, const CallArgs& args) {
  const auto* const symbol = args[0]->try_as<Symbol>();
  if (symbol == nullptr) throw_type_error(vm, describe(args[0]) + " is not a symbol");
  return symbol->is_registered ? description_of(symbol) : Value::undefined();
}

Value symbol_value_of(Vm& vm, const CallArgs& args) {
  return this_primitive(vm, args, &Value::is_symbol);
}

Value symbol_description(Vm& vm, const CallArgs& args) {
  return description_of(symbol_value_of(vm, args).as<Symbol>());
}

Value symbol_to_string(Vm& vm, const CallArgs& args) {
  const Value description = symbol_description(vm, args);
  StringBuilder text(vm);
  text.append_ascii("Symbol(");
  if (description.is_string()) text.append(description.as<String>());
  text.append(')');
  return text.build();
}

}  // namespace

void install_symbol(Vm& vm) {
  vm.intrinsics.symbol_registry.set(new_object(vm, Value::null()));
  Builder constructor(vm, define_constructor(vm, {"Symbol", 0, construct_symbol, Purity::Pure},
                                             vm.intrinsics.symbol_prototype));
  constructor.pure("for", 1, symbol_for).pure("keyFor", 1, symbol_key_for);
#define X(member, text) constructor.constant(text, vm.symbols.member);
  DEMOVM_SYMBOLS(X)
#undef X

  const auto to_primitive =
      new_native(vm, {"[Symbol.toPrimitive]", 1, symbol_value_of, Purity::Pure});
  Builder(vm, vm.intrinsics.symbol_prototype)
      .getter("description", symbol_description)
      .pure("toString", 0, symbol_to_string)
      .pure("valueOf", 0, symbol_value_of)
      .value(vm.symbols.to_primitive, to_primitive, attribute::configurable)
      .tag("Symbol");
}

}  // namespace demovm
