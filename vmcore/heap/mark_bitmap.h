// One bit for each word of the old space, set for every word of a live cell. Counting the bits
// before a cell gives the place that it slides to, so cells need no forwarding word.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "heap/cell.h"

namespace demovm {

class MarkBitmap {
 public:
  // The bits alone, by offset in bytes from the start of the space.
  class Bits {
   public:
    explicit Bits(uint64_t* blocks) : blocks_(blocks) {}

    bool is_marked(size_t offset) const {
      const size_t word = offset / word_size;
      return (blocks_[word / 64] >> (word % 64) & 1) != 0;
    }

    void mark(size_t offset, size_t size) const {
      const size_t word = offset / word_size;
      const size_t end = word + size / word_size;
      uint64_t from_first = ~low_bits(word % 64);
      for (size_t block = word / 64; block < end / 64; ++block) {
        blocks_[block] |= std::exchange(from_first, ~uint64_t{0});
      }
      blocks_[end / 64] |= from_first & low_bits(end % 64);
    }

   private:
    uint64_t* blocks_;
  };

  MarkBitmap(char* begin, char* end);

  Bits bits() const { return Bits(const_cast<uint64_t*>(bits_.data())); }
  bool is_marked(const void* address) const {
    return bits().is_marked(word_at(address) * word_size);
  }

  // The first live, or dead, word at or after `from`; failing that, the end.
  char* next_live(const char* from) const { return find(from, 0); }
  char* next_dead(const char* from) const { return find(from, ~uint64_t{0}); }

  // Call once marking is over, before live_bytes_before().
  void count_live_words();

  size_t live_bytes_before(const void* address) const {
    const size_t word = word_at(address);
    const int within = std::popcount(bits_[word / 64] & low_bits(word % 64));
    return (size_t{live_before_[word / 64]} + within) * word_size;
  }

 private:
  static uint64_t low_bits(size_t count) { return (uint64_t{1} << count) - 1; }
  size_t word_at(const void* address) const {
    return static_cast<size_t>(static_cast<const char*>(address) - begin_) / word_size;
  }
  char* find(const char* from, uint64_t flip) const;

  char* begin_;
  char* end_;
  std::vector<uint64_t> bits_;
  std::vector<uint32_t> live_before_;  // In words, for each block of 64.
};

}  // namespace demovm
