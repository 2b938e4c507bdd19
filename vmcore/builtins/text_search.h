// What the methods of strings and regular expressions share: searching, and "$" in replacements.
#pragma once

#include "runtime/string.h"

namespace demovm {

inline constexpr size_t not_found = std::string_view::npos;

// The first match that starts at or after `from`.
size_t find_text(TextView text, TextView part, size_t from = 0);
// The last match that starts at or before `from`.
size_t find_last_text(TextView text, TextView part, size_t from);

// One match, as script sees it.
struct Substitution {
  Handle<String> subject;  // Flat.
  size_t position;
  const LocalList& captures;  // The whole match, then each group: flat strings, or undefined.
  Handle<Value> groups;       // By name; or undefined.
};

// The second argument of replace(): a function, or a text in which $1, $& and the like are filled
// in.
class Replacement {
 public:
  Replacement(Vm& vm, Handle<Value> replacement);

  bool is_function() const { return replacement_->is_callable(); }
  // The text, if it is the same for every match; else null.
  String* fixed_text() const { return is_fixed_ ? replacement_->as<String>() : nullptr; }
  void append_to(StringBuilder& out, const Substitution& match) const;

 private:
  void append_call(StringBuilder& out, const Substitution& match) const;
  size_t append_reference(StringBuilder& out, const Substitution& match, size_t dollar) const;

  Vm& vm_;
  Local<Value> replacement_;
  bool is_fixed_ = false;
};

}  // namespace demovm
