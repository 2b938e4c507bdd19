#include "heap/reservation.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <system_error>

namespace demovm {

Reservation::Reservation(size_t size) : size_(size) {
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            "cannot reserve " + std::to_string(size >> 20) + " MB of addresses");
  }
  begin_ = static_cast<char*>(memory);
}

Reservation::~Reservation() { munmap(begin_, size_); }

void Reservation::release(char* from, char* to) {
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  const uintptr_t first = (reinterpret_cast<uintptr_t>(from) + page - 1) / page * page;
  const uintptr_t last = reinterpret_cast<uintptr_t>(to) / page * page;
  if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_DONTNEED);
}

}  // namespace demovm
