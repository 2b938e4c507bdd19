// How a recording tells its owner that it could not go on.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace porthole {

/// Called at most once, on the VM's thread, and possibly in the middle of an allocation or a
/// collection. So it must neither call the host nor destroy the recording.
using OnEarlyEnd = std::function<void(std::string_view reason)>;

inline constexpr std::string_view out_of_memory = "there is no memory left for it";
inline constexpr std::string_view too_many_stacks = "it has reached the limit on distinct stacks";
inline constexpr std::string_view too_many_samples = "it has reached the limit on samples";

inline std::string early_end_message(std::string_view recording, std::string_view reason) {
  return std::string(recording) + " has stopped recording, because " + std::string(reason) +
         ". Stop it to get what it has.";
}

}  // namespace porthole
