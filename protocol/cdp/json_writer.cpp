// RapidJSON writes the structure. Strings are escaped here, because it passes bad UTF-8 through.
#include "cdp/json_writer.h"

#include <rapidjson/writer.h>

#include <cmath>
#include <cstring>

#include "cdp/json_allocator.h"
#include "cdp/number_text.h"
#include "cdp/wtf8.h"

namespace porthole::cdp {
namespace {

bool is_plain_ascii(char byte) {
  const auto c = static_cast<unsigned char>(byte);
  return c >= 0x20 && c < 0x80 && c != '"' && c != '\\';
}

/// How much of the text stands for itself in a JSON string. Snapshots hold gigabytes of it.
std::size_t plain_length(std::string_view wtf8) {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  std::size_t length = 0;
  while (length < wtf8.size()) {
    if (std::uint64_t word = 0; wtf8.size() - length >= sizeof word) {
      std::memcpy(&word, wtf8.data() + length, sizeof word);
      // A byte that is not plain ASCII sets its top bit in one of these.
      const std::uint64_t marks =
          word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
      if ((marks & ones * 0x80) == 0) {
        length += sizeof word;
        continue;
      }
    }
    while (length < wtf8.size() && is_plain_ascii(wtf8[length])) ++length;
    if (length == wtf8.size()) break;
    const Decoded next = decode_first(wtf8.substr(length));
    if (!next.valid || next.length == 1 || is_surrogate(next.code_point)) break;
    length += next.length;
  }
  return length;
}

void append_character(std::string& out, char32_t c) {
  switch (c) {
    case '"': out += "\\\""; return;
    case '\\': out += "\\\\"; return;
    case '\n': out += "\\n"; return;
    case '\r': out += "\\r"; return;
    case '\t': out += "\\t"; return;
    default: break;
  }
  if (c >= 0x20 && !is_surrogate(c)) {
    append_code_point(out, c);
    return;
  }
  out += "\\u";
  for (int shift = 12; shift >= 0; shift -= 4) out += "0123456789abcdef"[(c >> shift) & 0xF];
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's stream concept fixes these names.
struct StringStream {
  using Ch = char;
  void Put(char c) { out += c; }
  void Flush() {}

  std::string& out;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

void append_escaped(std::string& out, std::string_view wtf8) {
  while (true) {
    const std::size_t plain = plain_length(wtf8);
    out += wtf8.substr(0, plain);
    wtf8.remove_prefix(plain);
    if (wtf8.empty()) return;
    const Decoded special = decode_first(wtf8);
    append_character(out, special.code_point);
    wtf8.remove_prefix(special.length);
  }
}

struct JsonWriter::Impl {
  explicit Impl(std::string& out) : stream{out} {}

  /// Writes the separator that the next value needs, and leaves the value to the caller.
  std::string& next_value(rapidjson::Type type) {
    writer.RawValue("", 0, type);
    return stream.out;
  }

  StringStream stream;
  rapidjson::Writer<StringStream, rapidjson::UTF8<>, rapidjson::UTF8<>, JsonAllocator> writer{
      stream};
};

JsonWriter::JsonWriter(std::string& out) : impl_(std::make_unique<Impl>(out)) {}
JsonWriter::~JsonWriter() = default;

void JsonWriter::begin_object() { impl_->writer.StartObject(); }
void JsonWriter::end_object() { impl_->writer.EndObject(); }
void JsonWriter::begin_array() { impl_->writer.StartArray(); }
void JsonWriter::end_array() { impl_->writer.EndArray(); }
void JsonWriter::null() { impl_->writer.Null(); }
void JsonWriter::value(bool flag) { impl_->writer.Bool(flag); }
void JsonWriter::write_signed(std::int64_t number) { impl_->writer.Int64(number); }
void JsonWriter::write_unsigned(std::uint64_t number) { impl_->writer.Uint64(number); }
void JsonWriter::raw(std::string_view json) { impl_->next_value(rapidjson::kObjectType) += json; }

void JsonWriter::value(std::string_view wtf8) {
  std::string& out = impl_->next_value(rapidjson::kStringType);
  out += '"';
  append_escaped(out, wtf8);
  out += '"';
}

void JsonWriter::value(double number) {
  if (!std::isfinite(number)) return null();
  // Typed clients refuse -0 and 1e+06 where the protocol promises an integer.
  impl_->next_value(rapidjson::kNumberType) += NumberText(number == 0 ? 0 : number).view();
}

}  // namespace porthole::cdp
