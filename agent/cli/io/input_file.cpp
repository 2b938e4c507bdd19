#include "cli/io/input_file.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>

namespace porthole::cli {

InputFile::InputFile(const std::string& path)
    : file_(nullptr, gzclose), progress_("Reading " + path) {
  file_.reset(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"));
  if (!file_) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error) size_on_disk_ = size;
}

std::size_t InputFile::read(std::span<char> buffer) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (is_at_start_) {
    is_at_start_ = false;
    char bytes[byte_order_mark.size()];
    const std::string_view start(bytes, read_raw(bytes));
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
      throw formats::FormatError("it is UTF-16 text; save it as UTF-8");
    }
    if (start != byte_order_mark) {
      for (auto byte = start.rbegin(); byte != start.rend(); ++byte) {
        gzungetc(static_cast<unsigned char>(*byte), file_.get());
      }
    }
  }
  const std::size_t size = read_raw(buffer);
  if (size == 0) {
    progress_.clear();
  } else {
    progress_.update(gzoffset(file_.get()), size_on_disk_);
  }
  return size;
}

std::size_t InputFile::read_raw(std::span<char> buffer) {
  const std::size_t size = gzfread(buffer.data(), 1, buffer.size(), file_.get());
  if (size > 0) return size;  // zlib keeps an error for the next call.
  int status = Z_OK;
  gzerror(file_.get(), &status);
  switch (status) {
    case Z_OK: return 0;
    case Z_ERRNO: throw formats::FormatError(std::strerror(errno));
    case Z_BUF_ERROR: throw formats::FormatError("its gzip data is cut off");
    default: throw formats::FormatError("its gzip data is damaged");
  }
}

}  // namespace porthole::cli
