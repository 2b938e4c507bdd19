// What the compiler makes of a script and of each function in it. None of this is in the heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "syntax/function_kind.h"
#include "syntax/source.h"

namespace demovm {

/// The index of a register in its frame.
using Register = uint16_t;

/// Every frame starts with these. Then come parameters, then variables and temporaries.
namespace fixed_register {
inline constexpr Register callee = 0;
inline constexpr Register context = 1;
inline constexpr Register new_target = 2;
inline constexpr Register receiver = 3;
inline constexpr Register count = 4;
}  // namespace fixed_register

/// A byte offset into a function's instructions.
using CodeOffset = uint32_t;

/// An index into CompiledScript::strings.
using StringIndex = uint32_t;
inline constexpr StringIndex no_string = UINT32_MAX;

/// In a list of context slots, for what has none.
inline constexpr uint32_t no_slot = UINT32_MAX;

struct CodeRange {
  CodeOffset start = 0;
  CodeOffset end = 0;

  bool contains(CodeOffset offset) const { return offset >= start && offset < end; }
};

/// How to make a heap value that instructions refer to. It is made when first used.
struct ConstantRecipe {
  enum class Kind : uint8_t {
    String,          // strings[index]
    Function,        // The Code of functions[index].
    Names,           // An array of the strings in lists[index].
    Shape,           // That of an object whose keys are the strings in lists[index].
    TemplateObject,  // From lists[index]: the cooked strings, then the raw ones.
    ParameterSlots,  // An array of the context slots in lists[index].
  };
  Kind kind;
  uint32_t index;
};

struct ExceptionHandler {
  CodeRange covers;
  CodeOffset target;
  Register exception;
};

/// A register that holds a variable while the variable is in scope.
struct NamedRegister {
  CodeRange scope;
  StringIndex name;
  Register index;
};

/// Which temporaries will be read again, from each instruction on. See compiler/liveness.h.
struct Liveness {
  std::vector<CodeOffset> starts;
  std::vector<uint64_t> masks;
};

struct CompiledScript;

struct Bytecode {
  /// The instructions from `offset` on, up to the next entry, came from `position`.
  struct Position {
    CodeOffset offset;
    SourcePosition position;
  };
  /// The text that an error names if the instruction at `offset` fails: "a.b is not a function".
  struct Subject {
    CodeOffset offset;
    SourceRange text;
  };

  /// For profiles and stack traces: `name`, or else one such as "Point.move". UTF-16.
  const std::u16string& display_name() const;
  /// Where the function is said to be defined: at its parameters, as V8 has it.
  LineAndColumn location() const;
  SourcePosition position_at(CodeOffset offset) const;
  /// Counts from 1. Takes constant time, after the first call.
  uint32_t line_at(CodeOffset offset) const {
    if (lines.empty()) [[unlikely]]
      build_line_table();
    return lines[offset / 2];
  }
  /// Empty if the instruction has none.
  SourceRange subject_at(CodeOffset start) const;
  const ExceptionHandler* find_handler(CodeOffset offset) const;
  size_t byte_size() const;

  std::vector<std::byte> instructions;
  uint32_t call_count = 0;
  /// For a profiler's use.
  uint32_t profiler_id = 0;

  Register register_count = 0;
  Register parameter_count = 0;
  /// The first register whose liveness is worked out.
  Register first_tracked = 0;
  FunctionKind kind = FunctionKind::Normal;
  bool is_strict = false;
  bool is_async = false;
  bool is_generator = false;
  /// Sloppy code that uses `this` must be given an object.
  bool coerces_receiver = false;
  /// All its arguments are kept, after its registers, for `arguments` or a rest parameter.
  bool keeps_arguments = false;

  const CompiledScript* script = nullptr;
  StringIndex name = no_string;
  StringIndex inferred_name = no_string;
  uint32_t length = 0;
  /// How many properties it gives `this`, as far as its text shows.
  uint32_t expected_properties = 0;
  SourceRange range;
  SourcePosition position = 0;

  std::vector<ConstantRecipe> constants;
  /// Innermost first.
  std::vector<ExceptionHandler> handlers;
  std::vector<NamedRegister> named_registers;
  std::vector<Position> positions;
  std::vector<Subject> subjects;

  // Worked out on demand.
  void build_line_table() const;
  mutable std::vector<uint32_t> lines;
  mutable Liveness liveness;
};

struct GlobalDeclaration {
  enum class Kind : uint8_t { Var, BlockFunction, Function, Let, Const };
  Kind kind;
  StringIndex name;
};

struct CompiledScript {
  explicit CompiledScript(std::u16string text) : source(std::move(text)) {}
  CompiledScript(const CompiledScript&) = delete;

  size_t byte_size() const;

  Source source;
  /// Counts from 1. It is 0 for a script that did not compile.
  uint32_t id = 0;
  std::string url;
  /// Every function, outer before inner. The first is the top level.
  std::deque<Bytecode> functions;
  std::vector<std::u16string> strings;
  std::vector<std::vector<uint32_t>> lists;
  std::vector<GlobalDeclaration> globals;
  /// Those of `eval` can be deleted.
  bool globals_are_deletable = false;
  /// Those typed into a console may replace earlier ones.
  bool may_redeclare = false;
};

}  // namespace demovm
