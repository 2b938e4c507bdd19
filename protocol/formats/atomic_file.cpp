#include "formats/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace porthole::formats {

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
  struct stat status{};
  if (lstat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    // Renaming would replace the device, pipe or link, not write to it.
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  } else {
    draft_path_ = path_ + ".partial-XXXXXX";
    descriptor_ = mkostemp(draft_path_.data(), O_CLOEXEC);
  }
  if (descriptor_ < 0) fail();
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_path_.empty()) unlink(draft_path_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void AtomicFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!draft_path_.empty() && std::rename(draft_path_.c_str(), path_.c_str()) != 0) fail();
  draft_path_.clear();
}

void AtomicFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

}  // namespace porthole::formats
