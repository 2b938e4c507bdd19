// The task list belongs to the VM's thread; only the earliest deadline is shared.
#include "session/timers.h"

#include "agent_thread.h"
#include "session/doorbell.h"

namespace porthole {

Timers::~Timers() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

Timer Timers::after(std::chrono::milliseconds delay, Task task) {
  return add(delay, std::move(task), false);
}

Timer Timers::every(std::chrono::milliseconds period, Task task) {
  return add(period, std::move(task), true);
}

Timer Timers::add(std::chrono::milliseconds delay, Task task, bool repeats) {
  if (!thread_.joinable()) thread_ = start_thread("porthole-timer", [this] { keep_watch(); });
  std::erase_if(tasks_, [](const auto& entry) { return entry.second.task.expired(); });
  auto timer = std::make_shared<Task>(std::move(task));
  const Clock::time_point deadline = Clock::now() + delay;
  tasks_.emplace(deadline, Entry{timer, repeats ? std::optional(delay) : std::nullopt});
  set_alarm(deadline);
  return timer;
}

std::shared_ptr<Timers::Task> Timers::take_due(Clock::time_point now) {
  while (!tasks_.empty()) {
    const auto first = tasks_.begin();
    if (first->first > now && !first->second.task.expired()) {
      set_alarm(first->first);
      break;
    }
    auto entry = tasks_.extract(first);
    auto task = entry.mapped().task.lock();
    if (!task) continue;
    if (const auto period = entry.mapped().period) {
      entry.key() = now + *period;
      tasks_.insert(std::move(entry));
    }
    return task;
  }
  return nullptr;
}

void Timers::set_alarm(Clock::time_point deadline) {
  const std::lock_guard lock(mutex_);
  if (deadline >= alarm_) return;
  alarm_ = deadline;
  changed_.notify_one();
}

void Timers::keep_watch() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (Clock::now() < alarm_) {
      changed_.wait_until(lock, Clock::time_point(alarm_));
      continue;
    }
    alarm_ = Clock::time_point::max();
    doorbell_.ring();
  }
}

}  // namespace porthole
