// Tells a host's author what the checks have found.
#pragma once

#include <porthole/types.h>

#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "session/failure.h"

namespace porthole {

/// Any thread may use it.
class Mistakes {
 public:
  explicit Mistakes(Log log) : log_(std::move(log)) {}

  /// `explain` returns the details. It is called only for the first few mistakes of each name,
  /// since one fault in a host tends to show in every object.
  void report(std::string_view name, const std::function<std::string()>& explain) noexcept;

  // Each of these reports a mistake if it returns false.
  bool on_vm_thread(const char* call) noexcept;
  bool is_well_formed(Address address, const char* call) noexcept;

  const Log& log() const { return log_; }

 private:
  Log log_;
  const std::thread::id vm_thread_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::map<std::string_view, std::size_t> counts_;
};

std::string to_text(Address address);

/// Whether an object of `size` bytes at `first` reaches `later`.
inline bool reaches(Address first, std::size_t size, Address later) {
  // No memory lies this high, so it is only a key, as for a native object.
  if (first >= Address{std::uintptr_t{1} << 60}) return false;
  return static_cast<std::uintptr_t>(later) - static_cast<std::uintptr_t>(first) < size;
}

}  // namespace porthole
