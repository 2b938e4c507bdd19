// Promise.all, allSettled, any and race.
#include "builtins/promise.h"

namespace demovm {
namespace {

enum class Combinator : uint8_t { All, AllSettled, Any, Race };

// What one call shares among its elements, in a ValueArray.
namespace tally {
constexpr size_t outcomes = 0;
constexpr size_t remaining = 1;
constexpr size_t finish = 2;
}  // namespace tally

// What the handlers of one element capture. The index becomes a hole at the first call.
namespace element {
constexpr size_t shared = 0;
constexpr size_t index = 1;
}  // namespace element

// Returns whether none remain.
bool adjust_remaining(Vm& vm, ValueArray* shared, int32_t change) {
  const int32_t remaining = shared->at(tally::remaining).as_int32() + change;
  shared->set(vm, tally::remaining, Value::int32(remaining));
  return remaining == 0;
}

// The array of outcomes, or for `any` the error that holds them.
Local<Value> combined_outcome(Vm& vm, Combinator combinator, Handle<ValueArray> shared) {
  Local outcomes(vm, shared->at(tally::outcomes));
  if (combinator != Combinator::Any) return outcomes;
  auto error = new_error(vm, ErrorType::AggregateError, "All promises were rejected");
  put_own(vm, error, "errors", outcomes, attribute::hidden);
  return error;
}

Local<Object> new_settlement(Vm& vm, Handle<Value> outcome, bool is_rejection) {
  auto settlement = new_plain_object(vm);
  put_own(vm, settlement, "status", source_atom(vm, is_rejection ? "rejected" : "fulfilled"));
  put_own(vm, settlement, is_rejection ? "reason" : "value", outcome);
  return settlement;
}

template <Combinator combinator, bool is_rejection>
Value record_outcome(Vm& vm, const CallArgs& args) {
  const auto index = captured(vm, args, element::index);
  if (index->is_hole()) return Value::undefined();
  args.callee->data.as<ValueArray>()->set(vm, element::index, Value::hole());

  const auto shared = captured(vm, args, element::shared).as<ValueArray>();
  Local outcome(vm, args[0]);
  if (combinator == Combinator::AllSettled) outcome = new_settlement(vm, outcome, is_rejection);
  put_own(vm, Local(vm, shared->at(tally::outcomes).as<Array>()), index.as<PropertyKey>(), outcome);
  if (!adjust_remaining(vm, shared, -1)) return Value::undefined();
  const Local finish(vm, shared->at(tally::finish));
  return call(vm, finish, Value::undefined(), combined_outcome(vm, combinator, shared));
}

template <Combinator combinator>
void watch_all(Vm& vm, const CallArgs& args, const Capability& result) {
  constexpr bool records_values =
      combinator == Combinator::All || combinator == Combinator::AllSettled;
  constexpr bool records_reasons =
      combinator == Combinator::Any || combinator == Combinator::AllSettled;

  const auto resolve = get(vm, args.this_value, "resolve");
  require_callable(vm, resolve);
  const auto outcomes = new_array(vm);
  // The loop itself counts as one that remains, so that nothing finishes before it does.
  const auto shared =
      capture(vm, outcomes, Value::int32(1), records_values ? result.resolve : result.reject);

  iterate(vm, get_iterator(vm, args[0]), [&](Handle<Value> item) {
    const auto captures = capture(vm, shared, Value::number(outcomes->length));
    array_push(vm, outcomes, Value::undefined());
    const auto promise = call(vm, resolve, args.this_value, item);
    auto on_fulfilled = result.resolve;
    auto on_rejected = result.reject;
    if (records_values)
      on_fulfilled = new_native_closure(vm, {"", 1, record_outcome<combinator, false>}, captures);
    if (records_reasons)
      on_rejected = new_native_closure(vm, {"", 1, record_outcome<combinator, true>}, captures);
    adjust_remaining(vm, shared, +1);
    call_then(vm, promise, on_fulfilled, on_rejected);
  });

  if (combinator == Combinator::Race || !adjust_remaining(vm, shared, -1)) return;
  const auto outcome = combined_outcome(vm, combinator, shared);
  if (combinator == Combinator::Any) throw_value(vm, outcome);
  call(vm, result.resolve, Value::undefined(), outcome);
}

template <Combinator combinator>
Value combine(Vm& vm, const CallArgs& args) {
  const Capability result = new_capability(vm, args.this_value);
  try {
    watch_all<combinator>(vm, args, result);
  } catch (const ScriptException&) {
    call(vm, result.reject, Value::undefined(), vm.take_exception());
  }
  return result.promise;
}

}  // namespace

void install_promise_combinators(Vm& vm) {
  Builder(vm, vm.intrinsics.promise_constructor)
      .impure("all", 1, combine<Combinator::All>)
      .impure("allSettled", 1, combine<Combinator::AllSettled>)
      .impure("any", 1, combine<Combinator::Any>)
      .impure("race", 1, combine<Combinator::Race>);
}

}  // namespace demovm
