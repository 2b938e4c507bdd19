#include "shell/inspect.h"

#include <fmt/format.h>

#include <cmath>

#include "builtins/builder.h"
#include "builtins/date_text.h"
#include "builtins/regexp.h"
#include "interpreter/code.h"
#include "runtime/collections.h"
#include "runtime/promise.h"
#include "shell/inspect_layout.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

constexpr size_t most_items = 100;
constexpr size_t indent_step = 2;
// Shared objects can make the text exponentially long. Past this, no more objects are opened.
constexpr size_t most_bytes_laid_out = size_t{1} << 27;
std::string number_text(double number) {
  return number == 0 && std::signbit(number) ? "-0" : number_to_text(number);
}

std::string key_text(PropertyKey key) {
  if (key.is_symbol()) return '[' + describe_symbol(key.as<Symbol>()) + ']';
  if (key.is_index()) return fmt::format("'{}'", key.as_index());
  const TextView name = key.as<String>()->view();
  bool is_plain = !name.empty() && !syntax::is_digit(name[0]);
  for (size_t i = 0; is_plain && i < name.size(); ++i) {
    is_plain = syntax::is_ascii_identifier_part(name[i]) && name[i] != '$';
  }
  return is_plain ? name.to_utf8() : quote(name);
}

class Printer {
 public:
  Printer(Vm& vm, InspectOptions options)
      : vm_(vm), options_(options), ancestors_(vm), cycle_targets_(vm) {}

  std::string value_text(Handle<Value> value) {
    if (value->is_object()) return object_text(value.as<Object>());
    if (value->is_number()) return number_text(value->as_number());
    if (value->is_symbol()) return describe_symbol(value->as<Symbol>());
    if (!value->is_string()) return to_utf8(vm_, value);
    return quote_in_lines(to_string(vm_, value)->view(), indent());
  }

 private:
  size_t level() const { return ancestors_.size(); }
  size_t indent() const { return level() * indent_step; }
  std::string raw_value_text(Value value) { return value_text(Local(vm_, value)); }

  // Counts from 1; 0 if `object` is not there.
  static size_t position_in(const LocalList& list, Value object) {
    for (size_t i = 0; i < list.size(); ++i) {
      if (list[i]->is_identical(object)) return i + 1;
    }
    return 0;
  }

  std::string object_text(Handle<Object> object) {
    vm_.check_native_stack();
    if (ancestors_.contains(object)) {
      if (!cycle_targets_.contains(object)) cycle_targets_.push_back(object);
      return fmt::format("[Circular *{}]", position_in(cycle_targets_, object));
    }

    const std::optional<std::string> summary = summarize(object);
    const LocalList keys = shown_keys(object, summary.value_or(""));
    if (summary && keys.empty()) return *summary;
    Listing listing{.label = summary ? *summary : label_of(object)};
    if (is_list(object)) listing = {listing.label, '[', ']', {}, true};
    if (keys.empty() && !has_contents(object)) return lay_out(listing, indent(), 0);
    if (level() > options_.depth || bytes_laid_out_ > most_bytes_laid_out) {
      return object->prototype() ? '[' + tagged_name(object, "") + ']' : tagged_name(object, "");
    }

    last_opened_level_ = level();
    ancestors_.push_back(object);
    list_contents(object, listing);
    for (size_t i = 0; i < keys.size(); ++i) {
      listing.entries.push_back(key_text(keys.key(i)).append(": "));
      listing.entries.back() += property_text(object, keys.key(i));
      listing.is_numeric = listing.is_cut_short = false;
    }
    ancestors_.pop_back();

    if (const size_t number = position_in(cycle_targets_, object)) {
      listing.label =
          fmt::format("<ref *{}>{}{}", number, listing.label.empty() ? "" : " ", listing.label);
    }
    std::string text = lay_out(std::move(listing), indent(), last_opened_level_ - level());
    bytes_laid_out_ += text.size();
    return text;
  }

  static bool is_list(Object* object) {
    return object->is<Array>() || object->is<TypedArray>() || object->is<Arguments>();
  }

  bool has_contents(Object* object) const {
    if (const auto size = item_count(vm_, object)) return *size > 0;
    return object->is<KeyedCollection>() || object->is<Promise>() || object->is<WeakRef>() ||
           object->is<ArrayBuffer>() || object->is<DataView>() || object->is<CollectionIterator>();
  }

  // Such as "Point", "Map(2)" or "Object [Math]".
  std::string tagged_name(Object* object, const std::string& size) const {
    std::string name;
    for (Object* holder = object->prototype(); holder && name.empty();
         holder = holder->prototype()) {
      const Value constructor = peek_property(holder, vm_.names.constructor);
      if (constructor.is_callable()) name = function_name(vm_, constructor.as<Object>());
    }
    if (name.empty()) return fmt::format("[{}{}: null prototype]", kind_name(object->kind()), size);
    const std::string tag = object->is<TypedArray>()
                                ? typed_array_name(object->as<TypedArray>()->type)
                                : peek_text(object, vm_.symbols.to_string_tag);
    return name + size + (tag.empty() || tag == name ? "" : " [" + tag + ']');
  }

  std::string label_of(Object* object) const {
    if (object->is<Arguments>()) return "[Arguments]";
    if (const auto* const iterator = object->try_as<CollectionIterator>()) {
      return fmt::format("[{} {}]", object->is<MapIterator>() ? "Map" : "Set",
                         iterator->yields == IterationKind::Entries ? "Entries" : "Iterator");
    }
    const auto size = item_count(vm_, object);
    const std::string size_text = size ? fmt::format("({})", *size) : "";
    std::string name = tagged_name(object, size_text);
    return name == "Object" || name == "Array" + size_text ? "" : name;
  }

  // The text of an object that needs braces only if it has extra properties.
  std::optional<std::string> summarize(Handle<Object> object) {
    if (Value(object).is_callable()) return function_text(object);
    if (object->is<ErrorObject>()) return error_text(object);
    if (object->is<RegExp>()) return regexp_literal_text(object->as<RegExp>());
    if (object->is<Date>()) {
      const double time = object->as<Date>()->time;
      return std::isnan(time) ? "Invalid Date" : format_iso_date(time);
    }
    if (!object->is<PrimitiveWrapper>()) return std::nullopt;
    const Local<Value> primitive(vm_, object->as<PrimitiveWrapper>()->value);
    std::string type = type_of(vm_, primitive)->to_utf8();
    type[0] = static_cast<char>(std::toupper(type[0]));
    return fmt::format("[{}: {}]", type, value_text(primitive));
  }

  std::string function_text(Object* function) const {
    const std::string name = function_name(vm_, function);
    if (function->is<Function>() && function->as<Function>()->code->is_class_constructor()) {
      Object* const base = function->prototype();
      const std::string base_name = Value(base).is_callable() ? function_name(vm_, base) : "";
      return fmt::format("[class {}{}]", name.empty() ? "(anonymous)" : name,
                         base_name.empty() ? "" : " extends " + base_name);
    }
    const std::string tag = peek_text(function, vm_.symbols.to_string_tag);
    return fmt::format("[{}{}]", tag.empty() ? "Function" : tag,
                       name.empty() ? " (anonymous)" : ": " + name);
  }

  std::string error_text(Object* error) const {
    const std::string name = peek_text(error, vm_.names.name);
    std::string text = peek_text(error, vm_.names.stack);
    if (text.empty()) {
      const std::string message = peek_text(error, vm_.names.message);
      text = message.empty() ? name : name + ": " + message;
    }
    // A subclass that sets no name would pass for its base.
    const std::string own_class = tagged_name(error, "");
    if (own_class.ends_with("Error") && name.ends_with("Error") && text.starts_with(name) &&
        text.find(own_class) > text.find('\n')) {
      text.replace(0, name.size(),
                   own_class.ends_with(name) ? own_class : own_class + " [" + name + ']');
    }
    if (options_.brackets_bare_errors && text.find("\n    at ") == std::string::npos)
      text = '[' + text + ']';
    return indent_lines(text, indent());
  }

  LocalList shown_keys(Handle<Object> object, std::string_view summary) const {
    LocalList keys(vm_);
    if (is_list(object) || object->is<PrimitiveWrapper>()) {
      // Listing the indices too would cost as much as the list is long.
      for_each_named(object, [&](PropertyKey key, Value /*value*/, Attributes attributes) {
        if ((attributes & attribute::enumerable) && !is_private_key(key)) keys.push_back(key);
      });
      return keys;
    }
    const LocalList all = own_keys(vm_, object);
    for (size_t i = 0; i < all.size(); ++i) {
      const auto property = get_own_property(vm_, object, all.key(i));
      bool is_shown = property->has(attribute::enumerable);
      if (object->is<ErrorObject>()) {
        const std::string name = describe_key(all.key(i));
        if (name == "cause" || name == "errors") is_shown = true;
        if ((name == "name" || name == "message" || name == "stack") &&
            summary.find(peek_text(object, all.key(i))) != std::string_view::npos) {
          is_shown = false;
        }
      }
      if (is_shown) keys.push_back(all[i]);
    }
    return keys;
  }

  std::string property_text(Handle<Object> object, Handle<PropertyKey> key) {
    const auto property = get_own_property(vm_, object, key);
    if (!property->is_accessor()) return value_text(property->value);
    if (!property->setter->is_callable()) return "[Getter]";
    return property->getter->is_callable() ? "[Getter/Setter]" : "[Setter]";
  }

  void list_contents(Handle<Object> object, Listing& listing) {
    auto& entries = listing.entries;
    if (is_list(object)) {
      list_elements(object, listing);
    } else if (object->is<Map>() || object->is<Set>() || object->is<CollectionIterator>()) {
      list_entries(object, listing);
    } else if (object->is<KeyedCollection>()) {
      entries.emplace_back("<items unknown>");
    } else if (object->is<WeakRef>()) {
      const Value target = object->as<WeakRef>()->target;
      entries.push_back(target.is_hole() ? "<cleared>" : raw_value_text(target));
    } else if (const auto* const promise = object->try_as<Promise>()) {
      const char* const mark = promise->state == PromiseState::Rejected ? "<rejected> " : "";
      const bool is_pending = promise->state == PromiseState::Pending;
      entries.push_back(is_pending ? "<pending>" : mark + raw_value_text(promise->result));
    } else if (const auto* const buffer = object->try_as<ArrayBuffer>()) {
      const size_t shown = std::min(buffer->byte_length, most_items);
      const std::span bytes(reinterpret_cast<const uint8_t*>(buffer->data), shown);
      const size_t rest = buffer->byte_length - shown;
      entries.push_back(fmt::format("[Uint8Contents]: <{:02x}{}>", fmt::join(bytes, " "),
                                    rest > 0 ? " ... " + counted(rest, "more byte") : ""));
      entries.push_back(fmt::format("byteLength: {}", buffer->byte_length));
    } else if (const auto* const view = object->try_as<DataView>()) {
      entries.push_back(fmt::format("byteLength: {}", view->length));
      entries.push_back(fmt::format("byteOffset: {}", view->byte_offset));
      entries.push_back("buffer: " + raw_value_text(view->buffer));
    }
  }

  // The first indices that have an element, in order, and then the length.
  std::vector<uint64_t> first_indices(Object* list, uint64_t length) const {
    std::vector<uint64_t> indices;
    if (list->is<TypedArray>()) {
      while (indices.size() < std::min(length, most_items + 1)) indices.push_back(indices.size());
    } else {
      const bool come_in_order = !list->dense_elements().empty();
      for_each_element(list, [&](uint32_t index, Value /*value*/, Attributes /*attributes*/) {
        if (index < length && !(come_in_order && indices.size() > most_items))
          indices.push_back(index);
      });
      std::ranges::sort(indices);
    }
    indices.push_back(length);
    return indices;
  }

  void list_elements(Handle<Object> list, Listing& listing) {
    const uint64_t length = *item_count(vm_, list);
    auto& entries = listing.entries;
    listing.is_numeric = true;
    uint64_t next = 0;
    for (const uint64_t index : first_indices(list, length)) {
      if (index > next && entries.size() < most_items) {
        entries.push_back('<' + counted(index - next, "empty item") + '>');
        listing.is_numeric = false;
        next = index;
      }
      if (next == length || entries.size() == most_items) break;
      const auto key = index_key(vm_, next++);
      listing.is_numeric &= get_own_property(vm_, list, key)->value->is_number();
      entries.push_back(property_text(list, key));
    }
    note_omitted(listing, length - next);
  }

  // Of a Map, a Set or what an iterator of one has yet to give.
  void list_entries(Handle<Object> object, Listing& listing) {
    const auto* const iterator = object->try_as<CollectionIterator>();
    const bool is_iterator = iterator != nullptr;
    const IterationKind yields = is_iterator         ? iterator->yields
                                 : object->is<Map>() ? IterationKind::Entries
                                                     : IterationKind::Keys;
    const bool is_map = object->is<Map>() || object->is<MapIterator>();
    LocalList pairs(vm_);
    size_t omitted = 0;
    for (const HashTable::Entry& entry : remaining_entries(object)) {
      if (entry.key.is_hole()) continue;
      if (pairs.size() == 2 * most_items) {
        ++omitted;
      } else {
        pairs.push_back(entry.key);
        pairs.push_back(is_map ? entry.value : entry.key);
      }
    }
    for (size_t i = 0; i < pairs.size(); i += 2) {
      std::string text = value_text(pairs[yields == IterationKind::Values ? i + 1 : i]);
      if (yields == IterationKind::Entries) {
        const std::string value = value_text(pairs[i + 1]);
        text = is_iterator ? fmt::format("[ {}, {} ]", text, value)
                           : fmt::format("{} => {}", text, value);
      }
      listing.entries.push_back(std::move(text));
    }
    note_omitted(listing, omitted);
  }

  static void note_omitted(Listing& listing, size_t count) {
    listing.is_cut_short = count > 0;
    if (count > 0) listing.entries.push_back("... " + counted(count, "more item"));
  }

  Vm& vm_;
  InspectOptions options_;
  LocalList ancestors_;
  LocalList cycle_targets_;
  size_t last_opened_level_ = 0;
  size_t bytes_laid_out_ = 0;
};

}  // namespace

std::string inspect(Vm& vm, Handle<Value> value, InspectOptions options) {
  return Printer(vm, options).value_text(value);
}

}  // namespace demovm
