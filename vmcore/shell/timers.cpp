#include "shell/timers.h"

#include <utility>

#include "builtins/builder.h"
#include "shell/shell.h"

namespace demovm {

// The natives, which reach the Timers through the Vm.
struct TimerFunctions {
  static Timers& timers(Vm& vm) { return Shell::of(vm).timers(); }

  static bool is_timeout(Vm& vm, Value value) {
    return value.is_object() && !timers(vm).part(value.as<Object>(), Timers::Id).is_hole();
  }

  static Handle<Object> this_timeout(Vm& vm, const CallArgs& args) {
    if (!is_timeout(vm, args.this_value)) throw_incompatible_receiver(vm, args);
    return args.this_value.as<Object>();
  }

  template <bool repeats>
  static Value set_timer(Vm& vm, const CallArgs& args) {
    const auto callback = require_callable(vm, args[0]);
    const double delay = to_number(vm, args[1]);
    const bool in_range = delay >= 1 && delay <= INT32_MAX;
    return timers(vm).create(callback, in_range ? delay : 1, repeats, args.from(2));
  }

  static Value set_immediate(Vm& vm, const CallArgs& args) {
    return timers(vm).create(require_callable(vm, args[0]), 0, false, args.from(1));
  }

  static Value clear_timer(Vm& vm, const CallArgs& args) {
    Timers& all = timers(vm);
    if (is_timeout(vm, args[0])) {
      all.clear(args[0].as<Object>());
    } else if (args[0]->is_number() || args[0]->is_string()) {
      const auto found = all.pending_.find(to_length(vm, args[0]));
      if (found != all.pending_.end()) all.clear(Local(vm, found->second.timeout.get()));
    }
    return Value::undefined();
  }

  static Value construct(Vm& vm, const CallArgs& /*args*/) {
    throw_type_error(vm, "Illegal constructor");
  }

  template <bool is_referenced>
  static Value reference(Vm& vm, const CallArgs& args) {
    timers(vm).set_referenced(this_timeout(vm, args), is_referenced);
    return args.this_value;
  }

  template <Timers::Part part>
  static Value read(Vm& vm, const CallArgs& args) {
    return timers(vm).part(this_timeout(vm, args), part);
  }

  static Value refresh(Vm& vm, const CallArgs& args) {
    timers(vm).schedule(this_timeout(vm, args));
    return args.this_value;
  }

  static Value close(Vm& vm, const CallArgs& args) {
    timers(vm).clear(this_timeout(vm, args));
    return args.this_value;
  }
};

Timers::Timers(Vm& vm)
    : vm_(vm),
      prototype_(vm, RootGroup::Intrinsics, new_plain_object(vm)),
      keys_(vm, RootGroup::Intrinsics) {
  for (const char* name : {"_onTimeout", "_idleTimeout"}) keys_.push_back(source_key(vm, name));
  for (const char* name : {"arguments", "id", "repeats", "hasRef"}) {
    keys_.push_back(new_private_symbol(vm, source_atom(vm, name)));
  }

  using Natives = TimerFunctions;
  new_constructor(vm, {"Timeout", 0, Natives::construct}, prototype_);
  Builder(vm, prototype_)
      .impure("ref", 0, Natives::reference<true>)
      .impure("unref", 0, Natives::reference<false>)
      .pure("hasRef", 0, Natives::read<IsReferenced>)
      .impure("refresh", 0, Natives::refresh)
      .impure("close", 0, Natives::close)
      .pure(vm.symbols.to_primitive, 0, Natives::read<Id>);
  Builder(vm, vm.global)
      .impure("setTimeout", 2, Natives::set_timer<false>)
      .impure("setInterval", 2, Natives::set_timer<true>)
      .impure("setImmediate", 1, Natives::set_immediate)
      .impure("clearTimeout", 1, Natives::clear_timer)
      .impure("clearInterval", 1, Natives::clear_timer)
      .impure("clearImmediate", 1, Natives::clear_timer);
}

std::optional<Clock::time_point> Timers::next_deadline() const {
  if (queue_.empty()) return std::nullopt;
  return queue_.begin()->first;
}

bool Timers::run_next() {
  if (queue_.empty() || queue_.begin()->first > Clock::now()) return false;
  const auto [deadline, id] = *queue_.begin();
  const Local<Object> timeout(vm_, pending_.at(id).timeout);
  if (part(timeout, Repeats).is_true()) {
    schedule(timeout, deadline);
  } else {
    unschedule(id);
  }

  const Local<Value> callback(vm_, part(timeout, Callback));
  const auto* const arguments = part(timeout, Arguments).try_as<ValueArray>();
  if (callback->is_callable()) {
    call_with_list(vm_, callback, timeout, arguments ? arguments->values() : std::span<Value>());
  }
  return true;
}

Local<Object> Timers::create(Handle<Value> callback, double delay, bool repeats,
                             std::span<const Value> arguments) {
  auto timeout = new_object(vm_, prototype_, PartCount);
  set_part(timeout, Callback, callback);
  set_part(timeout, Delay, Value::number(delay));
  set_part(timeout, Id, Value::number(++last_id_));
  set_part(timeout, Repeats, Value::boolean(repeats));
  set_part(timeout, IsReferenced, Value::boolean(true));
  if (!arguments.empty()) set_part(timeout, Arguments, new_value_array(vm_, arguments));
  schedule(timeout);
  return timeout;
}

Value Timers::part(Object* timeout, Part part) const {
  const PropertyInfo found = find_named(vm_, timeout, keys_.key(part));
  return found ? timeout->slot(found.slot) : Value();
}

void Timers::set_part(Handle<Object> timeout, Part part, Handle<Value> value) {
  put_own(vm_, timeout, keys_.key(part), value);
}

void Timers::schedule(Handle<Object> timeout, Clock::time_point from) {
  const uint64_t id = id_of(timeout);
  unschedule(id);
  if (!part(timeout, Callback).is_callable()) return;

  const Value delay = part(timeout, Delay);
  const std::chrono::milliseconds wait(delay.is_number() ? wrap_to_int32(delay.as_number()) : 1);
  // An interval counts from its last deadline, so that it does not drift; but it never catches up.
  const Clock::time_point now = Clock::now();
  const Clock::time_point deadline = from + wait > now ? from + wait : now + wait;
  const bool is_referenced = part(timeout, IsReferenced).is_true();
  pending_.emplace(id, Pending{Local<Object>(vm_, RootGroup::Timers, timeout),
                               queue_.emplace(deadline, id), is_referenced});
  referenced_count_ += is_referenced;
}

void Timers::unschedule(uint64_t id) {
  const auto found = pending_.find(id);
  if (found == pending_.end()) return;
  referenced_count_ -= found->second.is_referenced;
  queue_.erase(found->second.place);
  pending_.erase(found);
}

// A cleared timer that the program still holds must not keep its closure alive.
void Timers::clear(Handle<Object> timeout) {
  unschedule(id_of(timeout));
  set_part(timeout, Callback, Value::null());
  set_part(timeout, Arguments, Value::undefined());
}

void Timers::set_referenced(Handle<Object> timeout, bool is_referenced) {
  set_part(timeout, IsReferenced, Value::boolean(is_referenced));
  const auto found = pending_.find(id_of(timeout));
  if (found == pending_.end()) return;
  referenced_count_ -= std::exchange(found->second.is_referenced, is_referenced);
  referenced_count_ += is_referenced;
}

}  // namespace demovm
