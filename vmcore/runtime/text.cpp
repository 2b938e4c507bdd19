// Text outside the heap: comparing, hashing and transcoding it.
#include <unistr.h>

#include <algorithm>
#include <cstring>

#include "runtime/hash_table.h"
#include "runtime/string.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

constexpr char32_t replacement_character = 0xfffd;

void append_utf8(std::string& out, char32_t point) {
  std::array<uint8_t, 4> bytes;
  const int count = u8_uctomb(bytes.data(), point, bytes.size());
  for (const uint8_t byte : std::span(bytes).first(count)) out.push_back(static_cast<char>(byte));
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

std::u16string decode_utf8(std::string_view text) {
  std::u16string units;
  units.reserve(text.size());
  while (!text.empty()) syntax::append_code_point(units, take_utf8(text));
  return units;
}

bool TextView::is_ascii() const {
  return !wide_ && std::ranges::all_of(latin1(), [](uint8_t byte) { return byte < 0x80; });
}

bool TextView::fits_latin1() const {
  return !wide_ || std::ranges::all_of(utf16(), [](char16_t unit) { return unit <= 0xff; });
}

char32_t TextView::code_point_at(size_t index) const {
  return syntax::first_code_point((*this)[index], index + 1 < size_ ? (*this)[index + 1] : 0);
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
    latin1().copy(latin1_out, size_);
  }
}

void TextView::copy_to(char16_t* utf16_out) const {
  if (wide_) {
    utf16().copy(utf16_out, size_);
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
  if (is_ascii()) return std::string(latin1());
  std::string bytes;
  bytes.reserve(size_);
  for (size_t i = 0; i < size_; ++i) {
    const char32_t point = code_point_at(i);
    if (point > 0xffff) ++i;
    append_utf8(bytes, syntax::is_surrogate(point) ? replacement_character : point);
  }
  return bytes;
}

}  // namespace demovm
