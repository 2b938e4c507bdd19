// A number as JavaScript shows it: whole numbers in full, and others in the fewest digits.
#pragma once

#include <array>
#include <string_view>

namespace porthole::cdp {

class NumberText {
 public:
  explicit NumberText(double number);
  NumberText(const NumberText&) = delete;

  std::string_view view() const { return text_; }

 private:
  std::array<char, 32> digits_;
  std::string_view text_;
};

}  // namespace porthole::cdp
