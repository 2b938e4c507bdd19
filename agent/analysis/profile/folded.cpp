// The folded stacks format.
#include <algorithm>

#include "analysis/profile/exports.h"
#include "cdp/printable.h"

namespace porthole::analysis {

void write_folded(const StackProfile& profile, const ByteSink& write) {
  std::vector<std::string> labels;
  for (const formats::CallFrame& frame : profile.frames) {
    // The format has no escapes.
    std::string label = describe(frame);
    std::ranges::replace(label, ';', ':');
    std::ranges::replace_if(label, [](unsigned char c) { return c < ' '; }, ' ');
    labels.push_back(cdp::printable(label) + ';');
  }
  std::vector<std::int64_t> amounts(profile.nodes.size());
  for (const auto& charge : profile.charges) amounts[charge.node] += profile.main_amount(charge);

  std::string line;
  for (std::uint32_t node = 0; node < amounts.size(); ++node) {
    if (amounts[node] == 0) continue;
    const std::vector<std::uint32_t> stack = profile.stack(node);
    line.clear();
    for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) line += labels[*frame];
    line.back() = ' ';
    line += std::to_string(amounts[node]) + '\n';
    write(line);
  }
}

}  // namespace porthole::analysis
