// Guards the stores that instructions make without going through the runtime, which guards its own.
#include "interpreter/activation.h"

namespace demovm {
namespace {

void check_store(Vm& vm, Value target) {
  if (const auto* array = target.try_as<TypedArray>()) vm.check_write(array->buffer);
  if (target.is_object()) vm.check_write(target.as_cell());
}

}  // namespace

void check_side_effects(Activation now, std::byte* pc) {
  switch (opcode_at(pc)) {
    case Opcode::SetNamed:
    case Opcode::DefineNamed:
      return check_store(now.vm, now[operands_at<format::SetNamed>(pc).object]);
    case Opcode::SetKeyed:
    case Opcode::SetPrivate:
    case Opcode::DefinePrivate:
      return check_store(now.vm, now[operands_at<format::SetKeyed>(pc).object]);
    case Opcode::SetSlot:
    case Opcode::InitSlot: {
      const auto& op = operands_at<format::SetSlot>(pc);
      return now.vm.check_write(context_at(now[op.context], op.depth));
    }
    case Opcode::DeclareGlobals:
    case Opcode::SetGlobal:
    case Opcode::InitGlobal:
    case Opcode::HoistGlobal:
    // The rest of the function would run after the ban is lifted.
    case Opcode::Await: throw Termination{Termination::Reason::SideEffect};
    default: return;
  }
}

}  // namespace demovm
