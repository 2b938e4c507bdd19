#include "heap/column.h"

#include <sys/mman.h>

#include <bit>
#include <new>

namespace porthole {
namespace {

constexpr std::size_t step = std::size_t{128} << 10;

void* map(std::size_t bytes) {
  return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

}  // namespace

bool Pages::can_map(std::size_t bytes) {
  void* data = map(bytes);
  return data != MAP_FAILED && munmap(data, bytes) == 0;
}

// No huge pages: under a hypervisor, fresh ones took five times as long to fault in.
void Pages::grow_to(std::size_t bytes) {
  const std::size_t size = (bytes + step - 1) / step * step;
  if (size > mapped_) {
    const std::size_t mapped = std::bit_ceil(size);
    void* data = data_ == nullptr ? map(mapped) : mremap(data_, mapped_, mapped, MREMAP_MAYMOVE);
    if (data == MAP_FAILED) throw std::bad_alloc();
    data_ = data;
    mapped_ = mapped;
  }
  // Only a hint: one call is cheaper than a fault for each page.
  if (size_ != 0) madvise(static_cast<char*>(data_) + size_, size - size_, MADV_POPULATE_WRITE);
  size_ = size;
}

void Pages::release() {
  if (data_ != nullptr) munmap(data_, mapped_);
  data_ = nullptr;
  size_ = mapped_ = 0;
}

}  // namespace porthole
