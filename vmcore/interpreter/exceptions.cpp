// Throwing and catching, the checks that throw, and stack traces.
#include "interpreter/activation.h"
#include "runtime/iteration.h"

namespace demovm {
namespace {

std::string to_utf8(std::u16string_view text) { return TextView(text).to_utf8(); }

const char* message_of(Failure failure) {
  switch (failure) {
    case Failure::AssignmentToConstant: return "Assignment to constant variable.";
    case Failure::AsyncGenerator: return "async generators are not supported";
    case Failure::DeleteOfSuper: return "Unsupported reference to 'super'";
    case Failure::NoPrivateGetter: return "The private accessor was defined without a getter";
    case Failure::NoPrivateSetter: return "The private member is a method, or has no setter";
    case Failure::NoThrowMethod: break;
  }
  return "The iterator does not provide a 'throw' method";
}

/// As V8 writes it: "new Point", "Point.move", "Array.map", "main", or nothing.
std::string describe_callee(Vm& vm, const Frame& frame) {
  std::string name = function_name(vm, frame.callee().as<Object>());
  if (!frame.registers()[fixed_register::new_target].is_undefined()) {
    return "new " + (name.empty() ? "<anonymous>" : name);
  }
  if (name.empty() && !frame.is_native()) return to_utf8(frame.bytecode().display_name());

  auto* const receiver = frame.receiver().try_as<Object>();
  const bool is_arrow = !frame.is_native() && frame.bytecode().kind == FunctionKind::Arrow;
  if (!receiver || receiver == *vm.global || is_arrow || name.starts_with("get ") ||
      name.starts_with("set ")) {
    return name;
  }
  const std::string type = frame.receiver().is_callable() ? function_name(vm, receiver)
                                                          : class_name(vm, receiver->shape());
  return type.empty() ? name : type + '.' + name;
}

std::string describe_location(const Frame& frame) {
  if (frame.is_native()) return "<anonymous>";
  const CompiledScript& script = *frame.bytecode().script;
  const auto [line, column] = script.source.locate(frame.position());
  return (script.url.empty() ? "<anonymous>" : script.url) + ':' + std::to_string(line + 1) + ':' +
         std::to_string(column + 1);
}

}  // namespace

std::string format_stack(Vm& vm, Value skip_through, size_t max_frames) {
  const Frame* frame = vm.interpreter().frame();
  for (const Frame* each = frame; each && skip_through.is_callable(); each = each->caller) {
    if (!each->callee().is_identical(skip_through)) continue;
    frame = each->caller;
    break;
  }
  std::string text;
  for (; frame && max_frames > 0; frame = frame->caller, --max_frames) {
    const std::string callee = describe_callee(vm, *frame);
    text += "\n    at ";
    if (!callee.empty()) text += callee + " (";
    text += describe_location(*frame);
    if (!callee.empty()) text += ')';
  }
  return text;
}

std::string Activation::subject(const void* operands, Value value) const {
  constexpr size_t max_length = 80;
  const Bytecode& bytecode = frame.bytecode();
  const std::byte* start = static_cast<const std::byte*>(operands) - sizeof(Opcode);
  std::u16string_view text =
      bytecode.script->source.text(bytecode.subject_at(start - bytecode.instructions.data()));
  if (text.empty()) return describe(value);
  if (text.size() <= max_length && text.find('\n') == text.npos) return to_utf8(text);

  // Of a long chain, the last name says most.
  text.remove_prefix(std::min(text.find_last_of('.'), text.size()));
  const bool is_name = text.find_first_of(u"()[]{}\n") == text.npos;
  return "(intermediate value)" + (is_name ? to_utf8(text) : "");
}

void unwind(Vm& vm) {
  CallStack& stack = vm.interpreter().stack;
  for (Frame* frame = stack.frame;; frame = frame->caller) {
    if (frame->is_native()) continue;
    Bytecode& bytecode = frame->bytecode();
    if (const ExceptionHandler* handler = bytecode.find_handler(frame->offset())) {
      stack.unwind_to(frame);
      frame->registers()[handler->exception] = vm.take_exception();
      frame->pc = &bytecode.instructions[handler->target];
      return;
    }
    if ((frame->ending & Frame::returns_to_native) != 0) {
      stack.unwind_to(frame);
      *frame->result = Value::hole();
      frame->pc = exit_point();
      return;
    }
  }
}

void perform(Activation now, op::Throw& op) {
  now.vm.interpreter().note_throw();
  now.vm.set_exception(now[op.value]);
  unwind(now.vm);
}

void perform(Activation now, op::Rethrow& op) {
  now.vm.set_exception(now[op.value]);
  unwind(now.vm);
}

void perform(Activation now, op::Fail& op) {
  const bool is_reference = op.failure == Failure::DeleteOfSuper;
  throw_error(now.vm, is_reference ? ErrorType::ReferenceError : ErrorType::TypeError,
              message_of(op.failure));
}

void throw_uninitialized(Vm& vm, PropertyKey key) {
  const std::string name = describe_key(key);
  throw_error(vm, ErrorType::ReferenceError,
              name != "this" ? "Cannot access '" + name + "' before initialization"
                             : "Must call super constructor in derived class before accessing "
                               "'this' or returning from derived constructor");
}

void perform(Activation now, op::CheckInitialized& op) {
  throw_uninitialized(now.vm, now.key(op.name));
}

void perform(Activation now, op::CheckCoercible& op) {
  if (!now[op.value]->is_nullish()) return;
  const std::string value = describe(now[op.value]);
  throw_type_error(now.vm, "Cannot destructure '" + value + "' as it is " + value + '.');
}

void perform(Activation now, op::CheckResult& op) { require_result_object(now.vm, now[op.value]); }

void perform(Activation now, op::CheckThisUnbound& op) {
  if (now[op.value]->is_hole()) return;
  throw_error(now.vm, ErrorType::ReferenceError, "Super constructor may only be called once");
}

void perform(Activation now, op::DerivedResult& op) {
  if (now[op.left]->is_object()) return now.set(op.result, now[op.left]);
  if (!now[op.left]->is_undefined()) {
    throw_type_error(now.vm, "Derived constructors may only return object or undefined");
  }
  if (now[op.right]->is_hole()) throw_uninitialized(now.vm, source_key(now.vm, "this"));
  now.set(op.result, now[op.right]);
}

void perform(Activation now, op::RefuseDirectEval& op) {
  if (!now[op.value]->is_identical(now.vm.intrinsics.eval_function)) return;
  throw_error(now.vm, ErrorType::EvalError,
              "Direct eval is not supported; (0, eval)(code) runs code in the global scope");
}

}  // namespace demovm
