// Strings and symbols. A string is Latin-1 or UTF-16, and flat, a rope or part of another.
#pragma once

#include <string>
#include <string_view>

#include "heap/handles.h"

namespace demovm {

class Vm;

// Code units in either width. A view of a heap string goes stale at the next allocation.
class TextView {
 public:
  TextView() = default;
  TextView(std::string_view latin1) : data_(latin1.data()), size_(latin1.size()) {}
  TextView(std::u16string_view units) : data_(units.data()), size_(units.size()), wide_(true) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  // A wide text may still hold only Latin-1 characters.
  bool is_wide() const { return wide_; }
  bool fits_latin1() const;
  // Only a narrow text counts.
  bool is_ascii() const;
  std::string_view latin1() const { return {static_cast<const char*>(data_), size_}; }
  std::u16string_view utf16() const { return {static_cast<const char16_t*>(data_), size_}; }

  char16_t operator[](size_t index) const {
    assert(index < size_);
    return wide_ ? static_cast<const char16_t*>(data_)[index]
                 : static_cast<const uint8_t*>(data_)[index];
  }
  // A surrogate pair as one code point; any other unit as it is.
  char32_t code_point_at(size_t index) const;
  TextView substr(size_t start, size_t count = std::string_view::npos) const {
    return wide_ ? TextView(utf16().substr(start, count)) : TextView(latin1().substr(start, count));
  }

  bool operator==(TextView other) const;
  int compare(TextView other) const;
  // The same for both widths; 28 bits, and never 0.
  uint32_t hash() const;

  void copy_to(char* latin1_out) const;
  void copy_to(char16_t* utf16_out) const;
  std::u16string to_utf16() const;
  // A lone surrogate becomes U+FFFD.
  std::string to_utf8() const;

 private:
  const void* data_ = "";
  size_t size_ = 0;
  bool wide_ = false;
};

// Each malformed sequence becomes U+FFFD.
std::u16string decode_utf8(std::string_view text);

struct String : Cell {
  static constexpr KindRange kinds{CellKind::FlatString, CellKind::Substring};
  static constexpr uint32_t max_length = (1 << 29) - 24;

  uint32_t length = 0;
  uint32_t cached_hash : 28 = 0;
  uint32_t is_wide : 1 = 0;
  uint32_t is_atom : 1 = 0;
  uint32_t is_from_source : 1 = 0;  // An atom that source code or a built-in spells out.

  // Whether view() may be called. See flatten(); to_string() also gives such a string.
  inline bool is_flat() const;
  inline TextView view() const;
  char16_t at(uint32_t index) const { return view()[index]; }
  uint32_t hash() {
    if (cached_hash == 0) cached_hash = view().hash();
    return cached_hash;
  }

  // These read any string, ropes too, without allocating in the heap.
  std::u16string to_utf16(uint32_t max_units = max_length) const;
  std::string to_utf8() const;
};

struct FlatString : String {
  static constexpr KindRange kinds{CellKind::FlatString};

  char* latin1() const { return trailing<char>(this); }
  char16_t* utf16() const { return trailing<char16_t>(this); }
  TextView text() const {
    return is_wide ? TextView(std::u16string_view(utf16(), length))
                   : TextView(std::string_view(latin1(), length));
  }

  // Copies `part` in, from the index `at` on. It must fit the string's width.
  void fill(size_t at, TextView part) const {
    is_wide ? part.copy_to(utf16() + at) : part.copy_to(latin1() + at);
  }

  void visit(auto&) {}
};

// Once flattened, `first` is a FlatString of the whole text and `second` is null.
struct Rope : String {
  static constexpr KindRange kinds{CellKind::Rope};

  Field<String> first;
  Field<String> second;

  void visit(auto& v) {
    v.field("first", first);
    v.field("second", second);
  }
};

struct Substring : String {
  static constexpr KindRange kinds{CellKind::Substring};

  Field<FlatString> parent;
  uint32_t offset = 0;

  void visit(auto& v) { v.field("parent", parent); }
};

bool String::is_flat() const { return !is<Rope>() || as<Rope>()->second.is_hole(); }

TextView String::view() const {
  assert(is_flat());
  if (is<FlatString>()) [[likely]]
    return as<FlatString>()->text();
  if (is<Rope>()) return as<Rope>()->first->as<FlatString>()->text();
  return as<Substring>()->parent->text().substr(as<Substring>()->offset, length);
}

struct Symbol : Cell {
  static constexpr KindRange kinds{CellKind::Symbol};

  Field<String> description;  // Null if it has none.
  uint32_t hash = 0;
  // A #name, or a slot of the VM's own: never inherited, listed or frozen.
  bool is_private = false;
  bool is_registered = false;  // By Symbol.for.

  void visit(auto& v) { v.field("description", description); }
};

// All that make a string throw a RangeError past String::max_length.

Local<String> new_string(Vm& vm, std::string_view utf8);
Local<String> new_string(Vm& vm, std::u16string_view units);
// `text` must not be a view of a heap string: substring() is for those.
Local<String> new_string(Vm& vm, TextView text);
// The caller fills in the characters.
FlatString* allocate_string(Vm& vm, size_t length, bool wide);
// Allocates nothing for Latin-1.
Local<String> single_unit_string(Vm& vm, char16_t unit);
Local<String> concat(Vm& vm, Handle<String> left, Handle<String> right);
// The units in [start, end), which must be within the string.
Local<String> substring(Vm& vm, Handle<String> string, uint32_t start, uint32_t end);

void flatten_rope(Vm& vm, Handle<Rope> rope);
// Works in place: afterwards string->view() may be called.
inline void flatten(Vm& vm, Handle<String> string) {
  if (!string->is_flat()) flatten_rope(vm, string.as<Rope>());
}

bool strings_equal(Vm& vm, Handle<String> left, Handle<String> right);

// `description` is a string or undefined.
Local<Symbol> new_symbol(Vm& vm, Handle<Value> description);
Local<Symbol> new_private_symbol(Vm& vm, Handle<Value> description);
// "Symbol(description)", or a private name as it is written.
std::string describe_symbol(const Symbol* symbol);

// Gathers text outside the heap. Only build(), and the error for too long a text, allocate in it.
class StringBuilder {
 public:
  explicit StringBuilder(Vm& vm) : vm_(vm) {}

  void append(char16_t unit);
  void append(TextView text);
  void append(const String* string);
  void append_ascii(std::string_view text) { append(TextView(text)); }
  void append_code_point(char32_t code_point);

  size_t size() const { return view().size(); }
  TextView view() const { return is_wide_ ? TextView(wide_) : TextView(narrow_); }
  void truncate(size_t size);
  Local<String> build() const { return new_string(vm_, view()); }

 private:
  void widen();

  Vm& vm_;
  std::string narrow_;
  std::u16string wide_;
  bool is_wide_ = false;
};

}  // namespace demovm
