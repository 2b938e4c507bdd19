// Stands in for operator new, and through the linker's --wrap for the agent's other sources.
#include "agent/starved/famine.h"

#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <new>
#include <utility>

namespace porthole::test {
namespace {

std::atomic<bool> is_on = false;
std::atomic<bool> lasts = false;
std::atomic<std::ptrdiff_t> successes_left = 0;
thread_local bool is_thread_exempt = false;

bool must_fail() {
  if (!is_on || is_thread_exempt) return false;
  const std::ptrdiff_t left = successes_left--;
  return left == 0 || (left < 0 && lasts);
}

}  // namespace

Famine::Famine(std::size_t successes_first, Length length) {
  successes_left = static_cast<std::ptrdiff_t>(successes_first);
  lasts = length == Length::UntilOver;
  is_on = true;
}

void Famine::end() { is_on = false; }
bool Famine::has_struck() const { return successes_left < 0; }

Famine::Exemption::Exemption(bool is_exempt)
    : was_exempt_(std::exchange(is_thread_exempt, is_exempt)) {}
Famine::Exemption::~Exemption() { is_thread_exempt = was_exempt_; }

}  // namespace porthole::test

using porthole::test::must_fail;

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return must_fail() ? nullptr : std::malloc(size);
}
void* operator new(std::size_t size) {
  if (void* block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

// NOLINTBEGIN(readability-identifier-naming): the linker fixes these names.
extern "C" {

decltype(aligned_alloc) __real_aligned_alloc;
decltype(realloc) __real_realloc;
decltype(mmap) __real_mmap;
decltype(mremap) __real_mremap;

void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
  return must_fail() ? nullptr : __real_aligned_alloc(alignment, size);
}
void* __wrap_realloc(void* block, std::size_t size) {
  return must_fail() ? nullptr : __real_realloc(block, size);
}
void* __wrap_mmap(void* at, std::size_t size, int protection, int flags, int file, off_t offset) {
  return must_fail() ? MAP_FAILED : __real_mmap(at, size, protection, flags, file, offset);
}
void* __wrap_mremap(void* block, std::size_t old_size, std::size_t size, int flags) {
  return must_fail() ? MAP_FAILED : __real_mremap(block, old_size, size, flags);
}
}
// NOLINTEND(readability-identifier-naming)
