// Boost's generator reads getrandom(2) for each id, and keeps no state that a fork would share.
#include "random_id.h"

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace porthole {

std::string random_id() { return to_string(boost::uuids::random_generator()()); }

}  // namespace porthole
