// Picks an object's first few properties and entries. Previews nest one level deep at most.
#include "domains/preview.h"

#include "cdp/wtf8.h"
#include "domains/value_json.h"

namespace porthole {
namespace {

struct Shape {
  std::size_t names;
  std::size_t indices;
  std::size_t entries;
  const Shape* rows;  // Of the properties' own previews, if they have them.
};

constexpr Shape line{5, 100, 5, nullptr};
constexpr Shape entry_part{5, 5, 0, nullptr};
constexpr Shape table_row{20, 20, 0, nullptr};
constexpr Shape table{1000, 1000, 5, &table_row};

std::string abbreviate(const Value& value) {
  constexpr std::size_t max_bytes = 100;
  std::string text = description(value);
  if (text.size() <= max_bytes) return text;
  return std::string(cdp::whole_characters(text, max_bytes - 1)) + "…";
}

class PreviewWriter {
 public:
  PreviewWriter(cdp::JsonWriter& json, Evaluator& evaluator) : json_(json), evaluator_(evaluator) {}

  void write(const Value& value, const Shape& shape) {
    json_.begin_object();
    write_type(json_, value);
    json_.member("description", abbreviate(value));
    bool overflow = false;
    const bool expandable = value.type == ValueType::Object && value.handle;
    json_.begin_array("properties");
    if (expandable) {
      for (const Property& property : pick_properties(value, shape, overflow)) {
        write_property(property, shape);
      }
    }
    json_.end_array();
    if (expandable) write_entries(value, shape, overflow);
    json_.member("overflow", overflow);
    json_.end_object();
  }

 private:
  std::vector<Property> pick_properties(const Value& object, Shape room, bool& overflow) {
    const bool is_array = object.subtype == Subtype::Array;
    std::vector<Property> picked;
    evaluator_.properties(object, {.brief = true}, [&](Property property) {
      if (is_array && property.name == "length") return true;
      const bool has_indices = is_array || object.subtype == Subtype::TypedArray || room.rows;
      std::size_t& left =
          has_indices && property.kind == PropertyKind::Indexed ? room.indices : room.names;
      overflow = left == 0;
      if (overflow) return false;
      --left;
      picked.push_back(std::move(property));
      return true;
    });
    return picked;
  }

  void write_property(const Property& property, const Shape& shape) {
    const Value& value = property.value;
    json_.begin_object();
    json_.member("name", property.name);
    if (property.getter) {
      json_.member("type", "accessor");
    } else {
      write_type(json_, value);
      json_.member("value", value.type == ValueType::Function ? "" : abbreviate(value));
    }
    if (shape.rows && value.type == ValueType::Object) {
      json_.key("valuePreview");
      write(value, *shape.rows);
    }
    json_.end_object();
  }

  void write_entries(const Value& object, const Shape& shape, bool& overflow) {
    std::vector<std::pair<std::optional<Value>, Value>> entries;
    evaluator_.entries(object, [&](std::optional<Value> key, Value value) {
      const bool full = entries.size() == shape.entries;
      overflow |= full;
      if (!full) entries.emplace_back(std::move(key), std::move(value));
      return !full;
    });
    if (entries.empty()) return;
    json_.begin_array("entries");
    for (const auto& [key, value] : entries) {
      json_.begin_object();
      if (key) {
        json_.key("key");
        write(*key, entry_part);
      }
      json_.key("value");
      write(value, entry_part);
      json_.end_object();
    }
    json_.end_array();
  }

  cdp::JsonWriter& json_;
  Evaluator& evaluator_;
};

}  // namespace

void write_preview(cdp::JsonWriter& json, Evaluator& evaluator, const Value& value,
                   PreviewKind kind) {
  PreviewWriter(json, evaluator).write(value, kind == PreviewKind::Table ? table : line);
}

}  // namespace porthole
