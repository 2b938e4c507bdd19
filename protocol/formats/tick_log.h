// The model of a tick log: the rows of V8's --prof format that a report needs, and four of our
// own, which V8's tools skip. Text and stacks are views, so a row costs no allocation.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "formats/call_frame.h"

namespace porthole::formats::tick_log {

using Pc = std::uint64_t;

enum class Tier : std::uint8_t { None, Interpreted, Baseline, MidTier, Optimized };
inline constexpr std::array<std::string_view, 5> tier_marks = {"", "~", "^", "+", "*"};

/// V8's numbers. A log may hold others.
enum class State : std::uint8_t {
  Js,
  Gc,
  Parser,
  BytecodeCompiler,
  Compiler,
  Other,
  External,
  AtomicsWait,
  Idle,
  Logging,
  IdleExternal,
};

/// The type of invented code that stands for the VM's own work, such as "(garbage collector)".
inline constexpr std::string_view vm_code_type = "VM";

/// `node --prof-process` warns unless this is its own V8's.
struct Version {
  static constexpr std::string_view row_name = "v8-version";
  std::uint64_t major = 0;
  std::uint64_t minor = 0;
  std::uint64_t build = 0;
};

struct SharedLibrary {
  static constexpr std::string_view row_name = "shared-library";
  std::string_view path;
  Pc start = 0;  // Where the file's first byte would be, given where its code is mapped.
  Pc end = 0;
};

struct CodeCreation {
  static constexpr std::string_view row_name = "code-creation";
  std::string_view type;  // A plain word, such as "JS".
  std::int64_t time_us = 0;
  Pc start = 0;
  std::uint64_t size = 0;
  std::string_view name;
  Pc function = 0;  // Shared by all versions of a function; 0 for other code, such as a stub.
  Tier tier = Tier::None;
};

struct CodeMove {
  static constexpr std::string_view row_name = "code-move";
  Pc from = 0;
  Pc to = 0;
};

struct CodeDeletion {
  static constexpr std::string_view row_name = "code-delete";
  Pc start = 0;
};

struct FunctionMove {
  static constexpr std::string_view row_name = "sfi-move";
  Pc from = 0;
  Pc to = 0;
};

struct Tick {
  static constexpr std::string_view row_name = "tick";
  std::int64_t time_us = 0;
  State state = State::Js;
  std::span<const Pc> stack;  // Innermost first, and never empty.
  Pc top_of_stack = 0;        // V8's guess at the return address of code that has no frame.
};

/// A sample whose stack could not be read exactly.
struct DroppedTick {
  static constexpr std::string_view row_name = "tick-dropped";
  std::int64_t time_us = 0;
};

/// The Producer rows between these two are one census of the heap.
struct ProducersBegin {
  static constexpr std::string_view row_name = "producers-begin";
  std::int64_t time_us = 0;
};
struct ProducersEnd {
  static constexpr std::string_view row_name = "producers-end";
};

/// A call path, and the size of the objects that it made and that are still alive.
struct Producer {
  static constexpr std::string_view row_name = "producer";
  std::uint64_t bytes = 0;
  std::span<const Pc> stack;  // Innermost first, and never empty.
};

/// The commonest comes first, because the reader tries them in order.
using Row = std::variant<Tick, CodeCreation, CodeMove, CodeDeletion, FunctionMove, SharedLibrary,
                         Version, DroppedTick, ProducersBegin, Producer, ProducersEnd>;

/// Appends one line.
void append(std::string& out, const Row& row);

/// A function's name in a log: "name url:line:column", or "name" if it has no source.
std::string join_name(const CallFrame& function);
CallFrame split_name(std::string_view name);

}  // namespace porthole::formats::tick_log
