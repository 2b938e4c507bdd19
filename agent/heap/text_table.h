// A snapshot's strings, copied as the VM stores them and converted only when written.
#pragma once

#include <porthole/types.h>

#include <string>
#include <string_view>

#include "heap/column.h"

namespace porthole {

/// Returns `text` as WTF-8, in `scratch` if it has to be converted.
std::string_view to_wtf8(Text text, std::string& scratch);

class TextTable {
 public:
  /// In code units. Longer text is cut, as V8 cuts it.
  static constexpr std::size_t max_length = 1024;

  /// Throws std::length_error when full.
  std::uint32_t add(Text text);

  Text operator[](std::uint32_t index) const;
  std::uint32_t size() const { return entries_.size(); }

  /// Reads the entries in order, faster than by index.
  class Reader {
   public:
    explicit Reader(const TextTable& table, std::uint32_t index = 0);

    bool done() const { return index_ == table_.size(); }
    Text next();

   private:
    const TextTable& table_;
    std::uint32_t index_;
    std::size_t offset_;
  };

 private:
  struct Entry {
    std::uint16_t length;
    Text::Encoding encoding;
  };

  // Offsets would be twice the size of entries, so only every so many is kept.
  static constexpr std::uint32_t checkpoint_spacing = 16;

  Column<Entry> entries_;
  Column<std::size_t> checkpoints_;
  Column<char> bytes_;
};

}  // namespace porthole
