// Writes JSON that is always valid UTF-8, whatever bytes its strings were given.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace porthole::cdp {

/// Appends the inside of a JSON string, without the quotes. Lone surrogates become \uXXXX escapes,
/// and bytes that are not WTF-8 become U+FFFD.
void append_escaped(std::string& out, std::string_view wtf8);

/// Appends one JSON value to a string. It buffers nothing, so the caller may take text out of that
/// string between calls.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& out);
  ~JsonWriter();

  void begin_object();
  void end_object();
  void begin_array();
  void end_array();
  void key(std::string_view name) { value(name); }

  void null();
  void value(std::string_view wtf8);
  void value(const char* wtf8) { value(std::string_view(wtf8)); }
  void value(bool flag);
  /// JSON has no infinity or NaN, so they are written as null.
  void value(double number);
  void value(std::signed_integral auto number) { write_signed(number); }
  void value(std::unsigned_integral auto number) { write_unsigned(number); }
  /// Inserts a value that is JSON already.
  void raw(std::string_view json);

  void member(std::string_view name, const auto& content) {
    key(name);
    value(content);
  }
  void begin_object(std::string_view name) {
    key(name);
    begin_object();
  }
  void begin_array(std::string_view name) {
    key(name);
    begin_array();
  }

 private:
  void write_signed(std::int64_t number);
  void write_unsigned(std::uint64_t number);

  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace porthole::cdp
