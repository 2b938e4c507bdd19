// Forks a test that has threads. Catch cannot report from the child, so its exit status does.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <thread>

#include "temporary_folder.h"

namespace porthole::test {

inline bool other_threads_sleep() {
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (task.path().filename() == std::to_string(gettid())) continue;
    if (read_file(task.path() / "stat").find(") S ") == std::string::npos) return false;
  }
  return true;
}

/// AddressSanitizer's allocator, unlike glibc's, stays locked in the child if a thread was in it.
/// So the test must have no thread that wakes to allocate. A child that hangs is ended.
inline pid_t fork_when_quiet() {
  while (!other_threads_sleep()) std::this_thread::yield();
  const pid_t child = fork();
  if (child == 0) alarm(60);
  return child;
}

inline bool succeeds(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

inline bool holds_in_child(const std::function<bool()>& check) {
  const pid_t child = fork_when_quiet();
  if (child == 0) _exit(check() ? 0 : 1);
  return succeeds(child);
}

}  // namespace porthole::test
