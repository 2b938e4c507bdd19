// The methods of String that need Unicode's tables: case, normal forms and alphabetical order.
#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "builtins/string_methods.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

// Applies one of libunistring's u16 functions. They would replace lone surrogates, so those are
// taken round it.
template <typename Convert>
std::u16string convert_text(const std::u16string& text, Convert&& convert) {
  const auto* const units = reinterpret_cast<const uint16_t*>(text.data());
  std::u16string result;
  for (size_t start = 0; start < text.size();) {
    const uint16_t* const lone = u16_check(units + start, text.size() - start);
    const size_t end = lone != nullptr ? lone - units : text.size();
    size_t size = 0;
    const std::unique_ptr<uint16_t, void (*)(void*)> converted(
        convert(units + start, end - start, &size), std::free);
    if (!converted) throw std::bad_alloc();
    result.append(converted.get(), converted.get() + size).append(text, end, 1);
    start = end + 1;
  }
  return result;
}

std::u16string normalize(const std::u16string& text, uninorm_t form) {
  return convert_text(text, [form](const uint16_t* units, size_t count, size_t* size) {
    return u16_normalize(form, units, count, nullptr, size);
  });
}

template <bool to_upper>
Value string_change_case(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  if (string->view().is_ascii()) {
    std::string text(string->view().latin1());
    for (char& c : text) {
      if (syntax::is_ascii_letter(c)) c = to_upper ? c & ~0x20 : c | 0x20;
    }
    return text == string->view().latin1() ? string : new_string(vm, TextView(text));
  }
  const auto convert = [](const uint16_t* units, size_t count, size_t* size) {
    return (to_upper ? u16_toupper : u16_tolower)(units, count, nullptr, nullptr, nullptr, size);
  };
  return new_string(vm, convert_text(string->to_utf16(), convert));
}

Value string_normalize(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const std::string name = args[0]->is_undefined() ? "NFC" : to_utf8(vm, args[0]);
  const uninorm_t form = name == "NFC"    ? UNINORM_NFC
                         : name == "NFD"  ? UNINORM_NFD
                         : name == "NFKC" ? UNINORM_NFKC
                         : name == "NFKD" ? UNINORM_NFKD
                                          : nullptr;
  if (form == nullptr) {
    throw_range_error(vm, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
  }
  return string->view().is_ascii() ? string : new_string(vm, normalize(string->to_utf16(), form));
}

// Orders as Unicode's default collation does for Latin text: by letters, then accents, then case.
struct CollationKey {
  std::u32string letters;
  std::u32string accents;
  std::u32string cases;

  auto operator<=>(const CollationKey&) const = default;
};

// Punctuation comes first, then other signs, then digits and letters.
char32_t letter_weight(char32_t c) {
  constexpr std::u32string_view punctuation = U"\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
  constexpr char32_t band = 0x200000;
  if (const size_t found = punctuation.find(c); found != punctuation.npos) return found;
  return (syntax::is_digit(c) || uc_is_alpha(c) ? 2 * band : band) + uc_tolower(c);
}

CollationKey collation_key(const String* string, bool numbers_by_value) {
  const std::u16string units =
      string->view().is_ascii() ? string->to_utf16() : normalize(string->to_utf16(), UNINORM_NFD);
  const TextView text(units);
  CollationKey key;
  for (size_t i = 0; i < text.size(); ++i) {
    const char32_t c = text.code_point_at(i);
    if (c > 0xFFFF) ++i;
    if (uc_combining_class(c) != 0) {
      key.accents += c;
    } else if (numbers_by_value && syntax::is_digit(c)) {
      const size_t end = std::min(units.find_first_not_of(u"0123456789", i), units.size());
      const size_t start = std::min(units.find_first_not_of(u'0', i), end);
      key.letters += {letter_weight('0'), static_cast<char32_t>(end - start)};
      key.letters.append(&units[start], &units[end]);
      i = end - 1;
    } else {
      key.letters += letter_weight(c);
      key.accents += U'\0';
      key.cases += uc_tolower(c) == c ? U'a' : U'b';
    }
  }
  return key;
}

Value string_locale_compare(Vm& vm, const CallArgs& args) {
  const auto left = this_string(vm, args);
  const auto right = to_string(vm, args[0]);
  const bool has_options = args[2]->is_object();
  const bool is_numeric = has_options && to_boolean(get(vm, args[2], "numeric"));
  const std::string sensitivity = has_options ? to_utf8(vm, get(vm, args[2], "sensitivity")) : "";

  const auto key_of = [&](const String* string) {
    CollationKey key = collation_key(string, is_numeric);
    if (sensitivity == "base" || sensitivity == "case") key.accents.clear();
    if (sensitivity == "base" || sensitivity == "accent") key.cases.clear();
    return key;
  };
  const auto order = key_of(left) <=> key_of(right);
  return Value::int32(order < 0 ? -1 : order > 0 ? 1 : 0);
}

}  // namespace

void install_string_unicode(Vm& vm) {
  Builder(vm, vm.intrinsics.string_prototype)
      .pure("localeCompare", 1, string_locale_compare)
      .pure("normalize", 0, string_normalize)
      .pure("toLocaleLowerCase", 0, string_change_case<false>)
      .pure("toLocaleUpperCase", 0, string_change_case<true>)
      .pure("toLowerCase", 0, string_change_case<false>)
      .pure("toUpperCase", 0, string_change_case<true>);
}

}  // namespace demovm
