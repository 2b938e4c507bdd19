// Follows V8: toJSON is not called, and what JSON cannot hold is left out or becomes null.
#include "domains/value_json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

#include "cdp/error.h"
#include "cdp/number_text.h"
#include "domains/decimal.h"

namespace porthole {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class ByValueWriter {
 public:
  ByValueWriter(cdp::JsonWriter& json, Evaluator& evaluator, const RunOptions& options,
                const Limits& limits)
      : json_(json), evaluator_(evaluator), options_(options), budget_(limits.value_bytes) {}

  void write(const Value& root) {
    write_value(root);
    while (!open_.empty()) {
      Level& level = open_.back();
      if (level.next == level.postponed.size()) {
        close(level);
        continue;
      }
      Member member = std::move(level.postponed[level.next++]);
      if (member.is_getter) member.value = call_getter(member.value, level.object);
      if (begin_member(level, member)) write_value(member.value);
    }
  }

 private:
  enum class Index : std::size_t {};
  static constexpr std::size_t max_depth = 1000;

  struct Member {
    std::string name;
    Value value;
    bool is_getter;
  };

  struct Level {
    bool is_array() const { return object.subtype == Subtype::Array; }

    Value object;
    /// The host is not called while it lists properties, so from the first member that needs it
    /// on, they wait here.
    std::vector<Member> postponed;
    std::size_t next = 0;
    std::size_t elements = 0;  // Written so far.
  };

  void spend(std::size_t bytes) {
    if (bytes > budget_) throw cdp::Error("Object is too large to be returned by value");
    budget_ -= bytes;
  }

  void write_value(const Value& value) {
    if (value.type == ValueType::Symbol || value.type == ValueType::BigInt) {
      throw cdp::Error("Object couldn't be returned by value");
    }
    if (is_primitive(value) || !value.handle) return write_scalar(json_, value);
    if (open_.size() == max_depth) throw cdp::Error("Object reference chain is too long");
    Level& level = open_.emplace_back(Level{value});
    level.is_array() ? json_.begin_array() : json_.begin_object();
    evaluator_.properties(value, {.internal = false}, [&](Property property) {
      add(level, std::move(property));
      return true;
    });
  }

  void add(Level& level, Property property) {
    const bool wanted = property.kind == PropertyKind::Indexed ||
                        (property.kind == PropertyKind::Named && !level.is_array());
    if (!wanted || !property.enumerable || property.symbol) return;
    const bool is_getter = property.getter.has_value();
    Member member{std::move(property.name),
                  std::move(is_getter ? *property.getter : property.value), is_getter};
    spend(member.name.size() + member.value.text.size() + sizeof(double));
    if (!level.postponed.empty() || is_getter || !is_primitive(member.value) ||
        member.value.type == ValueType::BigInt) {
      spend(sizeof member);
      level.postponed.push_back(std::move(member));
    } else if (begin_member(level, member)) {
      write_scalar(json_, member.value);
    }
  }

  Value call_getter(const Value& getter, const Value& receiver) {
    if (!getter.handle) return {};
    Completion completion = evaluator_.call(getter, receiver, {}, options_);
    if (completion.outcome != Outcome::Returned) {
      throw cdp::Error("Object couldn't be returned by value");
    }
    spend(completion.value.text.size());
    return std::move(completion.value);
  }

  /// Returns false if the member is to be left out.
  bool begin_member(Level& level, const Member& member) {
    if (level.is_array()) {
      fill_holes(level,
                 static_cast<std::size_t>(from_decimal<Index>(member.name).value_or(Index{})));
      ++level.elements;
      return true;
    }
    if (member.value.type == ValueType::Undefined) return false;
    json_.key(member.name);
    return true;
  }

  void fill_holes(Level& level, std::size_t end) {
    if (end > level.elements) spend((end - level.elements) * sizeof "null");
    for (; level.elements < end; ++level.elements) json_.null();
  }

  void close(Level& level) {
    if (level.is_array()) fill_holes(level, static_cast<std::size_t>(level.object.number));
    level.is_array() ? json_.end_array() : json_.end_object();
    open_.pop_back();
  }

  cdp::JsonWriter& json_;
  Evaluator& evaluator_;
  const RunOptions& options_;
  std::size_t budget_;
  std::deque<Level> open_;
};

}  // namespace

bool is_unserializable(const Value& value) {
  if (value.type != ValueType::Number) return value.type == ValueType::BigInt;
  return !std::isfinite(value.number) || (value.number == 0 && std::signbit(value.number));
}

std::string description(const Value& value) {
  switch (value.type) {
    case ValueType::Undefined: return "undefined";
    case ValueType::Null: return "null";
    case ValueType::Boolean: return value.number != 0 ? "true" : "false";
    case ValueType::BigInt: return value.text + 'n';
    case ValueType::Number:
      return value.text.empty() || is_unserializable(value)
                 ? std::string(cdp::NumberText(value.number).view())
                 : value.text;
    default: return value.text;
  }
}

void write_type(cdp::JsonWriter& json, const Value& value) {
  constexpr std::array types = {"undefined", "object", "boolean",  "number", "bigint",
                                "string",    "symbol", "function", "object"};
  constexpr std::array subtypes = {
      "",        "array",    "typedarray", "arraybuffer", "dataview", "regexp",
      "date",    "error",    "map",        "set",         "weakmap",  "weakset",
      "weakref", "iterator", "generator",  "promise",     "proxy",    "internal#entry"};
  static_assert(subtypes.size() == static_cast<std::size_t>(Subtype::Entry) + 1);

  json.member("type", types.at(static_cast<std::size_t>(value.type)));
  if (value.type == ValueType::Null) {
    json.member("subtype", "null");
  } else if (value.subtype != Subtype::None) {
    json.member("subtype", subtypes.at(static_cast<std::size_t>(value.subtype)));
  }
}

void write_scalar(cdp::JsonWriter& json, const Value& value) {
  switch (value.type) {
    case ValueType::Boolean: return json.value(value.number != 0);
    case ValueType::Number: return json.value(value.number);
    case ValueType::String: return json.value(value.text);
    default: return json.null();
  }
}

void write_by_value(cdp::JsonWriter& json, Evaluator& evaluator, const Value& object,
                    const RunOptions& options, const Limits& limits) {
  ByValueWriter(json, evaluator, options, limits).write(object);
}

Value read_value(cdp::JsonValue json, Evaluator& evaluator) {
  switch (json.kind()) {
    case cdp::JsonKind::Null: return Value::null();
    case cdp::JsonKind::Boolean: return Value::of_boolean(json.boolean());
    case cdp::JsonKind::Number: return Value::of_number(json.number());
    case cdp::JsonKind::String: return Value::of_string(std::string(json.string()));
    default: break;
  }
  std::string text;
  cdp::JsonWriter writer(text);
  json.write(writer);
  return evaluator.from_json(text);
}

Value read_unserializable(std::string_view text) {
  for (const double number : {std::nan(""), infinity, -infinity, -0.0}) {
    if (text == cdp::NumberText(number).view()) return Value::of_number(number);
  }
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  const std::size_t suffix = text.find_first_not_of("0123456789", sign);
  if (suffix == sign || suffix == std::string_view::npos || text.substr(suffix) != "n") {
    throw cdp::Error("Couldn't parse value object in call argument");
  }
  return {.type = ValueType::BigInt, .text = std::string(text.substr(0, suffix))};
}

}  // namespace porthole
