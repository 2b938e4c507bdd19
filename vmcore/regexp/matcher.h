// Runs regular expressions. Knows nothing of script objects.
#pragma once

#include <optional>
#include <tuple>

#include "heap/heap.h"
#include "regexp/code_points.h"
#include "regexp/pcre.h"
#include "regexp/translator.h"

namespace demovm::regexp {

struct Capture {
  int32_t start = -1;
  int32_t end = -1;

  bool is_set() const { return start >= 0; }
  bool is_empty() const { return start == end; }
};

template <template <typename> typename T>
using ForEachWidth =
    std::tuple<std::optional<T<char>>, std::optional<T<char16_t>>, std::optional<T<char32_t>>>;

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
  ForEachWidth<PcreCode> codes_;
  size_t byte_size_;
};

// A search for the first match from `start` on; or, if sticky, at `start`. It is made in turns of
// bounded work, between which the subject may move and the Matcher may do other searches.
struct Search {
  size_t start;
  size_t passed = 0;        // Positions that have been ruled out.
  size_t positions = 4096;  // That one turn tries. They share its steps of backtracking.
};

// One for each Vm.
class Matcher {
 public:
  // Takes one turn. Throws PatternError or MatchError.
  Outcome advance(Program& program, std::string_view latin1, Search& search);
  Outcome advance(Program& program, Utf16Subject subject, Search& search);

  // Of the last match that succeeded: the whole, then each group.
  std::span<const Capture> captures() const { return captures_; }

  // For matches that must leave this one's captures as they are.
  Matcher& spare() {
    if (!spare_) spare_ = std::make_unique<Matcher>();
    return *spare_;
  }

 private:
  template <typename Char>
  Outcome run(Program& program, std::basic_string_view<Char> subject, size_t start, Search& search);

  ForEachWidth<PcreWorkspace> workspaces_;
  CodePoints code_points_;
  std::vector<Capture> captures_;
  std::unique_ptr<Matcher> spare_;
};

}  // namespace demovm::regexp
