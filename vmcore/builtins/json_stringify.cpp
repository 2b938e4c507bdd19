// Writing JSON.
#include <fmt/format.h>

#include <cmath>

#include "builtins/builder.h"
#include "builtins/json.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

void append_quoted(StringBuilder& out, TextView text) {
  constexpr std::u16string_view meanings = u"\"\\\b\f\n\r\t";
  constexpr std::u16string_view letters = u"\"\\bfnrt";
  out.append(u'"');
  size_t plain_start = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char16_t unit = text[i];
    if (unit >= ' ' && unit != '"' && unit != '\\' && !syntax::is_surrogate(unit)) continue;
    if (text.code_point_at(i) > 0xFFFF) {
      ++i;
      continue;
    }
    out.append(text.substr(plain_start, i - plain_start));
    plain_start = i + 1;
    out.append(u'\\');
    if (const size_t found = meanings.find(unit); found != meanings.npos) {
      out.append(letters[found]);
    } else {
      out.append_ascii(fmt::format("u{:04x}", uint32_t{unit}));
    }
  }
  out.append(text.substr(plain_start));
  out.append(u'"');
}

// Number, String and Boolean objects count as what they wrap.
Local<Value> unwrap(Vm& vm, Handle<Value> value) {
  const auto* const wrapper = value->try_as<PrimitiveWrapper>();
  if (wrapper == nullptr || wrapper->value.is_symbol()) return Local(vm, value);
  if (wrapper->value.is_string()) return to_string(vm, value);
  if (wrapper->value.is_number()) return Local<Value>(vm, Value::number(to_number(vm, value)));
  return Local<Value>(vm, wrapper->value);
}

class JsonStringifier {
 public:
  JsonStringifier(Vm& vm, Handle<Value> replacer, Handle<Value> space)
      : vm_(vm), replacer_(replacer), chosen_keys_(vm), ancestors_(vm), out_(vm) {
    if (replacer->is<Array>()) choose_keys(replacer.as<Array>());
    constexpr size_t widest_gap = 10;
    const auto gap = unwrap(vm, space);
    if (gap->is_string()) gap_ = gap->as<String>()->to_utf16(widest_gap);
    if (gap->is_number()) gap_.assign(std::min(to_length(vm, gap), widest_gap), u' ');
  }

  Local<Value> stringify(Handle<Value> value) {
    const auto root = new_plain_object(vm_);
    put_own(vm_, root, vm_.names.empty, value);
    if (!append_property(root, vm_.names.empty)) return Local<Value>(vm_, Value::undefined());
    return out_.build();
  }

 private:
  void choose_keys(Handle<Array> list) {
    const uint32_t length = list->length;
    const auto seen = new_object(vm_, Value::null());
    for (uint32_t i = 0; i < length; ++i) {
      const auto item = get_index(vm_, list, i);
      const Value primitive =
          item->is<PrimitiveWrapper>() ? item->as<PrimitiveWrapper>()->value : *item;
      if (!primitive.is_string() && !primitive.is_number()) continue;
      const auto key = string_key(vm_, to_string(vm_, item));
      if (has_own_property(vm_, seen, key)) continue;
      put_own(vm_, seen, key, Value::null());
      chosen_keys_.push_back(key);
    }
  }

  // Returns false, having written nothing, for a value that JSON leaves out.
  bool append_property(Handle<Object> holder, Handle<PropertyKey> key) {
    vm_.allow_interrupt();
    auto value = get(vm_, holder, key);
    if (value->is_object()) {
      const auto to_json = get(vm_, value, vm_.names.to_json);
      if (to_json->is_callable()) value = call(vm_, to_json, value, key_to_value(vm_, key));
    }
    if (replacer_->is_callable())
      value = call(vm_, replacer_, holder, key_to_value(vm_, key), value);
    if (value->is<PrimitiveWrapper>()) value = unwrap(vm_, value);

    if (value->is_undefined() || value->is_symbol() || value->is_callable()) return false;
    if (value->is_string()) {
      flatten(vm_, value.as<String>());
      append_quoted(out_, value->as<String>()->view());
    } else if (value->is_number()) {
      const double number = value->as_number();
      out_.append_ascii(std::isfinite(number) ? number_to_text(number) : "null");
    } else if (value->is_object()) {
      append_container(value.as<Object>(), key);
    } else {
      out_.append_ascii(value->is_null() ? "null" : value->is_true() ? "true" : "false");
    }
    return true;
  }

  void append_container(Handle<Object> object, Handle<PropertyKey> key) {
    vm_.check_native_stack();
    if (ancestors_.contains(object)) {
      throw_type_error(vm_, "Converting circular structure to JSON: property '" +
                                describe_key(key) + "' closes the circle");
    }
    const bool is_array = object->is<Array>();
    out_.append(is_array ? u'[' : u'{');
    const size_t start = out_.size();
    ancestors_.push_back(object);
    if (is_array) {
      append_elements(object.as<Array>());
    } else if (replacer_->is<Array>()) {
      append_members(object, chosen_keys_);
    } else {
      append_members(object, own_keys(vm_, object, KeyFilter::EnumerableStrings));
    }
    ancestors_.pop_back();
    if (out_.size() > start) break_line();
    out_.append(is_array ? u']' : u'}');
  }

  void append_elements(Handle<Array> array) {
    const uint32_t length = array->length;
    for (uint32_t i = 0; i < length; ++i) {
      if (i > 0) out_.append(u',');
      break_line();
      if (!append_property(array, index_key(vm_, i))) out_.append_ascii("null");
    }
  }

  void append_members(Handle<Object> object, const LocalList& keys) {
    const size_t start = out_.size();
    for (size_t i = 0; i < keys.size(); ++i) {
      const size_t before = out_.size();
      if (before > start) out_.append(u',');
      break_line();
      append_quoted(out_, key_to_value(vm_, keys.key(i))->as<String>()->view());
      out_.append_ascii(gap_.empty() ? ":" : ": ");
      if (!append_property(object, keys.key(i))) out_.truncate(before);
    }
  }

  void break_line() {
    if (gap_.empty()) return;
    out_.append(u'\n');
    for (size_t i = 0; i < ancestors_.size(); ++i) out_.append(TextView(gap_));
  }

  Vm& vm_;
  Handle<Value> replacer_;
  LocalList chosen_keys_;
  std::u16string gap_;
  LocalList ancestors_;
  StringBuilder out_;
};

}  // namespace

Local<Value> json_stringify(Vm& vm, Handle<Value> value, Handle<Value> replacer,
                            Handle<Value> space) {
  return JsonStringifier(vm, replacer, space).stringify(value);
}

}  // namespace demovm
