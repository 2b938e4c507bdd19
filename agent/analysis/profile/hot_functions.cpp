#include "analysis/profile/hot_functions.h"

#include <algorithm>
#include <map>

#include "formats/children.h"

namespace porthole::analysis {

std::vector<HotFunction> find_hot_functions(const StackProfile& profile) {
  const auto& nodes = profile.nodes;
  std::vector<HotFunction> functions(profile.frames.size());
  std::vector<std::int64_t> below(nodes.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::int64_t> calls;  // By callee and caller.
  for (const StackProfile::Charge& charge : profile.charges) {
    const auto [frame, parent] = nodes[charge.node];
    const std::int64_t amount = profile.main_amount(charge);
    functions[frame].self += amount;
    below[charge.node] += amount;
    if (parent != 0 && amount > 0) calls[{frame, nodes[parent].frame}] += amount;
  }
  if (!nodes.empty()) functions[nodes[0].frame].total = below[0];
  for (std::size_t node = nodes.size(); node-- > 1;) below[nodes[node].parent] += below[node];

  std::vector<std::uint32_t> activations(functions.size());
  std::vector<std::uint32_t> stack;
  formats::Children(nodes).walk(
      [&](std::uint32_t node) {
        const std::uint32_t frame = stack.emplace_back(nodes[node].frame);
        functions[frame].frame = frame;
        if (activations[frame]++ == 0 && node != 0) functions[frame].total += below[node];
      },
      [&] {
        --activations[stack.back()];
        stack.pop_back();
      });

  for (const auto& [call, amount] : calls) {
    functions[call.first].callers.push_back({call.second, amount});
  }
  std::erase_if(functions, [](const HotFunction& function) { return function.total == 0; });
  for (HotFunction& function : functions) {
    std::ranges::stable_sort(function.callers, std::greater(), &HotFunction::Caller::self);
  }
  std::ranges::stable_sort(functions, std::greater(),
                           [](const HotFunction& f) { return std::pair(f.self, f.total); });
  return functions;
}

}  // namespace porthole::analysis
