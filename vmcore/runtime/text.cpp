// Text outside the heap: comparing, hashing and transcoding it.
#include <algorithm>
#include <cstring>

#include "runtime/hash_table.h"
#include "runtime/string.h"

namespace demovm {
namespace {

constexpr char32_t replacement_character = 0xfffd;

bool is_surrogate(char32_t unit) { return unit >= 0xd800 && unit <= 0xdfff; }

void append_utf8(std::string& out, char32_t point) {
  if (point < 0x80) return out.push_back(static_cast<char>(point));
  const int continuations = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  out.push_back(static_cast<char>(0xff80 >> continuations | point >> 6 * continuations));
  for (int i = continuations - 1; i >= 0; --i) {
    out.push_back(static_cast<char>(0x80 | (point >> 6 * i & 0x3f)));
  }
}

// Takes one sequence off `text`, or as much as could have been the start of one.
char32_t take_utf8(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || lead > 0xf4) return replacement_character;

  const int continuations = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  // The second byte's range rules out overlong forms, surrogates and points past U+10FFFF.
  uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  char32_t point = lead & (0x3f >> continuations);
  for (int i = 0; i < continuations; ++i, lowest = 0x80, highest = 0xbf) {
    const uint8_t byte = text.empty() ? 0 : text.front();
    if (byte < lowest || byte > highest) return replacement_character;
    point = point << 6 | (byte & 0x3f);
    text.remove_prefix(1);
  }
  return point;
}

}  // namespace

void append_utf16(std::u16string& out, char32_t point) {
  if (point <= 0xffff) return out.push_back(static_cast<char16_t>(point));
  out.push_back(static_cast<char16_t>(0xd800 + ((point - 0x10000) >> 10)));
  out.push_back(static_cast<char16_t>(0xdc00 + (point & 0x3ff)));
}

std::u16string decode_utf8(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  while (!text.empty()) append_utf16(units, take_utf8(text));
  return units;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return static_cast<uint8_t>(byte) < 0x80; });
}

bool TextView::fits_latin1() const {
  return !wide_ || std::ranges::all_of(utf16(), [](char16_t unit) { return unit <= 0xff; });
}

char32_t TextView::code_point_at(size_t index) const {
  const char16_t lead = (*this)[index];
  if ((lead & 0xfc00) != 0xd800 || index + 1 == size_) return lead;
  const char16_t trail = (*this)[index + 1];
  if ((trail & 0xfc00) != 0xdc00) return lead;
  return 0x10000 + ((lead & 0x3ff) << 10) + (trail & 0x3ff);
}

bool TextView::operator==(TextView other) const {
  if (size_ != other.size_) return false;
  if (wide_ != other.wide_) return compare(other) == 0;
  return size_ == 0 || std::memcmp(data_, other.data_, wide_ ? 2 * size_ : size_) == 0;
}

int TextView::compare(TextView other) const {
  if (!wide_ && !other.wide_) return latin1().compare(other.latin1());
  for (size_t i = 0; i < std::min(size_, other.size_); ++i) {
    if ((*this)[i] != other[i]) return (*this)[i] - other[i];
  }
  return size_ < other.size_ ? -1 : size_ > other.size_ ? 1 : 0;
}

uint32_t TextView::hash() const {
  uint64_t state = size_;
  for (size_t i = 0; i < size_; ++i) state = state * 0x100000001b3 + (*this)[i];
  return std::max(mix_hash(state), 1U);
}

void TextView::copy_to(char* latin1_out) const {
  if (wide_) {
    std::ranges::copy(utf16(), latin1_out);
  } else {
    std::ranges::copy(latin1(), latin1_out);
  }
}

void TextView::copy_to(char16_t* utf16_out) const {
  if (wide_) {
    std::ranges::copy(utf16(), utf16_out);
  } else {
    std::copy_n(static_cast<const uint8_t*>(data_), size_, utf16_out);
  }
}

std::u16string TextView::to_utf16() const {
  std::u16string units(size_, 0);
  copy_to(units.data());
  return units;
}

std::string TextView::to_utf8() const {
  if (!wide_ && is_ascii(latin1())) return std::string(latin1());
  std::string bytes;
  bytes.reserve(size_);
  for (size_t i = 0; i < size_; ++i) {
    const char32_t point = code_point_at(i);
    if (point > 0xffff) ++i;
    append_utf8(bytes, is_surrogate(point) ? replacement_character : point);
  }
  return bytes;
}

}  // namespace demovm
