// What is at a path stays as it was until the new file is whole, however the path leads there.
#include "formats/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <catch2/catch.hpp>

#include "temporary_folder.h"

namespace porthole::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a file is replaced whole or not at all, directly or through a link") {
  const TemporaryFolder folder;
  const fs::path file = folder.path / std::string(250, 'f');
  std::ofstream(file) << "old";
  fs::create_symlink(file.filename(), folder.path / "link");
  const bool commits = GENERATE(false, true);
  {
    formats::AtomicFile replacement(GENERATE(false, true) ? file : folder.path / "link");
    replacement.write("new");
    CHECK(read_file(file) == "old");
    if (commits) replacement.commit();
  }
  CHECK(read_file(file) == (commits ? "new" : "old"));
  CHECK(fs::is_symlink(folder.path / "link"));
  CHECK(std::distance(fs::directory_iterator(folder.path), {}) == 2);
  if (commits) CHECK((fs::status(file).permissions() & fs::perms::others_all) == fs::perms::none);
}

TEST_CASE("a link is followed to a file that does not exist yet, but not round a loop") {
  const TemporaryFolder folder;
  fs::create_symlink("second", folder.path / "first");
  fs::create_symlink("file", folder.path / "second");
  formats::AtomicFile(folder.path / "first").commit();
  CHECK(fs::is_regular_file(fs::symlink_status(folder.path / "file")));
  fs::create_symlink("loop", folder.path / "loop");
  CHECK_THROWS_WITH(formats::AtomicFile(folder.path / "loop"), Catch::Contains("symbolic links"));
}

TEST_CASE("a descriptor's name, such as /dev/stdout, adds to what its file holds") {
  const TemporaryFolder folder;
  const fs::path log = folder.path / "log";
  std::ofstream(log) << "earlier, ";
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  formats::AtomicFile file("/dev/fd/" + std::to_string(descriptor));
  file.write("later");
  file.commit();
  close(descriptor);
  CHECK(read_file(log) == "earlier, later");
}

}  // namespace
}  // namespace porthole::test
