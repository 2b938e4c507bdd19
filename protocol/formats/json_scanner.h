// Pulls JSON tokens out of a stream. A recording is too big to hold as text or as a tree, and a
// snapshot is nearly all unsigned integers, which this reads faster than a general parser can.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/byte_source.h"

namespace porthole::formats {

/// Every method skips white space first, and throws FormatError at what it does not expect.
class JsonScanner {
 public:
  /// `offset` is where the source starts in its file, for messages.
  explicit JsonScanner(ByteSource& source, std::uint64_t offset = 0);

  bool at_end();
  char peek() { return *next_ > ' ' ? *next_ : peek_after_space(); }
  bool accept(char token) {
    const bool is_there = peek() == token;
    next_ += is_there ? 1 : 0;
    return is_there;
  }
  void expect(char token);

  /// Enters an array or object, and returns whether it has a first item. If not, leaves it again.
  bool enter(char open, char close) {
    expect(open);
    return !accept(close);
  }
  /// After an item, returns whether another follows. If not, leaves the array or object.
  bool more(char close) {
    if (accept(',')) return true;
    expect(close);
    return false;
  }

  /// Calls `read_item()` for each item of an array.
  void for_each_item(const auto& read_item) {
    for (bool has_item = enter('[', ']'); has_item; has_item = more(']')) read_item();
  }
  /// Calls `read_value(key)` for each member of an object. It must read or skip the value.
  void for_each_member(const auto& read_value) {
    std::string name;
    for (bool has_member = enter('{', '}'); has_member; has_member = more('}')) {
      read_value(key(name));
    }
  }
  /// Reads a member's name, into `storage`, and the colon after it.
  std::string_view key(std::string& storage);

  /// Any number from `min` to `max`. A fraction, which some tools write for times, is rounded.
  std::int64_t number(std::int64_t min, std::int64_t max);
  /// A negative number wraps to 32 bits, as it does in DevTools.
  std::uint64_t integer();
  /// Reads items of an array that has at least one left, until `out` is full or the array ends.
  struct Batch {
    std::size_t count;
    bool is_last;
  };
  Batch integers(std::span<std::uint64_t> out);
  /// Appends a string's contents as WTF-8.
  void append_string(std::string& out);
  void read_string(std::string& out) {
    out.clear();
    append_string(out);
  }
  /// Passes a value, of which only the nesting is checked, and appends its text to any `copy`.
  /// With a `depth`, the value is one that has been entered so many times already.
  void skip_value(std::string* copy = nullptr, std::size_t depth = 0);

  std::uint64_t offset() const { return buffer_offset_ + (next_ - buffer_.data()); }
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  bool refill();
  char peek_after_space();
  char peek_byte();
  char take_byte();
  char16_t take_escape();
  void append_escapes(std::string& out);

  ByteSource& source_;
  std::vector<char> buffer_;  // A zero follows the data, so loops need no bounds check.
  const char* next_;
  const char* end_;
  std::uint64_t buffer_offset_;
};

}  // namespace porthole::formats
