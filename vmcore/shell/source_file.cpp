#include "shell/source_file.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "runtime/string.h"

namespace demovm {
namespace {

std::string read_bytes(const std::string& path) {
  const auto fail = [&path](int cause) {
    throw std::system_error(cause, std::generic_category(), "cannot read " + path);
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail(errno);

  std::string bytes;
  std::array<char, 16384> block;
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > String::max_length) fail(EFBIG);
  }
  if (std::ferror(file.get()) != 0) fail(errno);
  return bytes;
}

std::u16string decode_utf16(std::string_view bytes, bool is_big_endian) {
  std::u16string text;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const uint8_t high = bytes[is_big_endian ? i : i + 1];
    const uint8_t low = bytes[is_big_endian ? i + 1 : i];
    text += static_cast<char16_t>(high << 8 | low);
  }
  return text;
}

}  // namespace

std::u16string read_source_file(const std::string& path) {
  const std::string bytes = read_bytes(path);
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  const bool is_utf16 = is_big_endian || bytes.starts_with("\xFF\xFE");
  std::u16string text = is_utf16 ? decode_utf16(bytes, is_big_endian) : decode_utf8(bytes);
  if (text.starts_with(u'\uFEFF')) text.erase(0, 1);
  return text;
}

}  // namespace demovm
