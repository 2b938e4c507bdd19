#include "heap/column.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <new>

namespace porthole {
namespace {

constexpr std::size_t smallest = std::size_t{64} << 10;

}  // namespace

// No huge pages: under a hypervisor, fresh ones took five times as long to fault in.
void Pages::grow_to(std::size_t bytes) {
  const std::size_t size = std::bit_ceil(std::max(bytes, smallest));
  void* data = data_ == nullptr
                   ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                   : mremap(data_, size_, size, MREMAP_MAYMOVE);
  if (data == MAP_FAILED) throw std::bad_alloc();
  data_ = data;
  size_ = size;
}

void Pages::release() {
  if (data_ != nullptr) munmap(data_, size_);
  data_ = nullptr;
  size_ = 0;
}

}  // namespace porthole
