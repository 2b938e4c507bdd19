#include "regexp/matcher.h"

#include <algorithm>

#include "regexp/parser.h"
#include "syntax/characters.h"

namespace demovm::regexp {
namespace {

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
bool Matcher::run(Program& program, std::basic_string_view<Char> subject, size_t start) {
  auto& workspace = std::get<sizeof(Char) / 2>(workspaces_);
  if (!workspace) workspace.emplace();
  const auto offsets = workspace->match(program.code<Char>(), subject, start);
  if (offsets.empty()) return false;
  captures_.clear();
  for (const GroupSource& group : program.groups_)
    captures_.push_back(read_capture(group, offsets));
  return true;
}

bool Matcher::match(Program& program, std::string_view latin1, size_t start) {
  return run(program, latin1, start);
}

bool Matcher::match(Program& program, Utf16Subject subject, size_t start) {
  const std::u16string_view units = subject.text;
  if (!program.flags_.unicode) return run(program, units, start);
  if (!code_points_.load_if_ill_formed(subject)) {
    const bool is_within_pair = start < units.size() && syntax::is_trail_surrogate(units[start]);
    return run(program, units, is_within_pair ? start - 1 : start);
  }
  if (!run(program, code_points_.text(), code_points_.index_at(start))) return false;
  for (Capture& capture : captures_) {
    if (!capture.is_set()) continue;
    capture = {code_points_.offset_at(capture.start), code_points_.offset_at(capture.end)};
  }
  return true;
}

}  // namespace demovm::regexp
