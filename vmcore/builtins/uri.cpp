// The global functions that escape and unescape text with percent signs.
#include <fmt/format.h>
#include <unistr.h>

#include "builtins/builder.h"
#include "builtins/builtins.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

constexpr std::u32string_view uri_marks = U"-_.!~*'()";
constexpr std::u32string_view uri_separators = U";/?:@&=+$,#";

enum class UriPart : uint8_t { Whole, Component };

bool is_among(char32_t c, std::u32string_view set) { return set.find(c) != set.npos; }
bool is_alphanumeric(char32_t c) { return syntax::is_digit(c) || syntax::is_ascii_letter(c); }

[[noreturn]] void throw_malformed(Vm& vm) { throw_error(vm, ErrorType::URIError, "URI malformed"); }

// The number after `prefix` at `position`, if that is what the text has there.
std::optional<char16_t> read_hex(TextView text, size_t position, std::string_view prefix,
                                 size_t digits) {
  if (position + prefix.size() + digits > text.size()) return std::nullopt;
  if (text.substr(position, prefix.size()) != TextView(prefix)) return std::nullopt;
  char16_t number = 0;
  for (size_t i = 0; i < digits; ++i) {
    const unsigned digit = syntax::digit_value(text[position + prefix.size() + i]);
    if (digit >= 16) return std::nullopt;
    number = number * 16 + digit;
  }
  return number;
}

template <UriPart part>
Value encode_uri(Vm& vm, const CallArgs& args) {
  const auto string = to_string(vm, args[0]);
  const TextView text = string->view();
  StringBuilder result(vm);
  for (size_t i = 0; i < text.size(); ++i) {
    const char32_t c = text.code_point_at(i);
    if (is_alphanumeric(c) || is_among(c, uri_marks) ||
        (part == UriPart::Whole && is_among(c, uri_separators))) {
      result.append(text[i]);
      continue;
    }
    std::array<uint8_t, 4> bytes;
    const int count = u8_uctomb(bytes.data(), c, bytes.size());
    if (count < 0) throw_malformed(vm);
    result.append_ascii(fmt::format("%{:02X}", fmt::join(std::span(bytes).first(count), "%")));
    if (c > 0xFFFF) ++i;
  }
  return result.build();
}

template <UriPart part>
Value decode_uri(Vm& vm, const CallArgs& args) {
  constexpr size_t escape_size = 3;
  const auto string = to_string(vm, args[0]);
  const TextView text = string->view();
  StringBuilder result(vm);
  for (size_t i = 0; i < text.size();) {
    if (text[i] != '%') {
      result.append(text[i++]);
      continue;
    }
    std::array<uint8_t, 4> bytes;
    size_t available = 0;
    for (; available < bytes.size(); ++available) {
      const auto byte = read_hex(text, i + available * escape_size, "%", 2);
      if (!byte) break;
      bytes[available] = *byte;
    }
    ucs4_t c = 0;
    const int count = available == 0 ? -1 : u8_mbtoucr(&c, bytes.data(), available);
    if (count < 0) throw_malformed(vm);
    if (part == UriPart::Whole && is_among(c, uri_separators)) {
      result.append(text.substr(i, escape_size));
    } else {
      result.append_code_point(c);
    }
    i += count * escape_size;
  }
  return result.build();
}

Value escape(Vm& vm, const CallArgs& args) {
  StringBuilder result(vm);
  for (const char16_t unit : to_string(vm, args[0])->to_utf16()) {
    if (is_alphanumeric(unit) || is_among(unit, U"@*_+-./")) {
      result.append(unit);
    } else {
      result.append_ascii(unit > 0xFF ? fmt::format("%u{:04X}", uint32_t{unit})
                                      : fmt::format("%{:02X}", uint32_t{unit}));
    }
  }
  return result.build();
}

Value unescape(Vm& vm, const CallArgs& args) {
  const auto string = to_string(vm, args[0]);
  const TextView text = string->view();
  StringBuilder result(vm);
  for (size_t i = 0; i < text.size();) {
    const auto unit = read_hex(text, i, "%u", 4);
    const auto byte = read_hex(text, i, "%", 2);
    result.append(unit.value_or(byte.value_or(text[i])));
    i += unit ? 6 : byte ? 3 : 1;
  }
  return result.build();
}

}  // namespace

void install_uri_functions(Vm& vm) {
  Builder(vm, vm.global)
      .pure("decodeURI", 1, decode_uri<UriPart::Whole>)
      .pure("decodeURIComponent", 1, decode_uri<UriPart::Component>)
      .pure("encodeURI", 1, encode_uri<UriPart::Whole>)
      .pure("encodeURIComponent", 1, encode_uri<UriPart::Component>)
      .pure("escape", 1, escape)
      .pure("unescape", 1, unescape);
}

}  // namespace demovm
