// The draft has no name while it is written, so a program that is killed leaves nothing behind.
#include "formats/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

namespace porthole::formats {
namespace {

namespace fs = std::filesystem;

constexpr const char* descriptors = "/proc/self/fd/";
constexpr int for_writing = O_WRONLY | O_CLOEXEC;
constexpr mode_t owner_only = S_IRUSR | S_IWUSR;

/// A device, a pipe, or a name for an open descriptor such as /dev/stdout. Renaming would replace
/// it, not write to it.
bool is_stream(const std::string& path) {
  std::error_code unknown;
  const fs::file_status target = fs::status(path, unknown);
  return (exists(target) && !is_regular_file(target)) ||
         (fs::is_symlink(path, unknown) &&
          (path.starts_with("/dev/") || path.starts_with("/proc/")));
}

fs::path follow_links(const fs::path& path, std::error_code& error) {
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  // That leaves a link to a file which does not exist yet.
  for (std::error_code no_file; !error && fs::is_symlink(target, no_file);) {
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target, error), error);
  }
  return target;
}

}  // namespace

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
  if (is_stream(path_)) {
    descriptor_ = open(path_.c_str(), for_writing | O_APPEND);
  } else {
    std::error_code error;
    const fs::path target = follow_links(path_, error);
    if (error) throw std::system_error(error, "cannot write " + path_);
    target_ = target;
    draft_ = target.parent_path() / (".porthole-" + std::to_string(std::random_device()()));
    if (access(descriptors, F_OK) == 0) {
      descriptor_ = open(target.parent_path().c_str(), for_writing | O_TMPFILE, owner_only);
    }
    if (descriptor_ < 0) {  // NFS has no nameless files, and a chroot may have no /proc.
      descriptor_ = open(draft_.c_str(), for_writing | O_CREAT | O_EXCL, owner_only);
      draft_has_name_ = descriptor_ >= 0;
    }
  }
  if (descriptor_ < 0) fail();
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (draft_has_name_) unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) fail();
}

void AtomicFile::commit() {
  // A link cannot replace a file, so the draft takes a name of its own first.
  if (!draft_.empty() && !draft_has_name_) {
    const std::string nameless = descriptors + std::to_string(descriptor_);
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail();
    draft_has_name_ = true;
  }
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (draft_has_name_ && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_has_name_ = false;
}

void AtomicFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

}  // namespace porthole::formats
