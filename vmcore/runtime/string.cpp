#include "runtime/string.h"

#include "runtime/vm.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

// Below these lengths, a copy is about as small as a reference, and quicker to use.
constexpr uint32_t min_rope_length = 25;
constexpr uint32_t min_substring_length = 25;

void check_length(Vm& vm, size_t length) {
  if (length > String::max_length) [[unlikely]]
    throw_range_error(vm, "Invalid string length");
}

// Calls take(TextView) for each flat piece from left to right, for as long as it returns true.
template <typename Take>
void for_each_piece(const String* string, Take&& take) {
  std::vector<const String*> later;
  while (true) {
    for (; !string->is_flat(); string = string->as<Rope>()->first) {
      later.push_back(string->as<Rope>()->second);
    }
    if (!take(string->view()) || later.empty()) return;
    string = later.back();
    later.pop_back();
  }
}

// Descends into the shorter half and loops on the longer, so the depth stays below log2(length).
void write_pieces(const FlatString* out, size_t at, const String* string) {
  while (!string->is_flat()) {
    const String* const first = string->as<Rope>()->first;
    const String* const second = string->as<Rope>()->second;
    if (first->length < second->length) {
      write_pieces(out, at, first);
      at += first->length;
      string = second;
    } else {
      write_pieces(out, at + first->length, second);
      string = first;
    }
  }
  out->fill(at, string->view());
}

}  // namespace

std::u16string String::to_utf16(uint32_t max_units) const {
  std::u16string units(std::min(length, max_units), 0);
  size_t done = 0;
  for_each_piece(this, [&](TextView piece) {
    piece = piece.substr(0, units.size() - done);
    piece.copy_to(units.data() + done);
    done += piece.size();
    return done < units.size();
  });
  return units;
}

std::string String::to_utf8() const {
  return is_flat() ? view().to_utf8() : TextView(to_utf16()).to_utf8();
}

FlatString* allocate_string(Vm& vm, size_t length, bool wide) {
  check_length(vm, length);
  auto* const string = vm.heap.make<FlatString>(wide ? 2 * length : length);
  string->length = length;
  string->is_wide = wide;
  return string;
}

Local<String> new_string(Vm& vm, std::string_view utf8) {
  return TextView(utf8).is_ascii() ? new_string(vm, TextView(utf8))
                                   : new_string(vm, decode_utf8(utf8));
}

Local<String> new_string(Vm& vm, std::u16string_view units) {
  return new_string(vm, TextView(units));
}

Local<String> new_string(Vm& vm, TextView text) {
  if (text.empty()) return Local(vm, vm.names.empty.as<String>());
  if (text.size() == 1) return single_unit_string(vm, text[0]);
  FlatString* const string = allocate_string(vm, text.size(), !text.fits_latin1());
  string->fill(0, text);
  return Local<String>(vm, string);
}

Local<String> single_unit_string(Vm& vm, char16_t unit) {
  if (unit <= 0xff) return Local(vm, vm.intrinsics.single_unit_strings->at(unit).as<String>());
  FlatString* const string = allocate_string(vm, 1, true);
  string->utf16()[0] = unit;
  return Local<String>(vm, string);
}

Local<String> concat(Vm& vm, Handle<String> left, Handle<String> right) {
  if (left->length == 0) return Local(vm, right);
  if (right->length == 0) return Local(vm, left);
  const size_t length = size_t{left->length} + right->length;
  const bool wide = left->is_wide || right->is_wide;

  if (length < min_rope_length) {
    FlatString* const flat = allocate_string(vm, length, wide);
    flat->fill(0, left->view());
    flat->fill(left->length, right->view());
    return Local<String>(vm, flat);
  }
  check_length(vm, length);
  auto* const rope = vm.heap.make<Rope>();
  rope->length = length;
  rope->is_wide = wide;
  rope->first.init(left);
  rope->second.init(right);
  return Local<String>(vm, rope);
}

Local<String> substring(Vm& vm, Handle<String> string, uint32_t start, uint32_t end) {
  assert(start <= end && end <= string->length);
  const uint32_t length = end - start;
  if (length == 0) return Local(vm, vm.names.empty.as<String>());
  flatten(vm, string);
  if (length == string->length) return Local(vm, string);
  if (length == 1) return single_unit_string(vm, string->at(start));

  if (length < min_substring_length) {
    const bool wide = !string->view().substr(start, length).fits_latin1();
    FlatString* const copy = allocate_string(vm, length, wide);
    copy->fill(0, string->view().substr(start, length));
    return Local<String>(vm, copy);
  }
  auto* const part = vm.heap.make<Substring>();
  String* parent = string;
  if (const auto* const rope = parent->try_as<Rope>()) {
    parent = rope->first;
  } else if (const auto* const outer = parent->try_as<Substring>()) {
    parent = outer->parent;
    start += outer->offset;
  }
  part->length = length;
  part->is_wide = parent->is_wide;
  part->parent.init(parent->as<FlatString>());
  part->offset = start;
  return Local<String>(vm, part);
}

void flatten_rope(Vm& vm, Handle<Rope> rope) {
  FlatString* const flat = allocate_string(vm, rope->length, rope->is_wide);
  write_pieces(flat, 0, rope);
  rope->first.set(vm, flat);
  rope->second.clear();
}

bool strings_equal(Vm& vm, Handle<String> left, Handle<String> right) {
  if (*left == *right) return true;
  if (left->length != right->length || (left->is_atom && right->is_atom)) return false;
  flatten(vm, left);
  flatten(vm, right);
  return left->view() == right->view();
}

Local<Symbol> new_symbol(Vm& vm, Handle<Value> description) {
  auto* const symbol = vm.heap.make_old<Symbol>();
  symbol->description.set(vm, description->try_as<String>());
  symbol->hash = vm.next_hash();
  return Local(vm, symbol);
}

Local<Symbol> new_private_symbol(Vm& vm, Handle<Value> description) {
  auto symbol = new_symbol(vm, description);
  symbol->is_private = true;
  return symbol;
}

std::string describe_symbol(const Symbol* symbol) {
  const std::string text = symbol->description.is_hole() ? "" : symbol->description->to_utf8();
  return symbol->is_private ? text : "Symbol(" + text + ")";
}

void StringBuilder::append(char16_t unit) {
  check_length(vm_, size() + 1);
  if (unit > 0xff) widen();
  is_wide_ ? wide_.push_back(unit) : narrow_.push_back(static_cast<char>(unit));
}

void StringBuilder::append(TextView text) {
  const size_t at = size();
  check_length(vm_, at + text.size());
  if (!is_wide_ && text.fits_latin1()) {
    narrow_.resize(at + text.size());
    text.copy_to(narrow_.data() + at);
  } else {
    widen();
    wide_.resize(at + text.size());
    text.copy_to(wide_.data() + at);
  }
}

void StringBuilder::append(const String* string) {
  check_length(vm_, size() + string->length);
  for_each_piece(string, [this](TextView piece) {
    append(piece);
    return true;
  });
}

void StringBuilder::append_code_point(char32_t code_point) {
  if (code_point <= 0xffff) return append(static_cast<char16_t>(code_point));
  check_length(vm_, size() + 2);
  widen();
  syntax::append_code_point(wide_, code_point);
}

void StringBuilder::truncate(size_t size) { is_wide_ ? wide_.resize(size) : narrow_.resize(size); }

void StringBuilder::widen() {
  if (is_wide_) return;
  wide_ = TextView(narrow_).to_utf16();
  narrow_ = std::string();
  is_wide_ = true;
}

}  // namespace demovm
