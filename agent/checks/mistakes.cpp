#include "checks/mistakes.h"

#include <sstream>

namespace porthole {

void Mistakes::report(std::string_view name, const std::function<std::string()>& explain) noexcept {
  constexpr std::size_t shown = 5;
  logging_failure(log_, [&] {
    const std::scoped_lock lock(mutex_);
    const std::size_t count = ++counts_[name];
    if (count > shown + 1) return;
    const std::string details = count <= shown ? explain() : "there are more, which are not shown";
    log_("host check: " + std::string(name) + ": " + details);
  });
}

bool Mistakes::on_vm_thread(const char* call) noexcept {
  if (std::this_thread::get_id() == vm_thread_) return true;
  report("wrong-thread", [&] { return std::string(call) + " was called off the VM's thread"; });
  return false;
}

bool Mistakes::is_well_formed(Address address, const char* call) noexcept {
  if (address != Address::Null && static_cast<std::uintptr_t>(address) % 8 == 0) return true;
  report("bad-address", [&] {
    return std::string(call) + " was given " + to_text(address) + ", not a positive multiple of 8";
  });
  return false;
}

std::string to_text(Address address) {
  std::ostringstream text;
  text << "0x" << std::hex << static_cast<std::uintptr_t>(address);
  return text.str();
}

}  // namespace porthole
