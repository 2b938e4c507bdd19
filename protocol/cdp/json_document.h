// A parsed JSON text. It is one flat list of tokens, so nothing recurses over it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace porthole::cdp {

class JsonDocument;
class JsonWriter;

enum class JsonKind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

struct JsonError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A view of one value, valid while its document stays where it is.
class JsonValue {
 public:
  JsonKind kind() const;
  bool boolean() const;
  double number() const;
  /// Empty unless this is a whole number that a double holds exactly.
  std::optional<std::int64_t> integer() const;
  std::string_view string() const;  // WTF-8.

  /// An array's elements, or an object's keys and values by turns.
  std::vector<JsonValue> children() const;
  /// Empty if there is no such member, or this is no object. Of repeated keys, the last counts.
  std::optional<JsonValue> find(std::string_view key) const;

  void write(JsonWriter& json) const;

 private:
  friend JsonDocument;
  JsonValue(const JsonDocument& document, std::uint32_t index)
      : document_(&document), index_(index) {}

  std::uint32_t end() const;

  const JsonDocument* document_;
  std::uint32_t index_;
};

class JsonDocument {
 public:
  /// Throws JsonError unless `text` is JSON in UTF-8, nested at most `max_depth` deep.
  JsonDocument(std::string_view text, std::size_t max_depth);

  JsonValue root() const { return {*this, 0}; }
  std::size_t memory() const { return text_.capacity() + tokens_.capacity() * sizeof(Token); }

 private:
  friend JsonValue;
  class Builder;

  struct Token {
    JsonKind kind;
    std::uint32_t end;     // The index that follows this value and all inside it.
    std::uint32_t offset;  // Of a scalar's text.
    std::uint32_t length;
  };

  std::vector<Token> tokens_;
  std::string text_;
};

}  // namespace porthole::cdp
