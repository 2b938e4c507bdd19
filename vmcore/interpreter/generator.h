// A call that can be suspended: of a generator function, or of an async function.
#pragma once

#include "interpreter/code.h"
#include "runtime/function.h"

namespace demovm {

struct Generator : Object {
  static constexpr KindRange kinds{CellKind::Generator};

  enum class State : uint8_t { Unstarted, Suspended, Running, Finished };

  Field<Function> function;
  /// The frame's registers while it is suspended. One that will not be read again is a hole.
  Field<ValueArray> registers;
  CodeOffset resume_offset = 0;
  /// Where it wants the value that resumes it, and the ResumeMode.
  Register result_register = 0;
  Register mode_register = 0;
  State state = State::Unstarted;
  /// What it last yielded is already a result object, from the iterator of a `yield*`.
  bool is_delegating = false;

  bool is_async() const { return function->code->bytecode->is_async; }
  /// What each of `registers` holds: a variable's name, "this", "context" and so on, or nothing
  /// for a temporary. Does not allocate in the heap.
  std::vector<std::u16string_view> register_names() const;

  void visit(auto& v) {
    v.field("function", function);
    v.field("registers", registers);
  }
};

void install_generators(Vm& vm);

}  // namespace demovm
