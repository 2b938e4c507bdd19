// The Evaluator of demovm.
#include "inspector/evaluation.h"

#include <utility>

#include "builtins/builder.h"
#include "builtins/json.h"
#include "inspector/console_binding.h"
#include "inspector/property_listing.h"
#include "interpreter/interpreter.h"
#include "runtime/describe.h"
#include "runtime/promise.h"
#include "runtime/scope_exit.h"
#include "shell/shell.h"

namespace demovm {
namespace {

using porthole::Completion;
using porthole::Outcome;

/// Evaluations nest, and each has its own rule.
class SideEffectRule {
 public:
  SideEffectRule(Vm& vm, bool forbid) : vm_(vm), outer_(vm.forbids_side_effects()) {
    if (forbid || outer_) vm_.forbid_side_effects(forbid);
  }
  ~SideEffectRule() {
    if (outer_ || vm_.forbids_side_effects()) vm_.forbid_side_effects(outer_);
  }

 private:
  Vm& vm_;
  bool outer_;
};

/// Globals that last for one evaluation, and give way to the program's own.
class TemporaryGlobals {
 public:
  explicit TemporaryGlobals(Vm& vm) : vm_(vm), keys_(vm), values_(vm) {}

  void add(std::string_view name, Handle<Value> value) {
    const auto key = source_key(vm_, name);
    if (has_property(vm_, vm_.global, key) || !vm_.global->is_extensible()) return;
    put_own(vm_, vm_.global, key, value, attribute::hidden);
    keys_.push_back(key);
    values_.push_back(value);
  }

  /// One that the script has assigned to stays.
  void remove() {
    for (size_t i = 0; i < keys_.size(); ++i) {
      if (peek_property(vm_.global, keys_.key(i)).is_identical(values_[i])) {
        remove_own(vm_, vm_.global, keys_.key(i));
      }
    }
  }

 private:
  Vm& vm_;
  LocalList keys_;
  LocalList values_;
};

Local<Array> find_instances(Vm& vm, Handle<Object> prototype) {
  vm.heap.collect(Collection::Full);
  LocalList found(vm);
  vm.heap.for_each_cell([&](Cell* cell) {
    if (!cell->is<Object>() || !is_visible(vm, cell)) return;
    if (cell->as<Object>()->inherits_from(prototype)) found.push_back(cell);
  });
  return new_array_from(vm, found.span());
}

/// The Console's queryObjects(Class) or queryObjects(prototype).
Value query_objects(Vm& vm, const CallArgs& args) {
  const Local<Value> prototype =
      args[0]->is_callable() ? get(vm, args[0], vm.names.prototype) : Local<Value>(vm, args[0]);
  return find_instances(vm, require_object(vm, prototype));
}

}  // namespace

struct Evaluation::Watch final : porthole::Handle {
  Watch(porthole::Value promise, porthole::Settled settled)
      : promise(std::move(promise)), settled(std::move(settled)) {}

  porthole::Value promise;
  porthole::Settled settled;
};

Evaluation::Evaluation(Shell& shell) : shell_(shell), vm_(shell.vm()), mirror_(vm_) {}

Completion Evaluation::evaluate(std::string_view source, const porthole::RunOptions& options) {
  return guard([&] {
    const auto goal = options.repl ? syntax::Goal::ConsoleInput : syntax::Goal::Script;
    const auto script = compile_script(vm_, porthole::to_utf16(source), {.goal = goal});
    TemporaryGlobals globals(vm_);
    for (const porthole::Binding& binding : options.bindings) {
      globals.add(binding.name, mirror_.resolve(binding.value));
    }
    if (options.console_helpers && source.find("queryObjects") != std::string_view::npos) {
      globals.add("queryObjects",
                  new_native_closure(vm_, {"queryObjects", 1, query_objects}, undefined_value));
    }
    Completion completion = run(options, [&] { return demovm::call(vm_, script, vm_.global); });
    globals.remove();
    if (completion.outcome == Outcome::Returned && script->code->bytecode->is_async) {
      completion.outcome = Outcome::Suspended;
    }
    return completion;
  });
}

Completion Evaluation::call(const porthole::Value& function, const porthole::Value& receiver,
                            std::span<const porthole::Value> arguments,
                            const porthole::RunOptions& options) {
  return guard([&] {
    LocalList values(vm_);
    for (const porthole::Value& argument : arguments) values.push_back(mirror_.resolve(argument));
    const Handle<Value> self = receiver.handle ? Mirror::held(receiver) : Handle<Value>(vm_.global);
    return run(options,
               [&] { return call_with_list(vm_, Mirror::held(function), self, values.span()); });
  });
}

std::optional<Completion> Evaluation::syntax_error(std::string_view source) {
  Completion completion = guard([&] {
    compile_script(vm_, porthole::to_utf16(source), {.goal = syntax::Goal::ConsoleInput});
    return Completion{};
  });
  return completion.outcome == Outcome::Threw ? std::optional(std::move(completion)) : std::nullopt;
}

Completion Evaluation::run(const porthole::RunOptions& options,
                           const std::function<Local<Value>()>& script) {
  Completion completion = guard([&] {
    const SideEffectRule rule(vm_, options.side_effect_free);
    const Local<Value> result = script();
    // The client is shown the rejection, so a slip in the Console does not end the program.
    if (result->is<Promise>() && !options.side_effect_free)
      result->as<Promise>()->is_handled = true;
    return Completion{.value = mirror_.reflect(result)};
  });
  if (!options.side_effect_free) run_microtasks_if_idle();
  return completion;
}

Completion Evaluation::guard(const std::function<Completion()>& step) {
  const bool was_ending = shell_.is_ending();
  const ScopeExit leave([this] { --depth_; });
  ++depth_;
  try {
    return step();
  } catch (const ScriptException&) {
    return {Outcome::Threw, mirror_.reflect(vm_.take_exception()), throw_site(vm_)};
  } catch (const Termination& termination) {
    exiting_ |= shell_.is_ending() && !was_ending;
    const bool refused = termination.reason == Termination::Reason::SideEffect;
    return {refused ? Outcome::Refused : Outcome::Terminated};
  }
}

/// They must wait if the program's own script has only been interrupted.
void Evaluation::run_microtasks_if_idle() {
  if (vm_.interpreter().frame() != nullptr || exiting_) return;
  const Completion completion = guard([&] {
    vm_.run_microtasks();
    return Completion{};
  });
  if (completion.outcome == Outcome::Threw) {
    throw std::runtime_error("A microtask threw " + completion.value.text);
  }
  if (completion.outcome == Outcome::Terminated)
    throw std::runtime_error("Execution was terminated");
}

void Evaluation::terminate() { terminating_ = vm_.interpreter().frame() != nullptr; }

void Evaluation::unwind_if_terminated() {
  if (!std::exchange(terminating_, false) && !exiting_) return;
  if (depth_ == 0) exiting_ = false;
  throw Termination{};
}

void Evaluation::properties(const porthole::Value& object, const porthole::PropertyQuery& query,
                            const porthole::PropertyVisitor& visit) {
  const Handle<Value> held = Mirror::held(object);
  if (held->is_object()) list_properties(vm_, mirror_, held.as<Object>(), query, visit);
}

void Evaluation::entries(const porthole::Value& object, const porthole::EntryVisitor& visit) {
  if (auto* const held = Mirror::held(object)->try_as<Object>()) list_entries(mirror_, held, visit);
}

std::optional<porthole::Value> Evaluation::prototype(const porthole::Value& object) {
  const auto* const held = Mirror::held(object)->try_as<Object>();
  if (held == nullptr || held->prototype() == nullptr) return std::nullopt;
  return mirror_.reflect(held->prototype());
}

std::vector<std::string> Evaluation::global_names() {
  std::vector<std::string> names;
  for_each_named(vm_.interpreter().global_lexicals(), [&](PropertyKey key, Value, Attributes) {
    if (key.is_string()) names.push_back(to_wtf8(key.as<String>()));
  });
  return names;
}

porthole::Value Evaluation::from_json(std::string_view json) {
  Completion parsed = guard([&] {
    return Completion{.value = mirror_.reflect(json_parse(vm_, porthole::to_utf16(json)))};
  });
  if (parsed.outcome != Outcome::Returned) throw std::runtime_error(parsed.value.text);
  return std::move(parsed.value);
}

std::shared_ptr<porthole::Handle> Evaluation::await(const porthole::Value& promise,
                                                    const porthole::Settled& settled) {
  auto watch = std::make_shared<Watch>(promise, settled);
  const Handle<Promise> held = Mirror::held(promise).as<Promise>();
  if (held->state != PromiseState::Pending) {
    report(*watch);
    return watch;
  }
  // A closure can hold only a Value, and a double holds an address exactly.
  const auto self = Value::number(static_cast<double>(reinterpret_cast<uintptr_t>(this)));
  const NativeEntry on_settled = [](Vm&, const CallArgs& args) -> Value {
    const auto address = static_cast<uintptr_t>(args.callee->data.as_number());
    reinterpret_cast<Evaluation*>(address)->report_settled();
    return Value::undefined();
  };
  const auto reaction = new_native_closure(vm_, {"(inspector)", 1, on_settled}, self);
  add_reaction(vm_, held, reaction, reaction, undefined_value);
  watches_.push_back(watch);
  return watch;
}

void Evaluation::report_settled() {
  std::erase_if(watches_, [&](const std::weak_ptr<Watch>& weak) {
    const auto watch = weak.lock();
    return !watch || report(*watch);
  });
}

bool Evaluation::report(const Watch& watch) const {
  Promise* const promise = Mirror::held(watch.promise).as<Promise>();
  if (promise->state == PromiseState::Pending) return false;
  promise->is_handled = true;
  const bool fulfilled = promise->state == PromiseState::Fulfilled;
  watch.settled({fulfilled ? Outcome::Returned : Outcome::Threw, mirror_.reflect(promise->result)});
  return true;
}

porthole::Value Evaluation::instances(const porthole::Value& object) {
  return mirror_.reflect(find_instances(vm_, Mirror::held(object).as<Object>()));
}

porthole::Address Evaluation::address(const porthole::Value& object) {
  return porthole::address_of(Mirror::held(object)->as_cell());
}

std::optional<porthole::Value> Evaluation::value_at(porthole::Address address) {
  // A snapshot also has nodes for what cells own outside the heap.
  const std::span<const char> heap = vm_.heap.address_range();
  const porthole::AddressRange cells{porthole::address_of(heap.data()),
                                     porthole::address_of(heap.data() + heap.size())};
  const Value value = porthole::pointer_to<Cell>(address);
  if (!cells.contains(address) || !is_visible(vm_, value)) return std::nullopt;
  return mirror_.reflect(value);
}

}  // namespace demovm
