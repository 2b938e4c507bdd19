// Tells a client that one of its recordings has ended by itself.
#pragma once

#include <string_view>

#include "stacks/recording_end.h"

namespace porthole {

class Session;

/// The protocol has no event for this, so it is a warning in the Console, and a line in the log.
/// `recording` is a literal, such as "The CPU profile".
OnEarlyEnd warn_on_early_end(Session& session, std::string_view recording);

}  // namespace porthole
