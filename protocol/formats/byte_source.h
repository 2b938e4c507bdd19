// Where the readers get their bytes, so that they need no file system or decompressor.
#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string_view>

namespace porthole::formats {

/// Input that is cut off, inconsistent or of another kind. The message names the cause.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class ByteSource {
 public:
  /// Fills the start of `buffer` and returns how many bytes that is: 0 only at the end.
  virtual std::size_t read(std::span<char> buffer) = 0;

 protected:
  ~ByteSource() = default;
};

/// Reads text that the caller keeps alive.
class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view text) : rest_(text) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view rest_;
};

}  // namespace porthole::formats
