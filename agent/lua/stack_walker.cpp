#include "stack_walker.h"

#include <utility>

#include "bytecode.h"
#include "names.h"

namespace porthole::lua {
namespace {

constexpr char truncated[] = "(truncated)";

const void* code_of(const Frame& frame) {
  if (const Proto* proto = frame.proto()) return proto;
  return reinterpret_cast<const void*>(c_function_of(*frame.function));
}

}  // namespace

void StackWalker::walk(StackSink& sink) {
  const std::size_t depth = read_frames();
  remember(depth, sink);
  if (collecting_) sink.frame({sink.function({.name = "(garbage collector)"})});
  std::uint32_t line = 0;
  for (std::size_t i = 0; i < depth; ++i) {
    // Only the innermost script frame's line is read.
    const Proto* proto = line == 0 && i < max_frames ? frames_[i]->proto() : nullptr;
    if (proto != nullptr) line = line_of(*frames_[i], *proto);
    Remembered& frame = remembered_[depth - 1 - i];
    if (!sink.frame({frame.function, line, &frame.cache})) break;
  }
}

void StackWalker::on_freed_proto(const Proto* proto) noexcept {
  if (functions_.erase(proto) == 0) return;
  remembered_depth_ = 0;
  lines_.fill({});
}

std::size_t StackWalker::read_frames() {
  const std::span<Thread* const> active = threads_.active();
  running_ = active.empty() ? nullptr : active.front();
  std::size_t depth = 0;
  for (const Thread* thread : active) {
    for (const Frame* frame = thread->frame; frame != &thread->base_frame; frame = frame->caller) {
      if (depth == max_frames) {
        codes_[depth] = truncated;
        return depth + 1;
      }
      frames_[depth] = frame;
      codes_[depth++] = code_of(*frame);
    }
  }
  return depth;
}

void StackWalker::remember(std::size_t depth, StackSink& sink) {
  const std::size_t comparable = std::min(depth, remembered_depth_);
  std::size_t same = 0;
  while (same < comparable && remembered_[same].code == codes_[depth - 1 - same]) ++same;
  // What lies beyond a shorter stack is still right if it is entered again.
  if (same == depth) return;
  for (remembered_depth_ = same; remembered_depth_ < depth; ++remembered_depth_) {
    const std::size_t i = depth - 1 - remembered_depth_;
    const FunctionId function = i == max_frames ? sink.function({.name = truncated})
                                                : identify(*frames_[i], codes_[i], sink);
    remembered_[remembered_depth_] = {codes_[i], function};
  }
}

FunctionId StackWalker::identify(const Frame& frame, const void* code, StackSink& sink) {
  if (const auto known = functions_.find(code); known != functions_.end()) return known->second;
  const Proto* proto = frame.proto();
  const Sources::Function function =
      proto != nullptr ? sources_.describe(*proto)
                       : Sources::Function{Names(global_).c_function_name(*frame.function)};
  const FunctionId id = sink.function({function.name, function.url, function.definition});
  functions_.emplace(code, id);
  return id;
}

// In a constructor, the stack's top is just above the table's register. It stays there, and the
// stored position stays stale, while the table's parts are allocated.
StackWalker::Position StackWalker::position_of(const Frame& frame) {
  if (&frame != running_->frame) return {frame.next_instruction};
  const Position constructor{frame.next_instruction, running_->top - frame.function - 2};
  if (new_table_) last_constructor_ = constructor;
  return constructor == last_constructor_ ? constructor : Position{frame.next_instruction};
}

std::uint32_t StackWalker::line_of(const Frame& frame, const Proto& proto) {
  const Position position = position_of(frame);
  const auto index =
      reinterpret_cast<std::uintptr_t>(position.next_instruction) / sizeof(Instruction);
  KnownLine& known = lines_[(index + 31 * position.table_register) % lines_.size()];
  if (known.position != position) {
    int pc = current_pc(frame, proto);
    if (position.table_register >= 0) pc = find_constructor(proto, pc, position.table_register);
    known = {position, line_at(proto, pc)};
  }
  return known.line;
}

}  // namespace porthole::lua
