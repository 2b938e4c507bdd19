// Threaded dispatch: each instruction's code ends by jumping to that of the next. It finds that in
// whichever table is current, so swapping the table stops the VM between any two instructions.
#include "interpreter/loop.h"

#include "interpreter/fast_access.h"
#include "interpreter/fast_calls.h"
#include "interpreter/fast_operators.h"

namespace demovm {
namespace {

/// Runs until an Exit. Labels are private to their function, so without a Vm it returns its tables.
/// They would differ between copies of the function, hence the attributes.
#if __has_cpp_attribute(gnu::noclone)
[[gnu::noclone]]
#endif
[[gnu::noinline]] DispatchTables
dispatch(Vm* vm) {
  // NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define X(name, layout) &&name,
  static const void* const plain[] = {DEMOVM_INSTRUCTIONS(X)};
#undef X
#define X(name, layout) &&guard,
  static const void* const guarded[] = {DEMOVM_INSTRUCTIONS(X)};
#undef X
#define X(name, layout) Opcode::name == Opcode::Exit ? &&name : &&interrupt,
  static const void* const interrupting[] = {DEMOVM_INSTRUCTIONS(X)};
#undef X
  if (!vm) return {plain, guarded, interrupting};

  Machine m{*vm, vm->interpreter(), nullptr, nullptr};
  m.restore();
#define DEMOVM_NEXT()                                                                 \
  if (__builtin_expect(m.interpreter.dispatch_table() != plain, 0)) goto other_table; \
  goto* plain[static_cast<size_t>(opcode_at(m.pc))]
  DEMOVM_NEXT();

#define X(name, layout)                        \
  name:                                        \
  if (Opcode::name == Opcode::Exit) return {}; \
  execute(m, m.fetch<op::name>());             \
  DEMOVM_NEXT();
  DEMOVM_INSTRUCTIONS(X)
#undef X
#undef DEMOVM_NEXT
  // NOLINTEND(bugprone-macro-parentheses)

  // Apart, because a jump that has once gone to `interrupt` is predicted more slowly ever after.
other_table:
  goto* m.interpreter.dispatch_table()[static_cast<size_t>(opcode_at(m.pc))];
interrupt:
  m.frame->pc = m.pc + sizeof(Opcode);
  m.interpreter.handle_interrupt();
  // Not by the current table: however fast requests come, the script moves on.
guard:
  if (m.vm.forbids_side_effects()) check_side_effects({m.vm, *m.frame}, m.pc);
  goto* plain[static_cast<size_t>(opcode_at(m.pc))];
}

}  // namespace

void perform(Activation, op::Exit&) { assert(false && "the loop handles Exit"); }

DispatchTables dispatch_tables() { return dispatch(nullptr); }

void run(Vm& vm) {
  const Value* const result = vm.interpreter().frame()->result;
  for (;;) {
    try {
      dispatch(&vm);
      break;
    } catch (const ScriptException&) {
      unwind(vm);
    }
  }
  if (result->is_hole()) throw ScriptException{};
}

}  // namespace demovm
