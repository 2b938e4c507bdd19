// The general cases of the instructions for contexts and global variables.
#include "interpreter/activation.h"

namespace demovm {
namespace {

using Declared = GlobalDeclaration::Kind;

template <class Op>
[[noreturn]] void throw_uninitialized_slot(Activation now, const Op& op) {
  const Context* context = context_at(now[op.context], op.depth);
  throw_uninitialized(now.vm, PropertyKey(context->names->at(op.slot)));
}

Handle<Object> lexicals(Vm& vm) { return vm.interpreter().global_lexicals(); }

/// The top-level `let`, `const` or `class` of that name, if there is one. It must be initialised.
PropertyInfo find_lexical(Vm& vm, PropertyKey name) {
  const PropertyInfo variable = find_named(vm, lexicals(vm), name);
  if (variable && lexicals(vm)->slot(variable.slot).is_hole()) throw_uninitialized(vm, name);
  return variable;
}

/// Returns the variable's place, if it is a data property of `holder` with the needed attributes.
Value* cache_global(Vm& vm, Cache& site, Object* holder, PropertyKey name, Attributes needed) {
  const auto [is_cacheable, found_on, property] = lookup_for_cache(vm, holder, name);
  if (!is_cacheable || found_on != holder ||
      (property.attributes & (needed | attribute::accessor)) != needed) {
    return nullptr;
  }
  Cache answer{holder->shape(), std::bit_cast<uint32_t>(property.slot)};
  answer.holder = holder;
  vm.interpreter().caches.replace(vm, site, answer);
  return &holder->slot(property.slot);
}

[[noreturn]] void throw_undefined(Vm& vm, PropertyKey name) {
  constexpr std::string_view left_out[] = {
      "Atomics", "BigInt", "BigInt64Array",    "BigUint64Array", "FinalizationRegistry",
      "Intl",    "Proxy",  "SharedArrayBuffer"};
  const std::string text = describe_key(name);
  const bool is_left_out = std::ranges::find(left_out, text) != std::end(left_out);
  throw_error(vm, ErrorType::ReferenceError,
              text + " is not defined" + (is_left_out ? ": it is not supported" : ""));
}

bool is_lexical(Declared kind) { return kind == Declared::Let || kind == Declared::Const; }

void check_declaration(Vm& vm, const CompiledScript& script, Declared kind,
                       Handle<PropertyKey> name) {
  if (kind == Declared::BlockFunction) return;
  const PropertyInfo existing = find_named(vm, vm.global, name);
  const bool is_permanent = existing && (existing.attributes & attribute::configurable) == 0;
  const bool may_replace = script.may_redeclare && is_lexical(kind);
  if ((find_named(vm, lexicals(vm), name) && !may_replace) || (is_lexical(kind) && is_permanent)) {
    throw_error(vm, ErrorType::SyntaxError,
                "Identifier '" + describe_key(name) + "' has already been declared");
  }
  constexpr Attributes plain = attribute::writable | attribute::enumerable;
  const bool is_blocked =
      existing ? kind == Declared::Function && is_permanent && existing.attributes != plain
               : !is_lexical(kind) && !vm.global->is_extensible();
  if (is_blocked) throw_type_error(vm, "Cannot declare global '" + describe_key(name) + '\'');
}

void declare(Vm& vm, const CompiledScript& script, Declared kind, Handle<PropertyKey> name) {
  if (is_lexical(kind)) {
    put_own(vm, lexicals(vm), name, Value::hole(),
            attribute::enumerable | (kind == Declared::Let ? attribute::writable : 0));
    // Instructions may have found the name elsewhere, or found it initialised.
    ++vm.prototype_epoch;
    return;
  }
  const PropertyInfo existing = find_named(vm, vm.global, name);
  const bool is_wanted =
      existing ? kind == Declared::Function && (existing.attributes & attribute::configurable) != 0
               : !find_named(vm, lexicals(vm), name) && vm.global->is_extensible();
  if (!is_wanted) return;
  put_own(
      vm, vm.global, name, Value::undefined(),
      script.globals_are_deletable ? attribute::all : attribute::writable | attribute::enumerable);
}

}  // namespace

void perform(Activation now, op::LoadConstant& op) {
  now.set(op.result, now.constant(op.constant));
}

void perform(Activation now, op::NewContext& op) {
  const auto names = now.constant<ValueArray>(op.names);
  Context* const context = Context::allocate(now.vm, names->length());
  context->parent.set(now.vm, unbox<Context>(now[op.parent]));
  context->names.set(now.vm, names);
  std::fill_n(context->data(), uint32_t{op.var_count}, Value::undefined());
  now.set(op.result, context);
}

void perform(Activation now, op::CloneContext& op) {
  const auto original = now[op.value].as<Context>();
  Context* const copy = Context::allocate(now.vm, original->length());
  copy->parent.set(now.vm, original->parent);
  copy->names.set(now.vm, original->names);
  now.vm.heap.write_range(copy->data(), original->data(), original->length());
  now.set(op.value, copy);
}

void perform(Activation now, op::GetSlot& op) { throw_uninitialized_slot(now, op); }
void perform(Activation now, op::SetSlot& op) { throw_uninitialized_slot(now, op); }

/// Declares either all of a script's globals or none.
void perform(Activation now, op::DeclareGlobals&) {
  const CompiledScript& script = *now.frame.bytecode().script;
  for (const auto step : {check_declaration, declare}) {
    for (const auto& [kind, name] : script.globals) {
      step(now.vm, script, kind, source_key(now.vm, script.strings[name]));
    }
  }
}

void perform(Activation now, op::GetGlobal& op) {
  Vm& vm = now.vm;
  const auto name = now.key(op.name);
  Object* const holder = find_lexical(vm, name) ? *lexicals(vm) : *vm.global;
  if (const Value* place = cache_global(vm, op.cache, holder, name, attribute::none)) {
    return now.set(op.result, *place);
  }
  if (!has_property(vm, vm.global, name)) throw_undefined(vm, name);
  now.set(op.result, get(vm, vm.global, name));
}

void perform(Activation now, op::PeekGlobal& op) {
  const auto name = now.key(op.constant);
  const PropertyInfo lexical = find_lexical(now.vm, name);
  now.set(op.result,
          lexical ? lexicals(now.vm)->slot(lexical.slot) : get(now.vm, now.vm.global, name));
}

void perform(Activation now, op::SetGlobal& op) {
  Vm& vm = now.vm;
  const auto name = now.key(op.name);
  const PropertyInfo lexical = find_lexical(vm, name);
  Object* const holder = lexical ? *lexicals(vm) : *vm.global;
  if (Value* place = cache_global(vm, op.cache, holder, name, attribute::writable)) {
    return vm.heap.write(*place, now[op.value]);
  }
  if (lexical) throw_type_error(vm, "Assignment to constant variable.");
  if (now.frame.bytecode().is_strict && !has_property(vm, vm.global, name)) {
    throw_undefined(vm, name);
  }
  set(vm, vm.global, name, now[op.value], now.on_failure());
}

void perform(Activation now, op::InitGlobal& op) {
  const auto name = now.key(op.name);
  if (const PropertyInfo lexical = find_named(now.vm, lexicals(now.vm), name)) {
    return now.vm.heap.write(lexicals(now.vm)->slot(lexical.slot), now[op.value]);
  }
  set(now.vm, now.vm.global, name, now[op.value]);
}

void perform(Activation now, op::HoistGlobal& op) {
  const auto name = now.key(op.name);
  if (find_named(now.vm, lexicals(now.vm), name)) return;
  set(now.vm, now.vm.global, name, now[op.value], OnFailure::ReturnFalse);
}

void perform(Activation now, op::DeleteGlobal& op) {
  const auto name = now.key(op.constant);
  now.set(op.result,
          Value::boolean(!find_named(now.vm, lexicals(now.vm), name) &&
                         delete_property(now.vm, now.vm.global, name, OnFailure::ReturnFalse)));
}

}  // namespace demovm
