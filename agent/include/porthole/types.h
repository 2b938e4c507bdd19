// The small values that all parts of the host interface share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace porthole {

/// Where an object is. The agent uses it as a key and never reads through it. It must be a
/// multiple of 8; a host with finer alignment can scale its addresses.
enum class Address : std::uintptr_t { Null = 0 };

inline Address address_of(const void* object) {
  return Address{reinterpret_cast<std::uintptr_t>(object)};
}

template <typename T>
T* pointer_to(Address address) {
  return reinterpret_cast<T*>(static_cast<std::uintptr_t>(address));
}

struct AddressRange {
  Address begin{};
  Address end{};

  bool contains(Address address) const { return begin <= address && address < end; }
};

/// Chosen by the host, from 1, and never reused.
enum class ScriptId : std::uint32_t { None = 0 };

/// A place in a script. Lines and columns count from 1 throughout the host interface.
struct Location {
  ScriptId script = ScriptId::None;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// A view of characters as the VM stores them, so that no host converts text during a pause.
/// Lone surrogates are kept; bytes that are not UTF-8 show as U+FFFD.
struct Text {
  enum class Encoding : std::uint8_t { Utf8, Latin1, Utf16 };

  Text(std::string_view utf8) : data(utf8.data()), length(utf8.size()) {}
  Text(const char* utf8) : Text(std::string_view(utf8)) {}
  Text(std::u16string_view utf16)
      : data(utf16.data()), length(utf16.size()), encoding(Encoding::Utf16) {}

  static Text latin1(std::string_view bytes) {
    Text text(bytes);
    text.encoding = Encoding::Latin1;
    return text;
  }

  const void* data;
  std::size_t length;  // In code units.
  Encoding encoding = Encoding::Utf8;
};

}  // namespace porthole
