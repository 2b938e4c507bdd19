// Knows a state's threads, borrows their hooks to get control, and finds the ones that are active.
#pragma once

#include <atomic>
#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <vector>

#include "layout.h"

namespace porthole::lua {

/// Hooks belong to threads, and Lua does not say which thread is running. To get control, then,
/// every thread is *armed*: given our hook for one event, on top of any hook of the program's.
///
/// A suspended thread stays armed, so it reports when it is resumed. Until then it needs no
/// looking at, and the cost of an interrupt or a stack is independent of the number of coroutines.
class Threads {
 public:
  enum class Reach : std::uint8_t {
    Awake,
    All,  // Also recovers a suspended thread whose hook was replaced from C.
  };

  Threads(Global& global, lua_Hook hook);
  ~Threads();

  void add(Thread& thread);
  /// Ignores an address that is not a thread's.
  void remove(Thread* thread) noexcept;

  /// It may be called from a signal handler on the VM's thread.
  void arm(Reach reach = Reach::Awake) noexcept;

  struct Event {
    lua_Hook program_hook = nullptr;  // Set if the program wants this event too.
    bool disarmed = false;
  };
  /// Call it first in the hook.
  Event on_hook(Thread& thread, int event) noexcept;

  /// Gives the thread the program's own hook back, until it is next armed.
  void disarm(Thread& thread) noexcept;
  /// It changes whenever a thread is armed.
  std::uint32_t epoch() const { return epoch_; }

  /// The running thread, then the one that resumed it, and so on. Valid until the next call.
  std::span<Thread* const> active() noexcept {
    return awake_.size() == 1 && awake_[0]->is_active() ? std::span<Thread* const>(awake_)
                                                        : find_active();
  }

 private:
  static constexpr std::uint32_t asleep = ~0U;

  struct Record {
    lua_Hook program_hook = nullptr;
    int program_mask = 0;
    int program_period = 0;
    std::uint32_t awake_index = asleep;
  };

  class Exclusive;

  std::span<Thread* const> find_active() noexcept;
  void arm(Thread& thread, Record& record) noexcept;
  void disarm(Thread& thread, const Record& record) noexcept;
  void pass_on_inheritance(const Record& parent) noexcept;
  void wake(Thread& thread, Record& record) noexcept;
  void drop_from_awake(Record& record) noexcept;
  void put_suspended_to_sleep() noexcept;

  lua_Hook hook_;
  boost::unordered_flat_map<Thread*, Record> records_;
  std::vector<Thread*> awake_;
  std::vector<Thread*> active_;
  Thread* newest_ = nullptr;  // Lua may still be about to overwrite its hook.
  bool newest_may_inherit_ = false;
  std::atomic<std::uint32_t> epoch_ = 0;
  std::atomic<bool> busy_ = false;
  std::atomic<bool> arm_when_done_ = false;
};

}  // namespace porthole::lua
