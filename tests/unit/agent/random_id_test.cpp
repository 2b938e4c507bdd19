// The secret id is the system's random bytes, and there is none without them.
#include "random_id.h"

#include <catch2/catch.hpp>
#include <cerrno>
#include <cstring>

namespace {

enum class Source : unsigned char { Real, Constant, Broken };
thread_local Source source = Source::Real;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the linker's --wrap fixes these names.
extern "C" int __real_getentropy(void* bytes, std::size_t size);
extern "C" int __wrap_getentropy(void* bytes, std::size_t size) {
  if (source == Source::Real) return __real_getentropy(bytes, size);
  std::memset(bytes, 0x11, size);
  errno = ENOSYS;
  return source == Source::Broken ? -1 : 0;
}
// NOLINTEND(readability-identifier-naming)

TEST_CASE("an id comes from the system's random source") {
  source = Source::Constant;
  CHECK(porthole::random_id() == "11111111-1111-4111-9111-111111111111");
  source = Source::Broken;
  CHECK_THROWS_WITH(porthole::random_id(), Catch::Contains("Cannot make a random id"));
  source = Source::Real;
  CHECK(porthole::random_id() != porthole::random_id());
}
