// The stack part of the host: the running coroutine's frames, then those of whatever resumed it.
#pragma once

#include <porthole/stack.h>

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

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
  /// Leaves out the threads that were entered outside this C stack frame, so that what a client
  /// has the VM do is not charged to the code that it interrupted. Returns the previous one.
  const void* set_outermost(const void* frame) { return std::exchange(outermost_, frame); }
  /// Call it for each new table, with what reports its allocation.
  void with_new_table(const void* block, const auto& report) {
    newest_table_ = block;
    constructor_ = {};
    making_table_ = true;
    report();
    making_table_ = false;
  }
  /// Its address may be used again.
  void on_freed_proto(const Proto* proto) noexcept;

 private:
  /// A deep stack loses its outermost frames. To move the cut costs a whole walk, so it stays where
  /// it is while it leaves a number between these two.
  static constexpr std::size_t min_frames = 256;
  static constexpr std::size_t max_frames = 512;

  /// A Lua frame has no spare word for the agent's cache. So the last stack is kept, outermost
  /// first, and a frame keeps its word while it and all its callers run the same functions.
  struct Remembered {
    const Frame* frame = nullptr;  // Valid during a walk.
    const void* code = nullptr;
    FunctionId function = FunctionId::None;
    std::uint32_t cache = 0;
  };

  struct Constructor {
    bool operator==(const Constructor&) const = default;

    const Slot* target = nullptr;
    const Instruction* stored_position = nullptr;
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

  void read_stack(std::span<Thread* const> threads, StackSink& sink);
  bool read_threads(std::span<Thread* const> threads, StackSink& sink);
  bool read_from_cut(std::span<Thread* const> threads, StackSink& sink);
  const Frame* keep_unchanged_frames(const Thread& thread);
  bool read_frames(const Thread& thread, const Frame& after, StackSink& sink);
  void cut_anew(std::span<Thread* const> threads, StackSink& sink);
  FunctionId identify(const Frame& frame, const void* code, StackSink& sink);
  Constructor find_running_constructor(const Thread& thread) const;
  std::uint32_t line_of(const Frame& frame, const Proto& proto);

  const Global& global_;
  Threads& threads_;
  Sources& sources_;
  boost::unordered_flat_map<const void*, FunctionId> functions_;

  std::array<Remembered, max_frames + 1> stack_{};
  std::size_t depth_ = 0;
  std::size_t last_depth_ = 0;
  const Thread* cut_thread_ = nullptr;  // In which the last stack was cut. It may have been freed.
  std::size_t remembered_ = 0;  // What lies beyond `depth_` is still right if it is entered again.
  std::array<KnownLine, 512> lines_{};
  const void* newest_table_ = nullptr;
  bool making_table_ = false;
  Constructor constructor_;  // That the last walk was in, if any.
  const void* outermost_ = nullptr;
  bool collecting_ = false;
};

}  // namespace porthole::lua
