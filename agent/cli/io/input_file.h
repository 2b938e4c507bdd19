// A file as people save it: perhaps gzipped, perhaps with a byte order mark.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cli/io/progress.h"
#include "formats/byte_source.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace porthole::cli {

/// Gives the plain bytes, and shows a progress bar while that takes long.
class InputFile final : public formats::ByteSource {
 public:
  /// "-" is standard input. Throws std::system_error if the file cannot be opened.
  explicit InputFile(const std::string& path);

  /// Throws formats::FormatError, whose message leaves naming the file to the caller.
  std::size_t read(std::span<char> buffer) override;

 private:
  std::size_t read_raw(std::span<char> buffer);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uint64_t size_on_disk_ = 0;  // 0 for a pipe.
  bool is_at_start_ = true;
  Progress progress_;
};

}  // namespace porthole::cli
