// Compiles a tiny language to x86-64. A function has one integer argument and is written in reverse
// Polish notation: ": twice  n 0 < if 0 return then  n 2 * return".
#pragma once

#include <porthole/code.h>

#include <istream>
#include <string>
#include <vector>

namespace jit {

struct Word {
  std::string text;
  std::uint32_t line;
};

struct Function {
  std::string name;
  std::uint32_t line = 0;  // 0 for the stub.
  std::vector<Word> body;
};

/// Every call goes through a table of these, so code holds no addresses and can be copied anywhere.
struct Slot {
  const void* entry;
  std::int64_t calls_until_hot;
};
using Entry = std::int64_t (*)(std::int64_t n, Slot* slots);

/// The table has a slot for each function, and then one for the native function that unoptimised
/// code calls when it is hot: void (std::size_t function, Slot* slots).
using Program = std::vector<Function>;

struct Code {
  porthole::CodeTier tier{};
  std::vector<std::uint8_t> bytes;
  std::vector<porthole::NoFrameRange> no_frame;
  std::vector<porthole::CodeLine> lines;
};

/// The first function of the result is "hash", a frameless stub that every program has.
Program parse(std::istream& source);

/// Unoptimised code keeps every value on the stack and counts its calls. Optimised does neither.
Code compile(const Program& program, std::size_t function, porthole::CodeTier tier);

}  // namespace jit
