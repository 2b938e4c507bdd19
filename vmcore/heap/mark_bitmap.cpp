#include "heap/mark_bitmap.h"

#include <algorithm>

namespace demovm {

MarkBitmap::MarkBitmap(char* begin, char* end)
    : begin_(begin), end_(end), bits_(word_at(end) / 64 + 1) {}

void MarkBitmap::mark_across_blocks(size_t word, size_t count) {
  const size_t end = word + count;
  bits_[word / 64] |= ~low_bits(word % 64);
  for (size_t block = word / 64 + 1; block < end / 64; ++block) bits_[block] = ~uint64_t{0};
  bits_[end / 64] |= low_bits(end % 64);
}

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
