// Where a recording or a conversion goes: a file that appears only when whole, perhaps gzipped.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "formats/atomic_file.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace porthole::cli {

enum class Compression { ByExtension, Gzip };

/// Whether two paths lead to one file, which need not exist yet. "-" is no file.
bool is_same_file(const std::string& first, const std::string& second);
/// Throws if they are.
void refuse_to_replace(const std::string& input, const std::string& output);

/// "-" is standard output. Every failure is a std::system_error that names the file.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path, Compression compression = Compression::ByExtension);

  void write(std::string_view bytes);
  /// Without this, what was at the path stays as it was.
  void commit();

  /// Before compression.
  std::uint64_t bytes_written() const { return bytes_written_; }

 private:
  [[noreturn]] void fail() const;

  std::unique_ptr<formats::AtomicFile> file_;  // Null for standard output.
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  std::uint64_t bytes_written_ = 0;
};

}  // namespace porthole::cli
