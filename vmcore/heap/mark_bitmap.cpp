#include "heap/mark_bitmap.h"

#include <algorithm>

namespace demovm {

MarkBitmap::MarkBitmap(char* begin, char* end)
    : begin_(begin), end_(end), bits_(word_at(end) / 64 + 1) {}

char* MarkBitmap::find(const char* from, uint64_t flip) const {
  const size_t word = word_at(from);
  size_t block = word / 64;
  uint64_t bits = (bits_[block] ^ flip) & ~low_bits(word % 64);
  while (bits == 0) {
    if (++block == bits_.size()) return end_;
    bits = bits_[block] ^ flip;
  }
  return std::min(end_, begin_ + (block * 64 + std::countr_zero(bits)) * word_size);
}

void MarkBitmap::count_live_words() {
  live_before_.resize(bits_.size());
  uint32_t total = 0;
  for (size_t block = 0; block < bits_.size(); ++block) {
    live_before_[block] = total;
    total += std::popcount(bits_[block]);
  }
}

}  // namespace demovm
