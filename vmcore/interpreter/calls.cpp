// The general case of a call: natives, bound functions, `call` and `apply`, and calls from C++.
#include <cstring>

#include "interpreter/frame_entry.h"

namespace demovm {
namespace {

/// A call whose registers have been staged, but whose frame has not been pushed. Until it is, they
/// are no roots, so whatever allocates must protect them first.
class StagedCall {
 public:
  StagedCall(Vm& vm, const CallInfo& info)
      : vm_(vm), stack_(vm.interpreter().stack), next_(stack_.next_registers()), info_(info) {}

  /// Returns whether a frame of script was pushed. If not, a native function has run.
  bool start() {
    for (;;) {
      if (callee().is<Function>()) {
        enter_script();
        return true;
      }
      if (callee().is<BoundFunction>()) {
        unbind();
      } else if (!callee().is<NativeFunction>()) {
        throw_type_error(vm_, describe(callee()) + " is not a function");
      } else if (const NativeInfo& native = *callee().as<NativeFunction>()->info;
                 native.forwarding == Forwarding::None) [[likely]] {
        run_native(native);
        return false;
      } else {
        forward(native.forwarding);
      }
    }
  }

  /// The values must not be among the staged ones.
  void set_arguments(std::span<const Value> values) {
    resize(values.size());
    std::ranges::copy(values, arguments());
    // Copying a long list is the caller's work.
    if (vm_.interpreter().frame()) vm_.interpreter().sample_native_if_asked();
  }

 private:
  Value& callee() const { return next_[fixed_register::callee]; }
  Value& receiver() const { return next_[fixed_register::receiver]; }
  Value& new_target() const { return next_[fixed_register::new_target]; }
  Value* arguments() const { return next_ + fixed_register::count; }
  size_t size() const { return fixed_register::count + info_.argument_count; }
  bool constructs() const { return !new_target().is_undefined(); }

  void reserve(size_t registers) const {
    if (!stack_.has_room_for(registers)) throw_stack_overflow(vm_);
  }

  void resize(size_t argument_count) {
    reserve(fixed_register::count + argument_count);
    info_.argument_count = argument_count;
  }

  template <class Work>
  auto while_protected(const Work& work) const {
    const CallStack::Mark mark(stack_);
    stack_.protect_next(size());
    return work();
  }

  void enter_script() {
    Bytecode& bytecode = *callee().as<Function>()->code->bytecode;
    prepare_receiver(bytecode);
    const uint32_t count = info_.argument_count;
    const size_t registers = bytecode.register_count + (bytecode.keeps_arguments ? count : 0);
    reserve(registers);
    if (bytecode.keeps_arguments) {
      Value* const kept = next_ + bytecode.register_count;
      std::memmove(kept, arguments(), count * sizeof(Value));
      std::fill(arguments() + std::min<uint32_t>(count, bytecode.parameter_count), kept,
                Value::undefined());
    } else {
      clear_locals(next_, bytecode, count);
    }
    push_script_frame(stack_, *callee().as<Function>(), bytecode, info_, registers)->pc =
        bytecode.instructions.data();
  }

  void prepare_receiver(const Bytecode& bytecode) {
    if (constructs()) {
      info_.ending |= Frame::returns_instance;
      receiver() =
          bytecode.kind == FunctionKind::DerivedConstructor ? nullptr : while_protected([&] {
            return allocate_instance(vm_, Handle<Object>::from_root(&new_target()));
          });
    } else if (is_class_constructor(bytecode.kind)) {
      throw_type_error(vm_, "Class constructor " + function_name(vm_, callee().as<Object>()) +
                                " cannot be invoked without 'new'");
    } else if (bytecode.coerces_receiver && receiver().is_nullish()) {
      receiver() = vm_.global;
    } else if (bytecode.coerces_receiver && !receiver().is_object()) {
      receiver() =
          while_protected([&] { return *to_object(vm_, Handle<>::from_root(&receiver())); });
    }
  }

  void run_native(const NativeInfo& native) {
    if (vm_.forbids_side_effects() && native.purity == Purity::Impure) [[unlikely]]
      throw Termination{Termination::Reason::SideEffect};
    reserve(size());
    Frame* const frame = stack_.push(info_, size());
    // A built-in whose callback is another built-in runs no instruction between the calls.
    if ((info_.ending & Frame::returns_to_native) != 0 && frame->caller) vm_.allow_interrupt();
    const Value result = native.entry(vm_, {Handle<NativeFunction>::from_root(&callee()),
                                            Handle<>::from_root(&receiver()),
                                            Handle<>::from_root(&new_target()),
                                            {arguments(), info_.argument_count}});
    vm_.interpreter().sample_native_if_asked();
    stack_.pop(frame);
    *info_.result = result;
  }

  void unbind() {
    const BoundFunction& bound = *callee().as<BoundFunction>();
    if (const ValueArray* leading = bound.bound_arguments) {
      const uint32_t count = info_.argument_count;
      resize(count + leading->length());
      std::memmove(arguments() + leading->length(), arguments(), count * sizeof(Value));
      std::ranges::copy(leading->values(), arguments());
    }
    if (new_target().is_identical(callee())) new_target() = bound.target;
    receiver() = constructs() ? Value::undefined() : Value(bound.bound_this);
    callee() = bound.target;
  }

  Value shift_argument() {
    if (info_.argument_count == 0) return Value::undefined();
    const Value first = arguments()[0];
    std::memmove(arguments(), arguments() + 1, --info_.argument_count * sizeof(Value));
    return first;
  }

  void forward(Forwarding how) {
    callee() = how == Forwarding::ReflectApply ? shift_argument() : receiver();
    receiver() = shift_argument();
    if (how == Forwarding::Call || !callee().is_callable()) return;

    // `apply` can be applied to itself without end.
    constexpr uint32_t max_applications = 10000;
    if (++applications_ > max_applications) throw_stack_overflow(vm_);
    const Value list = shift_argument();
    info_.argument_count = 0;
    if (how == Forwarding::Apply && list.is_nullish()) return;
    if (const auto values = dense_values(list)) return set_arguments(*values);
    set_arguments(
        while_protected([&] { return list_from_array_like(vm_, Local(vm_, list)); }).span());
  }

  /// The elements of an array or arguments object, if reading them is all there is to it.
  std::optional<std::span<const Value>> dense_values(Value list) const {
    if (!list.is<Array>() && !list.is<Arguments>()) return std::nullopt;
    const Value length = list.is<Array>() ? Value::number(list.as<Array>()->length)
                                          : peek_property(list.as<Object>(), vm_.names.length);
    const std::span<const Value> dense = list.as<Object>()->dense_elements();
    if (!length.is_int32() || static_cast<uint32_t>(length.as_int32()) > dense.size()) {
      return std::nullopt;
    }
    const auto values = dense.first(length.as_int32());
    if (std::ranges::any_of(values, &Value::is_hole)) return std::nullopt;
    return values;
  }

  Vm& vm_;
  CallStack& stack_;
  Value* next_;
  CallInfo info_;
  uint32_t applications_ = 0;
};

bool start_with_values(Vm& vm, Value callee, Value receiver, Value new_target,
                       std::span<const Value> arguments, const CallInfo& info) {
  stage_call(vm.interpreter().stack, callee, receiver, new_target);
  StagedCall call(vm, info);
  call.set_arguments(arguments);
  return call.start();
}

template <class Op>
void check_callable(Activation now, const Op& op) {
  if (now[op.callee]->is_callable()) [[likely]]
    return;
  throw_type_error(now.vm, now.subject(&op, now[op.callee]) + " is not a function");
}

template <class Op>
void check_constructor(Activation now, const Op& op) {
  if (is_constructor(now[op.callee])) [[likely]]
    return;
  throw_type_error(now.vm, now.subject(&op, now[op.callee]) + " is not a constructor");
}

template <class Op>
void call_listed(Activation now, const Op& op, Value receiver, Value new_target) {
  Value* const next = stage_call(now.vm.interpreter().stack, now[op.callee], receiver, new_target);
  stage_arguments(next, now.frame, listed_arguments(op));
  StagedCall(now.vm, {now.frame.registers() + op.result, op.count}).start();
}

void call_spread(Activation now, const format::CallSpread& op, Value receiver, Value new_target) {
  const Array& array = *now[op.arguments].as<Array>().get();
  start_with_values(now.vm, now[op.callee], receiver, new_target,
                    array.dense_elements().first(array.length),
                    {now.frame.registers() + op.result});
}

}  // namespace

void perform(Activation now, op::Call& op) {
  check_callable(now, op);
  call_listed(now, op, Value::undefined(), Value::undefined());
}

void perform(Activation now, op::CallMethod& op) {
  check_callable(now, op);
  call_listed(now, op, now[op.extra], Value::undefined());
}

void perform(Activation now, op::Construct& op) {
  check_constructor(now, op);
  call_listed(now, op, Value::undefined(), now[op.extra]);
}

void perform(Activation now, op::CallSpread& op) {
  check_callable(now, op);
  call_spread(now, op, now[op.extra], Value::undefined());
}

void perform(Activation now, op::ConstructSpread& op) {
  check_constructor(now, op);
  call_spread(now, op, Value::undefined(), now[op.extra]);
}

void start_call(Vm& vm, Value callee, Value receiver, std::span<const Value> arguments,
                Value* result) {
  start_with_values(vm, callee, receiver, Value::undefined(), arguments, {result});
}

Value invoke(Vm& vm, Value callee, Value this_value, Value new_target,
             std::span<const Value> arguments) {
  vm.check_native_stack();
  if (!new_target.is_undefined() && !is_constructor(callee)) {
    throw_type_error(vm, describe(callee) + " is not a constructor");
  }
  Interpreter& interpreter = vm.interpreter();
  if (interpreter.frame() && interpreter.frame()->is_native()) interpreter.sample_native_if_asked();

  const CallStack::Mark mark(interpreter.stack);
  Value result;
  const CallInfo info{.result = &result, .ending = Frame::returns_to_native};
  if (start_with_values(vm, callee, this_value, new_target, arguments, info)) run(vm);
  return result;
}

}  // namespace demovm
