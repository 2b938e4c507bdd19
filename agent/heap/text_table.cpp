#include "heap/text_table.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "cdp/wtf8.h"
#include "heap/captured_graph.h"

namespace porthole {
namespace {

std::string_view bytes_of(Text text) { return {static_cast<const char*>(text.data), text.length}; }

std::u16string_view units_of(Text text) {
  return {static_cast<const char16_t*>(text.data), text.length};
}

std::size_t unit_size(Text::Encoding encoding) { return encoding == Text::Encoding::Utf16 ? 2 : 1; }

/// Entries take an even number of bytes, which keeps UTF-16 aligned.
std::size_t stored_size(Text text) { return (text.length * unit_size(text.encoding) + 1) & ~1UL; }

std::size_t length_after_cut(Text text) {
  constexpr std::size_t limit = TextTable::max_length;
  if (text.length <= limit) return text.length;
  switch (text.encoding) {
    case Text::Encoding::Utf8: return cdp::whole_characters(bytes_of(text), limit).size();
    case Text::Encoding::Utf16: return limit - cdp::is_high_surrogate(units_of(text)[limit - 1]);
    case Text::Encoding::Latin1: break;
  }
  return limit;
}

bool is_ascii(std::string_view bytes) {
  std::uint64_t all = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    all |= word;
  }
  for (const char byte : bytes) all |= static_cast<unsigned char>(byte);
  return (all & 0x8080'8080'8080'8080) == 0;
}

}  // namespace

std::string_view to_wtf8(Text text, std::string& scratch) {
  if (text.encoding == Text::Encoding::Utf8) return bytes_of(text);
  if (text.encoding == Text::Encoding::Latin1 && is_ascii(bytes_of(text))) return bytes_of(text);
  scratch.clear();
  if (text.encoding == Text::Encoding::Latin1) {
    cdp::append_latin1(scratch, bytes_of(text));
  } else {
    cdp::append_utf16(scratch, units_of(text));
  }
  return scratch;
}

std::uint32_t TextTable::add(Text text) {
  const std::uint32_t index = size();
  if (index > CapturedEdge::max_name) throw std::length_error("The heap has too many strings");
  if (index % checkpoint_spacing == 0) checkpoints_.push_back(bytes_.size());
  text.length = length_after_cut(text);
  entries_.push_back(Entry{static_cast<std::uint16_t>(text.length), text.encoding});
  std::copy_n(static_cast<const char*>(text.data), text.length * unit_size(text.encoding),
              bytes_.extend(stored_size(text)));
  return index;
}

Text TextTable::operator[](std::uint32_t index) const { return Reader(*this, index).next(); }

TextTable::Reader::Reader(const TextTable& table, std::uint32_t index)
    : table_(table),
      index_(index - index % checkpoint_spacing),
      offset_(index == 0 ? 0 : table.checkpoints_[index / checkpoint_spacing]) {
  while (index_ < index) next();
}

Text TextTable::Reader::next() {
  const Entry entry = table_.entries_[index_++];
  Text text(std::string_view(table_.bytes_.begin() + offset_, entry.length));
  text.encoding = entry.encoding;
  offset_ += stored_size(text);
  return text;
}

}  // namespace porthole
