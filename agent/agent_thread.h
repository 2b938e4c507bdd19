// Starts the agent's own threads.
#pragma once

#include <functional>
#include <thread>

namespace porthole {

/// The thread blocks all signals from its first instruction, so that the host's handlers run only
/// on the host's threads. `name` is a literal of at most 15 characters.
std::thread start_thread(const char* name, std::function<void()> body);

}  // namespace porthole
