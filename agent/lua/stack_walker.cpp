#include "stack_walker.h"

#include <ranges>

#include "bytecode.h"
#include "names.h"

namespace porthole::lua {
namespace {

constexpr char truncated[] = "(truncated)";

const void* code_of(const Frame& frame) {
  if (frame.function->tag() == Tag::LuaClosure) [[likely]]
    return frame.proto();
  return reinterpret_cast<const void*>(c_function_of(*frame.function));
}

}  // namespace

void StackWalker::walk(StackSink& sink) {
  std::span<Thread* const> threads = threads_.active();
  if (outermost_ != nullptr) [[unlikely]] {
    const auto is_inside = [&](const Thread* thread) {
      return thread->depth() > depth_of(outermost_);
    };
    threads = threads.first(std::ranges::count_if(threads, is_inside));
  }
  const Constructor last = constructor_;
  constructor_ = threads.empty() ? Constructor{} : find_running_constructor(*threads[0]);
  if (constructor_.target == nullptr || constructor_ != last) read_stack(threads, sink);
  if (collecting_) sink.frame({sink.function({.name = "(garbage collector)"})});
  std::uint32_t line = 0;
  for (Remembered& entry : std::views::reverse(std::span(stack_.data(), depth_))) {
    // Only the innermost script frame's line is read.
    const Proto* proto = line == 0 && entry.frame != nullptr ? entry.frame->proto() : nullptr;
    if (proto != nullptr) line = line_of(*entry.frame, *proto);
    if (!sink.frame({entry.function, line, &entry.cache})) break;
  }
}

void StackWalker::on_freed_proto(const Proto* proto) noexcept {
  if (functions_.erase(proto) == 0) return;
  remembered_ = 0;
  constructor_ = {};
  lines_.fill({});
}

void StackWalker::read_stack(std::span<Thread* const> threads, StackSink& sink) {
  last_depth_ = std::exchange(depth_, 0);
  const bool fits =
      cut_thread_ == nullptr ? read_threads(threads, sink) : read_from_cut(threads, sink);
  if (!fits) cut_anew(threads, sink);
}

/// Adds all the frames of these threads. Returns false if there is no room for them.
inline bool StackWalker::read_threads(std::span<Thread* const> threads, StackSink& sink) {
  for (const Thread* thread : std::views::reverse(threads)) {
    const bool starts_as_before =
        depth_ < last_depth_ && stack_[depth_].frame == thread->base_frame.callee;
    const Frame* kept = starts_as_before ? keep_unchanged_frames(*thread) : nullptr;
    if (!read_frames(*thread, kept != nullptr ? *kept : thread->base_frame, sink)) return false;
  }
  return true;
}

/// Leaves out what the last walk left out. Returns false if that gives too few frames or too many.
bool StackWalker::read_from_cut(std::span<Thread* const> threads, StackSink& sink) {
  const auto cut = std::ranges::find(threads, cut_thread_);
  if (cut == threads.end()) return false;
  depth_ = 1;
  const Frame* kept = keep_unchanged_frames(**cut);
  return kept != nullptr && read_frames(**cut, *kept, sink) &&
         read_threads({threads.begin(), cut}, sink) && depth_ > min_frames;
}

/// A call that the last walk saw still has the callers that it had then, within its thread. This
/// keeps their entries, and returns the innermost of them, or null if there is no such call.
inline const Frame* StackWalker::keep_unchanged_frames(const Thread& thread) {
  const Frame* seen = thread.frame;
  for (std::size_t room = max_frames; !seen->is_marked(); seen = seen->caller) {
    if (seen->caller == nullptr || --room == 0) return nullptr;
  }
  for (std::size_t index = std::min(last_depth_, remembered_); index-- > depth_;) {
    if (stack_[index].frame != seen) continue;
    depth_ = index;
    return seen->caller;
  }
  return nullptr;
}

/// Adds the thread's frames that follow `after`. Returns false if there is no room for them.
inline bool StackWalker::read_frames(const Thread& thread, const Frame& after, StackSink& sink) {
  const Frame* const innermost = thread.frame;
  Remembered* entry = stack_.data() + depth_;
  const Frame* frame = &after;
  for (const Remembered* end = stack_.data() + remembered_; frame != innermost && entry != end;) {
    // Mostly the link only confirms the remembered frame, so no load waits for the one before.
    if (entry->frame != frame->callee) [[unlikely]] {
      entry->frame = frame->callee;
      continue;
    }
    const Frame* next = *static_cast<const Frame* volatile*>(&entry->frame);
    if (code_of(*next) != entry->code) break;
    next->mark();
    frame = next;
    ++entry;
  }
  depth_ = entry - stack_.data();
  while (frame != innermost) {
    if (depth_ == stack_.size()) return false;
    frame = frame->callee;
    frame->mark();
    const void* code = code_of(*frame);
    stack_[depth_] = {frame, code, identify(*frame, code, sink)};
    remembered_ = ++depth_;
  }
  return true;
}

void StackWalker::cut_anew(std::span<Thread* const> threads, StackSink& sink) {
  last_depth_ = 0;
  std::size_t room = (min_frames + max_frames) / 2;
  for (std::size_t cut = 0; cut < threads.size(); ++cut) {
    const Frame* left_out = threads[cut]->frame;
    for (; left_out->caller != nullptr && room > 0; --room) left_out = left_out->caller;
    if (left_out->caller == nullptr) continue;

    if (remembered_ == 0 || stack_[0].code != truncated) {
      stack_[0] = {nullptr, truncated, sink.function({.name = truncated})};
      remembered_ = 1;
    }
    cut_thread_ = threads[cut];
    depth_ = 1;
    read_frames(*cut_thread_, *left_out, sink);
    read_threads(threads.first(cut), sink);
    return;
  }
  cut_thread_ = nullptr;
  depth_ = 0;
  read_threads(threads, sink);
}

FunctionId StackWalker::identify(const Frame& frame, const void* code, StackSink& sink) {
  if (const auto known = functions_.find(code); known != functions_.end()) return known->second;
  const Proto* proto = frame.proto();
  const Sources::Function function =
      proto != nullptr
          ? sources_.describe(*proto)
          : Sources::Function{
                Names(global_, Names::Of::CFunctions).c_function_name(*frame.function)};
  const FunctionId id = sink.function({function.name, function.url, function.definition});
  functions_.emplace(code, id);
  return id;
}

// A constructor allocates a table and then its parts, with nothing in between. All the while the
// table is the top of the stack, which is otherwise the top of the frame.
inline StackWalker::Constructor StackWalker::find_running_constructor(const Thread& thread) const {
  const Slot* target = thread.top - 1;
  const bool filling = target->table() == newest_table_ && newest_table_ != nullptr &&
                       thread.top < thread.frame->top;
  if (thread.frame->proto() == nullptr || !(making_table_ || filling)) return {};
  return {target, thread.frame->next_instruction};
}

std::uint32_t StackWalker::line_of(const Frame& frame, const Proto& proto) {
  const bool in_constructor = constructor_.target != nullptr;
  const Position position{frame.next_instruction,
                          in_constructor ? constructor_.target - frame.function - 1 : -1};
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
