// Runs regular expressions. Knows nothing of script objects.
#pragma once

#include <optional>
#include <tuple>

#include "heap/heap.h"
#include "regexp/pcre.h"
#include "regexp/translator.h"

namespace demovm::regexp {

struct Capture {
  int32_t start = -1;
  int32_t end = -1;

  bool is_set() const { return start >= 0; }
  bool is_empty() const { return start == end; }
};

// A well-formed expression. It is compiled for a width of subject when it first meets one.
class Program : public External {
 public:
  // Throws PatternError.
  Program(std::u16string source, std::u16string_view flags);

  Flags flags() const { return flags_; }
  const std::vector<NamedGroup>& names() const { return names_; }
  size_t byte_size() const { return byte_size_; }

 private:
  friend class Matcher;

  template <typename Char>
  const PcreCode<Char>& code();

  std::u16string source_;
  Flags flags_;
  std::vector<NamedGroup> names_;
  std::vector<GroupSource> groups_;
  std::tuple<std::optional<PcreCode<char>>, std::optional<PcreCode<char16_t>>> codes_;
  size_t byte_size_;
};

// One for each Vm.
class Matcher {
 public:
  // Finds the first match from `start` on; or, if sticky, at `start`. `Char` is char for Latin-1,
  // or char16_t. Throws PatternError or MatchError.
  template <typename Char>
  bool match(Program& program, std::basic_string_view<Char> subject, size_t start);

  // Of the last match that succeeded: the whole, then each group.
  std::span<const Capture> captures() const { return captures_; }

  // For matches that must leave this one's captures as they are.
  Matcher& spare() {
    if (!spare_) spare_ = std::make_unique<Matcher>();
    return *spare_;
  }

 private:
  std::tuple<std::optional<PcreWorkspace<char>>, std::optional<PcreWorkspace<char16_t>>>
      workspaces_;
  std::vector<Capture> captures_;
  std::unique_ptr<Matcher> spare_;
};

}  // namespace demovm::regexp
