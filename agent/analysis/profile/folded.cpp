// The folded stacks format.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/profile/exports.h"

namespace porthole::analysis {

void write_folded(const StackProfile& profile, const ByteSink& write_line) {
  std::vector<std::string> labels;
  for (const formats::CallFrame& frame : profile.frames) {
    // The format has no escapes.
    std::string& label = labels.emplace_back(describe(frame));
    std::ranges::replace(label, ';', ':');
    std::ranges::replace_if(label, [](unsigned char c) { return c < ' '; }, ' ');
  }
  std::vector<std::int64_t> amounts(profile.nodes.size());
  for (const auto& charge : profile.charges) amounts[charge.node] += profile.main_amount(charge);

  for (std::uint32_t node = 0; node < amounts.size(); ++node) {
    if (amounts[node] == 0) continue;
    const std::vector<std::uint32_t> stack = profile.stack(node);
    std::string line;
    for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) line += labels[*frame] + ';';
    line.pop_back();
    write_line(fmt::format("{} {}", line, amounts[node]));
  }
}

}  // namespace porthole::analysis
