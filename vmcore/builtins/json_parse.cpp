// The JSON object, and reading JSON. RapidJSON will not do here, as script strings may hold lone
// surrogates.
#include <fmt/format.h>

#include "builtins/builder.h"
#include "builtins/builtins.h"
#include "builtins/json.h"
#include "builtins/number_text.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

// `Char` is char for Latin-1, or char16_t. The text must be outside the heap.
template <typename Char>
class JsonParser {
 public:
  JsonParser(Vm& vm, std::basic_string_view<Char> text, std::string_view error_prefix)
      : vm_(vm), text_(text), error_prefix_(error_prefix), unescaped_(vm), pending_(vm) {}

  Local<Value> parse() {
    Local<Value> result(vm_, parse_value());
    skip_space();
    if (position_ < text_.size()) fail();
    return result;
  }

 private:
  // 0 at the end, which no rule accepts.
  char16_t peek() const {
    return position_ < text_.size() ? static_cast<std::make_unsigned_t<Char>>(text_[position_]) : 0;
  }
  TextView text_from(size_t start) const { return text_.substr(start, position_ - start); }

  bool accept(char16_t unit) {
    if (peek() != unit) return false;
    ++position_;
    return true;
  }
  void skip_space() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') ++position_;
  }
  bool accept_token(char16_t unit) {
    skip_space();
    return accept(unit);
  }
  void expect_token(char16_t unit) {
    if (!accept_token(unit)) fail();
  }

  Value parse_value() {
    vm_.check_native_stack();
    skip_space();
    if (accept('{')) return parse_object();
    if (accept('[')) return parse_array();
    if (accept('"')) return new_string(vm_, parse_string());
    switch (peek()) {
      case 't': return parse_word("true", Value::boolean(true));
      case 'f': return parse_word("false", Value::boolean(false));
      case 'n': return parse_word("null", Value::null());
      default: return parse_number();
    }
  }

  Value parse_word(std::string_view word, Value value) {
    for (const char letter : word) {
      if (!accept(letter)) fail();
    }
    return value;
  }

  // Members wait in pending_ until their number is known, so that the object is made to fit.
  Value parse_object() {
    const size_t first = pending_.size();
    if (!accept_token('}')) {
      do {
        expect_token('"');
        pending_.push_back(text_key(vm_, parse_string()));
        expect_token(':');
        pending_.push_back(parse_value());
      } while (accept_token(','));
      expect_token('}');
    }
    const size_t slots = std::min<size_t>((pending_.size() - first) / 2, Shape::max_inline_slots);
    const auto object = new_object(vm_, vm_.intrinsics.object_prototype, slots);
    for (size_t i = first; i < pending_.size(); i += 2) {
      put_own(vm_, object, pending_.key(i), pending_[i + 1]);
    }
    pending_.values().resize(first);
    return object;
  }

  Value parse_array() {
    const size_t first = pending_.size();
    if (!accept_token(']')) {
      do {
        pending_.push_back(parse_value());
      } while (accept_token(','));
      expect_token(']');
    }
    const auto array = new_array_from(vm_, pending_.span().subspan(first));
    pending_.values().resize(first);
    return array;
  }

  // Starts after the opening quote. The result lasts until the next string is parsed.
  TextView parse_string() {
    unescaped_.truncate(0);
    while (true) {
      const size_t start = position_;
      while (peek() >= ' ' && peek() != '"' && peek() != '\\') ++position_;
      const TextView plain = text_from(start);
      if (unescaped_.size() == 0 && accept('"')) return plain;
      unescaped_.append(plain);
      if (accept('"')) return unescaped_.view();
      if (!accept('\\')) fail();
      unescaped_.append(parse_escape());
    }
  }

  char16_t parse_escape() {
    constexpr std::u16string_view letters = u"\"\\/bfnrt";
    constexpr std::u16string_view meanings = u"\"\\/\b\f\n\r\t";
    if (const size_t found = letters.find(peek()); found != letters.npos) {
      ++position_;
      return meanings[found];
    }
    if (!accept('u')) fail();
    char16_t unit = 0;
    for (int i = 0; i < 4; ++i, ++position_) {
      const unsigned digit = syntax::digit_value(peek());
      if (digit >= 16) fail();
      unit = unit * 16 + digit;
    }
    return unit;
  }

  Value parse_number() {
    const size_t start = position_;
    accept('-');
    if (!accept('0')) skip_digits();
    if (accept('.')) skip_digits();
    if (accept('e') || accept('E')) {
      if (!accept('+')) accept('-');
      skip_digits();
    }
    return Value::number(parse_float(text_from(start)));
  }

  void skip_digits() {
    if (!syntax::is_digit(peek())) fail();
    while (syntax::is_digit(peek())) ++position_;
  }

  [[noreturn]] void fail() const {
    std::string message = "Unexpected end of JSON input";
    if (position_ < text_.size()) {
      const auto before = text_.substr(0, position_);
      const bool is_visible = peek() > ' ' && peek() < 0x7F;
      const std::string token = is_visible ? fmt::format("'{}'", static_cast<char>(peek()))
                                           : fmt::format("U+{:04X}", uint32_t{peek()});
      message = fmt::format("Unexpected token {} in JSON at position {} (line {} column {})", token,
                            position_, std::ranges::count(before, '\n') + 1,
                            position_ - before.rfind('\n'));
    }
    throw_error(vm_, ErrorType::SyntaxError, std::string(error_prefix_) + message);
  }

  Vm& vm_;
  std::basic_string_view<Char> text_;
  std::string_view error_prefix_;
  size_t position_ = 0;
  StringBuilder unescaped_;
  LocalList pending_;
};

Local<Value> revive(Vm& vm, Handle<Object> holder, Handle<PropertyKey> key, Handle<Value> reviver) {
  vm.check_native_stack();
  const auto value = get(vm, holder, key);
  const auto revive_member = [&](Handle<PropertyKey> member) {
    const auto object = value.as<Object>();
    const auto revived = revive(vm, object, member, reviver);
    if (revived->is_undefined()) {
      delete_property(vm, object, member, OnFailure::ReturnFalse);
    } else {
      create_data_property(vm, object, member, revived, OnFailure::ReturnFalse);
    }
  };
  if (value->is<Array>()) {
    const uint32_t length = value->as<Array>()->length;
    for (uint32_t i = 0; i < length; ++i) revive_member(index_key(vm, i));
  } else if (value->is_object()) {
    const LocalList keys = own_keys(vm, value.as<Object>(), KeyFilter::EnumerableStrings);
    for (size_t i = 0; i < keys.size(); ++i) revive_member(keys.key(i));
  }
  return call(vm, reviver, holder, key_to_value(vm, key), value);
}

Value parse(Vm& vm, const CallArgs& args) {
  const auto string = to_string(vm, args[0]);
  const TextView text = string->view();
  const auto value = text.is_wide() ? json_parse(vm, text.to_utf16())
                                    : JsonParser<char>(vm, std::string(text.latin1()), "").parse();
  if (!args[1]->is_callable()) return value;
  const auto root = new_plain_object(vm);
  put_own(vm, root, vm.names.empty, value);
  return revive(vm, root, vm.names.empty, args[1]);
}

Value stringify(Vm& vm, const CallArgs& args) {
  return json_stringify(vm, args[0], args[1], args[2]);
}

}  // namespace

Local<Value> json_parse(Vm& vm, std::u16string_view text, std::string_view error_prefix) {
  return JsonParser(vm, text, error_prefix).parse();
}

void install_json(Vm& vm) {
  Builder(vm, define_namespace(vm, "JSON")).pure("parse", 2, parse).pure("stringify", 3, stringify);
}

}  // namespace demovm
