// Boost's own generator asks the system only in some of its versions.
#include "random_id.h"

#include <unistd.h>

#include <boost/uuid/uuid_io.hpp>
#include <system_error>

namespace porthole {

std::string random_id() {
  boost::uuids::uuid id{};
  if (getentropy(id.begin(), id.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "Cannot make a random id");
  }
  // The bits that mark a UUID as a random one.
  id.data[6] = (id.data[6] & 0x0f) | 0x40;
  id.data[8] = (id.data[8] & 0x3f) | 0x80;
  return to_string(id);
}

}  // namespace porthole
