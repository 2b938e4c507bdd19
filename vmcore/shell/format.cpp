// console.log's arguments as one text, with printf-like placeholders filled in.
#include "builtins/builder.h"
#include "builtins/json.h"
#include "builtins/number_text.h"
#include "shell/inspect.h"

namespace demovm {
namespace {

std::string plain_text(Vm& vm, Handle<Value> value, InspectOptions options = {}) {
  return value->is_string() ? value->as<String>()->to_utf8() : inspect(vm, value, options);
}

bool has_own_way_to_string(Vm& vm, Value value) {
  if (!value.is_object()) return false;
  return value.is_callable() ||
         peek_property(value.as<Object>(), vm.names.to_string).is<Function>();
}

std::string fill_placeholder(Vm& vm, char letter, Handle<Value> value) {
  const auto number = [&vm](double parsed) { return inspect(vm, Value::number(parsed)); };
  if (value->is_symbol() && (letter == 'd' || letter == 'i' || letter == 'f')) return "NaN";
  switch (letter) {
    case 's':
      return has_own_way_to_string(vm, value) ? to_utf8(vm, value)
                                              : plain_text(vm, value, {.depth = 0});
    case 'd': return number(to_number(vm, value));
    case 'i': return number(parse_int(to_string(vm, value)->view(), 0));
    case 'f': return number(parse_float(to_string(vm, value)->view()));
    case 'j': return to_utf8(vm, json_stringify(vm, value));
    case 'o': return inspect(vm, value, {.depth = 4});
    case 'O': return inspect(vm, value);
    default: return "";  // %c is a style, which a terminal does without.
  }
}

}  // namespace

std::string format_message(Vm& vm, std::span<const Value> arguments) {
  constexpr std::string_view placeholders = "sdifjoOc";
  const auto argument = [arguments](size_t i) { return Handle<>::from_root(&arguments[i]); };
  if (arguments.empty()) return "";
  std::string first = plain_text(vm, argument(0));
  if (arguments.size() == 1) return first;

  std::string message;
  size_t used = 1;
  for (size_t i = 0; i < first.size(); ++i) {
    const char letter = first[i] == '%' && arguments[0].is_string() ? first[i + 1] : '\0';
    if (placeholders.find(letter) != std::string_view::npos && used < arguments.size()) {
      message += fill_placeholder(vm, letter, argument(used++));
      ++i;
    } else {
      message += first[i];
      if (letter == '%') ++i;
    }
  }
  for (; used < arguments.size(); ++used) message += ' ' + plain_text(vm, argument(used));
  return message;
}

}  // namespace demovm
