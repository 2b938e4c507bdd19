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
  auto& code = std::get<sizeof(Char) - 1>(codes_);
  if (!code) {
    const bool joins_surrogates = flags_.unicode && sizeof(Char) > 1;
    const char32_t last = joins_surrogates ? last_code_point : (1 << 8 * sizeof(Char)) - 1;
    // Parsing again is cheaper than keeping every expression's tree.
    const Pattern pattern = parse_pattern(source_, flags_);
    const auto compile = [&](Target target) {
      Translation translation = translate(pattern, flags_, target);
      code.emplace(translation.text, PcreOptions{flags_.sticky, joins_surrogates});
      groups_ = std::move(translation.groups);
    };
    try {
      compile({last});
    } catch (const PatternError&) {
      compile({.last_character = last, .is_compact = true});
    }
    byte_size_ += code->byte_size();
  }
  return *code;
}

template <typename Char>
bool Matcher::match(Program& program, std::basic_string_view<Char> subject, size_t start) {
  auto& workspace = std::get<sizeof(Char) - 1>(workspaces_);
  if (!workspace) workspace.emplace();
  if (sizeof(Char) > 1 && program.flags_.unicode && start > 0 && start < subject.size() &&
      syntax::is_trail_surrogate(subject[start]) && syntax::is_lead_surrogate(subject[start - 1])) {
    --start;
  }
  const auto offsets = workspace->match(program.code<Char>(), subject, start);
  if (offsets.empty()) return false;
  captures_.clear();
  for (const GroupSource& group : program.groups_)
    captures_.push_back(read_capture(group, offsets));
  return true;
}

template bool Matcher::match(Program&, std::string_view, size_t);
template bool Matcher::match(Program&, std::u16string_view, size_t);

}  // namespace demovm::regexp
