// A file that appears under its name only when it is whole.
#pragma once

#include <string>
#include <string_view>

namespace porthole::formats {

/// If it returns false, errno says why.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Only its owner may read it, since a heap holds secrets. Every failure is a std::system_error
/// that names the file.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Without a commit, leaves what was at the path as it was.
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

  /// For a library that does the writing. It stays owned by this object.
  int descriptor() const { return descriptor_; }
  /// Throws for the current errno.
  [[noreturn]] void fail() const;

 private:
  std::string path_;
  // Both are empty when writing in place, as to a pipe.
  std::string target_;  // Where the path leads, through any links.
  std::string draft_;
  bool draft_has_name_ = false;
  int descriptor_ = -1;
};

}  // namespace porthole::formats
