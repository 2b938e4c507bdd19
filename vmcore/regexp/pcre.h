// PCRE2 in each width: `Char` is char for Latin-1 subjects, char16_t for UTF-16 and char32_t for
// code points.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace demovm::regexp {

// A match was given up.
struct MatchError {
  const char* message;
};

// One call of PCRE2, which cannot be interrupted.
struct Attempt {
  // Where a match may start.
  size_t first;
  size_t last;
  uint32_t most_steps;  // Of backtracking, at each of those positions.
};

enum class Outcome : uint8_t { Found, NotFound, Unfinished };

struct PcreOptions {
  bool is_anchored = false;
  bool joins_surrogates = false;
};

template <typename Char>
class PcreCode {
 public:
  // Throws PatternError.
  PcreCode(std::string_view ascii_pattern, PcreOptions options);

  size_t byte_size() const;
  // Whether only the first position of a search needs trying.
  bool is_anchored() const { return is_anchored_; }

 private:
  template <typename>
  friend class PcreWorkspace;

  std::shared_ptr<void> code_;
  uint32_t group_count_ = 0;
  bool is_anchored_ = false;
};

// The memory that matching needs, kept from one match to the next.
template <typename Char>
class PcreWorkspace {
 public:
  static constexpr size_t unset = SIZE_MAX;

  PcreWorkspace();

  // Unfinished if it ran out of steps. Throws MatchError.
  Outcome match(const PcreCode<Char>& code, std::basic_string_view<Char> subject, Attempt attempt);
  // The start and end of the match that was just found, and of each group.
  std::span<const size_t> offsets() const;

 private:
  std::shared_ptr<void> stack_;
  std::shared_ptr<void> context_;
  std::shared_ptr<void> data_;
  uint32_t capacity_ = 0;
};

// A piece of pattern that fails if the position is still where `group` starts.
std::string fail_unless_past(uint32_t group);

// Whether PCRE2 understands \p{`name`}.
bool is_known_property(const std::string& name);

}  // namespace demovm::regexp
