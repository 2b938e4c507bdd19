#include "regexp/matcher.h"

#include <algorithm>

#include "regexp/parser.h"
#include "syntax/characters.h"

namespace demovm::regexp {
namespace {

constexpr uint32_t steps_per_turn = 500'000'000;
// When a position needs more than its share of the steps, later turns try this many times fewer.
constexpr size_t narrowing = 8;

Capture read_capture(const GroupSource& group, std::span<const size_t> offsets) {
  const size_t start = offsets[2 * group.number];
  const size_t end = offsets[2 * group.number + 1];
  const auto is_after_start = [&](uint32_t mark) { return offsets[2 * mark] > start; };
  if (start == PcreWorkspace<char>::unset ||
      std::ranges::any_of(group.repetition_starts, is_after_start)) {
    return {};
  }
  return {static_cast<int32_t>(start), static_cast<int32_t>(end)};
}

// `subject` has no lone surrogates.
bool is_within_pair(auto subject, size_t offset) {
  return offset < subject.size() && syntax::is_trail_surrogate(subject[offset]);
}

}  // namespace

Program::Program(std::u16string source, std::u16string_view flags)
    : source_(std::move(source)),
      flags_(parse_flags(flags)),
      names_(parse_pattern(source_, flags_).names),
      byte_size_(sizeof(Program) + source_.size() * sizeof(char16_t)) {}

template <typename Char>
const PcreCode<Char>& Program::code() {
  auto& code = std::get<sizeof(Char) / 2>(codes_);
  if (!code) {
    const bool joins_surrogates = flags_.unicode && sizeof(Char) == 2;
    const char32_t last_wide = flags_.unicode ? last_code_point : 0xFFFF;
    const char32_t last = sizeof(Char) == 1 ? 0xFF : last_wide;
    // Parsing again is cheaper than keeping every expression's tree.
    const Pattern pattern = parse_pattern(source_, flags_);
    const auto compile = [&](Target target) {
      Translation translation = translate(pattern, flags_, target);
      code.emplace(translation.text, PcreOptions{flags_.sticky, joins_surrogates});
      groups_ = std::move(translation.groups);
    };
    try {
      compile({last, joins_surrogates});
    } catch (const PatternError&) {
      compile({.last_character = last, .joins_surrogates = joins_surrogates, .is_compact = true});
    }
    byte_size_ += code->byte_size();
  }
  return *code;
}

template <typename Char>
Outcome Matcher::run(Program& program, std::basic_string_view<Char> subject, size_t start,
                     Search& search) {
  auto& workspace = std::get<sizeof(Char) / 2>(workspaces_);
  if (!workspace) workspace.emplace();
  const PcreCode<Char>& code = program.code<Char>();

  size_t first = start + search.passed;
  if (sizeof(Char) == 2 && program.flags_.unicode && is_within_pair(subject, first)) ++first;
  if (code.is_anchored()) search.positions = 1;
  const size_t last = std::min(first + search.positions - 1, subject.size());
  const auto steps = static_cast<uint32_t>(steps_per_turn / search.positions);
  const Outcome outcome = workspace->match(code, subject, {first, last, steps});

  if (outcome == Outcome::Found) {
    const std::span<const size_t> offsets = workspace->offsets();
    captures_.clear();
    for (const GroupSource& group : program.groups_)
      captures_.push_back(read_capture(group, offsets));
  } else if (outcome == Outcome::Unfinished) {
    if (search.positions == 1) throw MatchError{"Regular expression backtracks too much"};
    search.positions /= narrowing;
  } else if (!code.is_anchored() && last < subject.size()) {
    search.passed = last + 1 - start;
    return Outcome::Unfinished;
  }
  return outcome;
}

Outcome Matcher::advance(Program& program, std::string_view latin1, Search& search) {
  return run(program, latin1, search.start, search);
}

Outcome Matcher::advance(Program& program, Utf16Subject subject, Search& search) {
  const std::u16string_view units = subject.text;
  if (!program.flags_.unicode) return run(program, units, search.start, search);
  if (!code_points_.load_if_ill_formed(subject)) {
    return run(program, units, search.start - is_within_pair(units, search.start), search);
  }
  const Outcome outcome =
      run(program, code_points_.text(), code_points_.index_at(search.start), search);
  if (outcome != Outcome::Found) return outcome;
  for (Capture& capture : captures_) {
    if (!capture.is_set()) continue;
    capture = {code_points_.offset_at(capture.start), code_points_.offset_at(capture.end)};
  }
  return outcome;
}

}  // namespace demovm::regexp
