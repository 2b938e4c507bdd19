#include "runtime/atoms.h"

#include "runtime/conversions.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

FlatString* find_atom(Vm& vm, TextView text, uint32_t hash) {
  return vm.atoms.find<FlatString>(hash, [text](FlatString* atom) { return atom->text() == text; });
}

void register_atom(Vm& vm, FlatString* string, uint32_t hash) {
  vm.atoms.insert(hash, string);
  string->cached_hash = hash;
  string->is_atom = true;
}

// `text` gives the characters, and is asked again after the allocation.
FlatString* add_atom(Vm& vm, uint32_t hash, auto&& text) {
  const size_t length = text().size();
  const bool wide = !text().fits_latin1();
  auto* const atom = vm.heap.make_old<FlatString>(wide ? 2 * length : length);
  atom->length = length;
  atom->is_wide = wide;
  atom->fill(0, text());
  register_atom(vm, atom, hash);
  return atom;
}

FlatString* intern(Vm& vm, TextView text) {
  const uint32_t hash = text.hash();
  FlatString* const atom = find_atom(vm, text, hash);
  return atom != nullptr ? atom : add_atom(vm, hash, [text] { return text; });
}

Local<String> intern_source(Vm& vm, TextView text) {
  FlatString* const atom = intern(vm, text);
  atom->is_from_source = true;
  return Local<String>(vm, atom);
}

}  // namespace

Local<String> source_atom(Vm& vm, std::string_view utf8) {
  return TextView(utf8).is_ascii() ? intern_source(vm, utf8) : source_atom(vm, decode_utf8(utf8));
}

Local<String> source_atom(Vm& vm, std::u16string_view units) { return intern_source(vm, units); }

Local<PropertyKey> source_key(Vm& vm, std::string_view utf8) {
  return string_key(vm, source_atom(vm, utf8));
}

Local<PropertyKey> source_key(Vm& vm, std::u16string_view units) {
  return string_key(vm, source_atom(vm, units));
}

Local<String> text_atom(Vm& vm, TextView text) { return Local<String>(vm, intern(vm, text)); }

Local<PropertyKey> text_key(Vm& vm, TextView text) {
  if (const auto index = parse_array_index(text)) return Local(vm, PropertyKey::from_index(*index));
  return Local(vm, PropertyKey(intern(vm, text)));
}

Local<PropertyKey> string_key(Vm& vm, Handle<String> string) {
  flatten(vm, string);
  if (const PropertyKey key = find_key(vm, string); !key.is_hole()) return Local(vm, key);
  if (string->is<FlatString>() && !vm.heap.is_young(Value(*string))) {
    register_atom(vm, string->as<FlatString>(), string->hash());
    return Local(vm, PropertyKey(*string));
  }
  return Local(vm, PropertyKey(add_atom(vm, string->hash(), [string] { return string->view(); })));
}

Local<PropertyKey> index_key(Vm& vm, uint64_t index) {
  if (index <= PropertyKey::max_index) return Local(vm, PropertyKey::from_index(index));
  return text_key(vm, TextView(std::to_string(index)));
}

PropertyKey find_key(Vm& vm, String* string) {
  const TextView text = string->view();
  if (const auto index = parse_array_index(text)) return PropertyKey::from_index(*index);
  return PropertyKey(string->is_atom ? string : find_atom(vm, text, string->hash()));
}

std::optional<uint32_t> parse_array_index(TextView text) {
  constexpr size_t max_digits = 10;
  if (text.empty() || text.size() > max_digits) return std::nullopt;
  uint64_t index = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] < '0' || text[i] > '9' || (i > 0 && index == 0)) return std::nullopt;
    index = index * 10 + (text[i] - '0');
  }
  if (index > PropertyKey::max_index) return std::nullopt;
  return static_cast<uint32_t>(index);
}

Local<Value> key_to_value(Vm& vm, Handle<PropertyKey> key) {
  if (key->is_index()) return to_string(vm, key);
  return Local<Value>(vm, key);
}

std::string describe_key(PropertyKey key) {
  if (key.is_index()) return std::to_string(key.as_index());
  return key.is_symbol() ? describe_symbol(key.as<Symbol>()) : key.as<String>()->to_utf8();
}

}  // namespace demovm
