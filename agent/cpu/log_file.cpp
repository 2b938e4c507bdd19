#include "cpu/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "blocked_signals.h"
#include "formats/atomic_file.h"

namespace porthole {
namespace {

/// Each flush of a compressed log is a whole gzip member, so that the file is valid at any time.
/// More often would compress less well.
constexpr std::chrono::milliseconds flush_interval{400};
constexpr mode_t owner_only = S_IRUSR | S_IWUSR;
constexpr std::size_t max_waiting_bytes = std::size_t{256} << 20;

[[noreturn]] void fail(const std::string& path) {
  throw std::system_error(errno, std::generic_category(), "Cannot write " + path);
}

}  // namespace

LogFile::LogFile(const TickLogOptions& options)
    : path_(options.path), gzip_(path_.ends_with(".gz") ? options.gzip : nullptr) {
  if (path_.ends_with(".gz") && gzip_ == nullptr) {
    throw std::invalid_argument("To write " + path_ + ", set TickLogOptions::gzip");
  }
  // It touches the file only once there are rows.
  flusher_ = std::make_unique<Ticker>(flush_interval, [this](std::int64_t) { flush(); });
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, owner_only);
  if (descriptor_ < 0) fail(path_);
  // An earlier file of this name would keep its mode.
  if (struct stat file{}; fstat(descriptor_, &file) == 0 && S_ISREG(file.st_mode)) {
    fchmod(descriptor_, owner_only);
  }
}

void LogFile::append(const formats::tick_log::Row& row) noexcept {
  const std::scoped_lock lock(mutex_);
  if (failure_) return;
  const std::size_t whole_rows = waiting_.size();
  try {
    if (whole_rows > max_waiting_bytes) {
      throw std::runtime_error("Cannot write " + path_ + " as fast as it grows");
    }
    formats::tick_log::append(waiting_, row);
  } catch (...) {
    waiting_.resize(whole_rows);
    failure_ = std::current_exception();
  }
}

void LogFile::close() {
  finish();
  if (failure_) std::rethrow_exception(failure_);
}

void LogFile::flush() noexcept {
  writing_.clear();
  {
    const std::scoped_lock lock(mutex_);
    writing_.swap(waiting_);
  }
  if (writing_.empty()) return;
  try {
    if (gzip_ != nullptr) writing_ = gzip_(writing_);
    if (!formats::write_all(descriptor_, writing_)) fail(path_);
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    waiting_.clear();  // They would follow a hole.
    if (!failure_) failure_ = std::current_exception();
  }
}

void LogFile::finish() noexcept {
  if (descriptor_ < 0) return;
  flusher_.reset();
  const SurvivableWrites survivable;
  flush();
  ::close(std::exchange(descriptor_, -1));
}

}  // namespace porthole
