// The stack part of the host: the running coroutine's frames, then those of whatever resumed it.
#pragma once

#include <porthole/stack.h>

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

#include "sources.h"
#include "threads.h"

namespace porthole::lua {

class StackWalker final : public StackHost {
 public:
  StackWalker(const Global& global, Threads& threads, Sources& sources)
      : global_(global), threads_(threads), sources_(sources) {}

  void walk(StackSink& sink) override;

  /// While set, stacks end in a frame for the collector.
  void set_collecting(bool collecting) { collecting_ = collecting; }
  /// Set it while the allocation of a table is reported.
  void set_new_table(bool new_table) { new_table_ = new_table; }
  /// Its address may be used again.
  void on_freed_proto(const Proto* proto) noexcept;

 private:
  /// The cost of a walk grows with depth, so a deeper stack loses its outermost frames.
  static constexpr std::size_t max_frames = 512;

  /// A Lua frame has no spare word for the agent's cache. So the last stack is kept, outermost
  /// first, and a frame keeps its word while it and all its callers run the same functions.
  struct Remembered {
    const void* code = nullptr;
    FunctionId function = FunctionId::None;
    std::uint32_t cache = 0;
  };

  struct Position {
    bool operator==(const Position&) const = default;

    const Instruction* next_instruction = nullptr;
    std::ptrdiff_t table_register = -1;  // If it is in a table constructor.
  };
  struct KnownLine {
    Position position;
    std::uint32_t line = 0;
  };

  std::size_t read_frames();
  void remember(std::size_t depth, StackSink& sink);
  FunctionId identify(const Frame& frame, const void* code, StackSink& sink);
  Position position_of(const Frame& frame);
  std::uint32_t line_of(const Frame& frame, const Proto& proto);

  const Global& global_;
  Threads& threads_;
  Sources& sources_;
  boost::unordered_flat_map<const void*, FunctionId> functions_;

  // The current stack, innermost first.
  const Thread* running_ = nullptr;
  std::array<const Frame*, max_frames + 1> frames_{};
  std::array<const void*, max_frames + 1> codes_{};

  std::array<Remembered, max_frames + 1> remembered_{};
  std::size_t remembered_depth_ = 0;
  std::array<KnownLine, 512> lines_{};
  Position last_constructor_;
  bool new_table_ = false;
  bool collecting_ = false;
};

}  // namespace porthole::lua
