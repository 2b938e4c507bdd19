#include "cli/io/output_file.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace porthole::cli {

bool is_same_file(const std::string& first, const std::string& second) {
  if (first == "-" || second == "-") return false;
  const auto resolved = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return !resolved(first).empty() && resolved(first) == resolved(second);
}

void refuse_to_replace(const std::string& input, const std::string& output) {
  if (is_same_file(input, output)) {
    throw std::runtime_error("writing " + output + " would replace the input");
  }
}

OutputFile::OutputFile(const std::string& path, Compression compression)
    : file_(path == "-" ? nullptr : std::make_unique<formats::AtomicFile>(path)),
      stream_(nullptr, gzclose) {
  const bool is_gzip = compression == Compression::Gzip || path.ends_with(".gz");
  stream_.reset(gzdopen(dup(file_ ? file_->descriptor() : STDOUT_FILENO), is_gzip ? "w1" : "wT"));
  if (!stream_) fail();
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail();
  bytes_written_ += bytes.size();
}

void OutputFile::commit() {
  if (gzclose(stream_.release()) != Z_OK) fail();
  if (file_) file_->commit();
}

void OutputFile::fail() const {
  if (file_) file_->fail();
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace porthole::cli
