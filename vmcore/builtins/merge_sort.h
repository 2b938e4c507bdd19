// A stable sort that stays within bounds whatever the comparison answers, as one supplied by script
// may contradict itself. The standard library's sorts do not promise that.
#pragma once

#include <algorithm>
#include <vector>

namespace demovm {

template <typename T, typename Less>
void merge_sort(std::vector<T>& items, Less&& less) {
  std::vector<T> left_half;
  for (size_t width = 1; width < items.size(); width *= 2) {
    for (size_t middle = width; middle < items.size(); middle += 2 * width) {
      // Sorted input takes linear time.
      if (width > 2 && !less(items[middle], items[middle - 1])) continue;
      const auto end = items.begin() + std::min(middle + width, items.size());
      auto right = items.begin() + middle;
      auto out = right - width;
      left_half.assign(out, right);
      for (const T& left : left_half) {
        while (right != end && less(*right, left)) *out++ = *right++;
        *out++ = left;
      }
    }
  }
}

}  // namespace demovm
