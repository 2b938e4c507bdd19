#include "threads.h"

#include <algorithm>
#include <utility>

namespace porthole::lua {
namespace {

/// To look at so many threads costs less than a hook at each resume.
constexpr std::size_t threads_kept_awake = 8;
/// More than the innermost, since a finalizer or a hook returns without calling a hook.
constexpr std::size_t frames_trapped = 64;

/// The return hook charges time in a C function to that function. A program's own count must not
/// be disturbed, so the next line then stands in for the next instruction.
int armed_mask(int program_mask) {
  const bool counts = (program_mask & LUA_MASKCOUNT) != 0;
  return program_mask | LUA_MASKRET | (counts ? LUA_MASKLINE : LUA_MASKCOUNT);
}

int mask_of(int event) { return event == LUA_HOOKTAILCALL ? LUA_MASKCALL : 1 << event; }

/// Like lua_sethook, but it keeps the countdown, and its cost does not grow with the stack's depth.
/// The outer frames need no trap, since a return calls the hook before they run again.
void set_hook(Thread& thread, lua_Hook hook, int mask, std::size_t frames) {
  thread.hook = hook;
  thread.hook_mask = mask;
  for (Frame* frame = thread.frame; frame != nullptr && frames-- > 0; frame = frame->caller) {
    if (frame->is_lua()) frame->trap = 1;
  }
}

}  // namespace

/// Keeps the signal handler out of the tables, and does its work afterwards.
class Threads::Exclusive {
 public:
  explicit Exclusive(Threads& threads) : threads_(threads) { set_busy(true); }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;

  ~Exclusive() {
    set_busy(false);
    if (!threads_.arm_when_done_.load(std::memory_order_relaxed)) return;
    threads_.arm_when_done_ = false;
    threads_.arm();
  }

 private:
  void set_busy(bool busy) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    threads_.busy_.store(busy, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  Threads& threads_;
};

Threads::Threads(Global& global, lua_Hook hook) : hook_(hook) {
  global.for_each_object([&](Object& object) {
    if (object.tag == Tag::Thread) add(static_cast<Thread&>(object));
  });
  newest_ = nullptr;
}

Threads::~Threads() {
  for (auto& [thread, record] : records_) disarm(*thread, record);
}

void Threads::add(Thread& thread) {
  const Exclusive exclusive(*this);
  // Room for all, so that nothing else here can fail.
  if (awake_.capacity() <= records_.size()) {
    active_.reserve(2 * records_.size() + 1);
    awake_.reserve(2 * records_.size() + 1);
  }
  wake(thread, records_[&thread]);
  newest_ = &thread;
  newest_may_inherit_ = true;
}

void Threads::remove(Thread* thread) noexcept {
  const Exclusive exclusive(*this);
  const auto entry = records_.find(thread);
  if (entry == records_.end()) return;
  if (entry->second.awake_index != asleep) drop_from_awake(entry->second);
  records_.erase(entry);
  if (newest_ == thread) newest_ = nullptr;
}

void Threads::arm(Reach reach) noexcept {
  if (busy_) {
    arm_when_done_ = true;
    return;
  }
  const Exclusive exclusive(*this);
  if (reach == Reach::Awake) {
    for (Thread* thread : awake_) arm(*thread, records_.find(thread)->second);
    return;
  }
  for (auto& [thread, record] : records_) arm(*thread, record);
}

Threads::Event Threads::on_hook(Thread& thread, int event) noexcept {
  const Exclusive exclusive(*this);
  Record& record = records_.find(&thread)->second;
  wake(thread, record);
  put_suspended_to_sleep();
  const bool wanted = (record.program_mask & mask_of(event)) != 0;
  // After a count, Lua goes on to the line hook by the mask that it read before. That event is
  // ours, and must not reach the program.
  const bool disarmed = !(wanted && event == LUA_HOOKCOUNT);
  if (disarmed) {
    disarm(thread, record);
    pass_on_inheritance(record);
  }
  return {wanted ? record.program_hook : nullptr, disarmed};
}

void Threads::disarm(Thread& thread) noexcept {
  const Exclusive exclusive(*this);
  const auto entry = records_.find(&thread);
  if (entry == records_.end()) return;
  wake(thread, entry->second);
  disarm(thread, entry->second);
}

std::span<Thread* const> Threads::find_active() noexcept {
  if (awake_.size() > threads_kept_awake) {
    const Exclusive exclusive(*this);
    put_suspended_to_sleep();
  }
  active_.clear();
  for (Thread* thread : awake_) {
    if (thread->is_active()) active_.push_back(thread);
  }
  if (active_.size() > 1) std::ranges::sort(active_, std::greater(), &Thread::depth);
  return active_;
}

// An armed thread is armed again, since the interpreter can miss a hook that a signal sets.
void Threads::arm(Thread& thread, Record& record) noexcept {
  ++epoch_;
  if (thread.hook != hook_) {
    if (&thread == newest_ && thread.stack != nullptr) newest_may_inherit_ = false;
    record.program_hook = thread.hook;
    record.program_mask = thread.hook != nullptr ? thread.hook_mask : 0;
    record.program_period = thread.hook_period;
  }
  if ((record.program_mask & LUA_MASKCOUNT) == 0) thread.hook_period = thread.hook_countdown = 1;
  set_hook(thread, hook_, armed_mask(record.program_mask), frames_trapped);
}

void Threads::disarm(Thread& thread, const Record& record) noexcept {
  if (thread.hook != hook_) return;
  thread.hook_period = record.program_period;
  set_hook(thread, record.program_hook, record.program_mask, 0);
}

// A new thread copies its parent's hook. If that was ours, the program's is due to it instead.
void Threads::pass_on_inheritance(const Record& parent) noexcept {
  if (!std::exchange(newest_may_inherit_, false) || newest_ == nullptr) return;
  if (newest_->hook != hook_ || parent.program_hook == nullptr) return;
  lua_sethook(newest_->state(), parent.program_hook, parent.program_mask, parent.program_period);
}

void Threads::wake(Thread& thread, Record& record) noexcept {
  if (record.awake_index != asleep) return;
  record.awake_index = awake_.size();
  awake_.push_back(&thread);
}

void Threads::drop_from_awake(Record& record) noexcept {
  Thread* last = awake_.back();
  awake_[record.awake_index] = last;
  records_.find(last)->second.awake_index = record.awake_index;
  awake_.pop_back();
  record.awake_index = asleep;
}

void Threads::put_suspended_to_sleep() noexcept {
  if (awake_.size() <= threads_kept_awake) return;
  for (std::size_t i = awake_.size(); i-- > 0;) {
    Thread& thread = *awake_[i];
    // A host program often sets the main thread's hook from C, which would lose it.
    if (&thread == newest_ || thread.is_active() || &thread == thread.global->main_thread) {
      continue;
    }
    Record& record = records_.find(&thread)->second;
    arm(thread, record);
    drop_from_awake(record);
  }
}

}  // namespace porthole::lua
