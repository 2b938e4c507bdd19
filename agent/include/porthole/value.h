// A value of the host's language, as the Console shows it.
#pragma once

#include <porthole/types.h>

#include <memory>
#include <string>
#include <vector>

namespace porthole {

/// A host derives from this to keep an object alive and to follow it as it moves. The destructor
/// lets the object go. It runs on the VM's thread, at the latest when the Agent is destroyed.
class Handle {
 public:
  virtual ~Handle() = default;
};

enum class ValueType : std::uint8_t {
  Undefined,
  Null,
  Boolean,
  Number,
  BigInt,
  String,
  Symbol,
  Function,
  Object,
};

/// Chooses how DevTools draws an object. It pages through a long Array or TypedArray by sending
/// JavaScript, so a host for another language leaves those two alone.
enum class Subtype : std::uint8_t {
  None,
  Array,
  TypedArray,
  ArrayBuffer,
  DataView,
  RegExp,
  Date,
  Error,
  Map,
  Set,
  WeakMap,
  WeakSet,
  WeakRef,
  Iterator,
  Generator,
  Promise,
  Proxy,
  Entry,  // One element of a collection's [[Entries]].
};

/// All text is UTF-8 that may hold lone surrogates (WTF-8). Other bytes show as U+FFFD.
struct Value {
  static Value null() { return {.type = ValueType::Null}; }
  static Value of_boolean(bool flag) { return {.type = ValueType::Boolean, .number = flag * 1.0}; }
  static Value of_number(double number) { return {.type = ValueType::Number, .number = number}; }
  static Value of_string(std::string text) {
    return {.type = ValueType::String, .text = std::move(text)};
  }

  ValueType type = ValueType::Undefined;
  Subtype subtype = Subtype::None;
  /// A number, a boolean as 0 or 1, or an Array's length.
  double number = 0;
  /// A string's contents or a BigInt's digits. For anything with a handle, what the Console prints:
  /// "Point", "Array(3)", a function's source, an error's stack. A number may have it, too.
  std::string text;
  std::string class_name;
  Location definition;  // Of a function, for a link to its source.
  /// Without one, an object is shown but cannot be expanded.
  std::shared_ptr<Handle> handle;
};

/// A place where the program was running.
struct CallSite {
  std::string function;
  std::string url;
  Location location;
};

/// Innermost first.
using StackTrace = std::vector<CallSite>;

/// Converts text as a VM stores it to the encoding of a Value.
std::string to_wtf8(Text text);
std::u16string to_utf16(std::string_view wtf8);

}  // namespace porthole
