// Builds a JsonDocument from RapidJSON's SAX events.
#include "cdp/json_document.h"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "cdp/json_allocator.h"
#include "cdp/json_writer.h"
#include "cdp/wtf8.h"

namespace porthole::cdp {
namespace {

constexpr std::size_t escape_length = 6;  // \uXXXX

[[noreturn]] void fail(const std::string& cause, std::size_t offset) {
  throw JsonError("At byte " + std::to_string(offset) + ": " + cause);
}

/// The code unit of the \uXXXX escape that starts `text`, or 0.
char32_t escaped_unit(std::string_view text) {
  if (text.size() < escape_length || !text.starts_with("\\u")) return 0;
  const char* end = text.data() + escape_length;
  std::uint16_t unit = 0;
  return std::from_chars(text.data() + 2, end, unit, 16).ptr == end ? unit : 0;
}

/// RapidJSON refuses an escaped lone surrogate, which JSON.stringify writes, and takes a NUL for
/// the end of input. So the encoding is checked here, and such escapes are turned into WTF-8.
std::string to_wtf8(std::string_view text) {
  std::string wtf8;
  wtf8.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    const Decoded first = decode_first(rest);
    if (!first.valid || first.code_point == 0 || is_surrogate(first.code_point)) {
      fail("Invalid UTF-8 text.", text.size() - rest.size());
    }
    std::size_t length = rest.starts_with("\\\\") ? 2 : first.length;
    const char32_t unit = escaped_unit(rest);
    if (is_high_surrogate(unit) && is_low_surrogate(escaped_unit(rest.substr(escape_length)))) {
      length = 2 * escape_length;
    } else if (is_surrogate(unit)) {
      append_code_point(wtf8, unit);
      rest.remove_prefix(escape_length);
      continue;
    }
    wtf8 += rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return wtf8;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's handler concept fixes these names.
class JsonDocument::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  using Size = rapidjson::SizeType;

  Builder(JsonDocument& document, std::size_t max_depth)
      : document_(document), max_depth_(max_depth) {}

  bool Null() { return add(JsonKind::Null); }
  bool Bool(bool flag) { return add(JsonKind::Boolean, flag ? "1" : ""); }
  bool RawNumber(const char* text, Size size, bool) { return add(JsonKind::Number, {text, size}); }
  bool String(const char* text, Size size, bool) { return add(JsonKind::String, {text, size}); }
  bool StartObject() { return open(JsonKind::Object); }
  bool StartArray() { return open(JsonKind::Array); }
  bool EndObject(Size) { return close(); }
  bool EndArray(Size) { return close(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  std::uint32_t count() const { return static_cast<std::uint32_t>(document_.tokens_.size()); }

  bool add(JsonKind kind, std::string_view text = {}) {
    document_.tokens_.push_back({kind, count() + 1,
                                 static_cast<std::uint32_t>(document_.text_.size()),
                                 static_cast<std::uint32_t>(text.size())});
    document_.text_ += text;
    return true;
  }

  bool open(JsonKind kind) {
    open_.push_back(count());
    return add(kind) && open_.size() <= max_depth_;
  }

  bool close() {
    document_.tokens_[open_.back()].end = count();
    open_.pop_back();
    return true;
  }

  JsonDocument& document_;
  std::size_t max_depth_;
  std::vector<std::uint32_t> open_;
};

JsonDocument::JsonDocument(std::string_view text, std::size_t max_depth) {
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) fail("The text is too long.", 0);
  const std::string wtf8 = to_wtf8(text);
  rapidjson::MemoryStream stream(wtf8.data(), wtf8.size());
  Builder builder(*this, max_depth);
  // RapidJSON's own conversion of numbers is inexact.
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, JsonAllocator> reader;
  const rapidjson::ParseResult result = reader.Parse<flags>(stream, builder);
  if (result.Code() == rapidjson::kParseErrorTermination) {
    fail("Nested more than " + std::to_string(max_depth) + " deep.", result.Offset());
  }
  if (result.IsError()) fail(rapidjson::GetParseError_En(result.Code()), result.Offset());
}

JsonKind JsonValue::kind() const { return document_->tokens_[index_].kind; }
std::uint32_t JsonValue::end() const { return document_->tokens_[index_].end; }
bool JsonValue::boolean() const { return !string().empty(); }

std::string_view JsonValue::string() const {
  const JsonDocument::Token& token = document_->tokens_[index_];
  return std::string_view(document_->text_).substr(token.offset, token.length);
}

double JsonValue::number() const {
  const std::string_view text = string();
  double number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{}) {
    return number;
  }
  const bool tiny = text.find("e-") != text.npos || text.find("E-") != text.npos ||
                    text.starts_with("0.") || text.starts_with("-0.");
  const double magnitude = tiny ? 0 : std::numeric_limits<double>::infinity();
  return text.starts_with('-') ? -magnitude : magnitude;
}

std::optional<std::int64_t> JsonValue::integer() const {
  if (kind() != JsonKind::Number) return std::nullopt;
  const double value = number();
  if (std::abs(value) >= 0x1p53 || value != std::trunc(value)) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

std::vector<JsonValue> JsonValue::children() const {
  std::vector<JsonValue> children;
  for (std::uint32_t index = index_ + 1; index < end(); index = children.back().end()) {
    children.push_back({*document_, index});
  }
  return children;
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  std::optional<JsonValue> found;
  if (kind() != JsonKind::Object) return found;
  for (std::uint32_t index = index_ + 1; index < end();) {
    const JsonValue value(*document_, index + 1);
    if (JsonValue(*document_, index).string() == key) found = value;
    index = value.end();
  }
  return found;
}

void JsonValue::write(JsonWriter& json) const {
  std::vector<JsonValue> open;
  for (JsonValue value = *this; value.index_ < end(); ++value.index_) {
    switch (value.kind()) {
      case JsonKind::Null: json.null(); break;
      case JsonKind::Boolean: json.value(value.boolean()); break;
      case JsonKind::Number: json.raw(value.string()); break;
      case JsonKind::String: json.value(value.string()); break;
      case JsonKind::Array: json.begin_array(); break;
      case JsonKind::Object: json.begin_object(); break;
    }
    if (value.kind() == JsonKind::Array || value.kind() == JsonKind::Object) open.push_back(value);
    for (; !open.empty() && open.back().end() == value.index_ + 1; open.pop_back()) {
      open.back().kind() == JsonKind::Array ? json.end_array() : json.end_object();
    }
  }
}

}  // namespace porthole::cdp
