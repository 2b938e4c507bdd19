#include "regexp/translator.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "regexp/pcre.h"
#include "syntax/characters.h"

namespace demovm::regexp {
namespace {

using Kind = Node::Kind;

constexpr uint32_t largest_count = 65535;  // PCRE2's limit.
constexpr size_t most_subroutines = 1000;
constexpr size_t long_class_size = 40;

bool has_capture(const Node& node) {
  return node.kind == Kind::Capture || std::ranges::any_of(node.children, has_capture);
}

void remove_captures(Node& node) {
  if (node.kind == Kind::Capture) node.kind = Kind::Sequence;
  for (Node& child : node.children) remove_captures(child);
}

// A lookbehind runs from right to left, so what a repetition captures last is leftmost. This makes
// `(a){3}` into `(a)a{2}`. The node has a fixed width.
void capture_leftmost(Node& node) {
  if (node.kind == Kind::Lookahead || node.kind == Kind::Lookbehind) return;
  if (node.kind == Kind::Repeat && node.min > 1 && has_capture(node)) {
    Node rest = node;
    rest.max = --rest.min;
    remove_captures(rest);
    node = {.kind = Kind::Sequence, .children = {std::move(node.children[0]), std::move(rest)}};
  }
  for (Node& child : node.children) capture_leftmost(child);
}

bool can_skip_a_capture(const Node& node) {
  if (node.kind == Kind::Alternatives || (node.kind == Kind::Repeat && node.min == 0)) {
    return has_capture(node);
  }
  return std::ranges::any_of(node.children, can_skip_a_capture);
}

bool can_be_empty(const Node& node) {
  switch (node.kind) {
    case Kind::Characters: return false;
    case Kind::Alternatives: return std::ranges::any_of(node.children, can_be_empty);
    case Kind::Repeat: return node.min == 0 || can_be_empty(node.children[0]);
    case Kind::Sequence:
    case Kind::Capture: return std::ranges::all_of(node.children, can_be_empty);
    default: return true;
  }
}

// How many characters the node matches, if that is always the same.
std::optional<uint32_t> fixed_width(const Node& node) {
  if (node.kind == Kind::Characters) return 1;
  if (node.kind == Kind::Backreference || node.min != node.max) return std::nullopt;
  if (node.kind == Kind::Lookahead || node.kind == Kind::Lookbehind) return 0;
  uint64_t total = 0;
  for (const Node& child : node.children) {
    const auto width = fixed_width(child);
    if (!width) return std::nullopt;
    if (node.kind != Kind::Alternatives || &child == &node.children.front()) {
      total += *width;
    } else if (*width != total) {
      return std::nullopt;
    }
  }
  if (node.kind == Kind::Repeat) total *= node.min;
  return total <= largest_count ? std::optional<uint32_t>(total) : std::nullopt;
}

std::string character_text(char32_t c) {
  if (syntax::is_ascii_letter(c) || syntax::is_digit(c)) return {static_cast<char>(c)};
  return fmt::format("\\x{{{:x}}}", uint32_t{c});
}

class Translator {
 public:
  Translator(const Pattern& pattern, Flags flags, Target target)
      : flags_(flags),
        target_(target),
        groups_(pattern.group_count + 1),
        is_closed_(pattern.group_count + 1) {}

  Translation translate(const Node& root) && {
    std::string text = text_of(root);
    if (!subroutines_.empty()) text += "(?(DEFINE)" + subroutines_ + ')';
    return {std::move(text), std::move(groups_)};
  }

 private:
  std::string text_of(const Node& node) {
    switch (node.kind) {
      case Kind::Characters: {
        const std::string text = characters_text(node);
        return target_.is_compact && text.size() > long_class_size ? shared(text) : text;
      }
      case Kind::Sequence: return joined(node, "");
      case Kind::Alternatives: return "(?:" + joined(node, "|") + ')';
      case Kind::Capture: return capture_text(node);
      case Kind::Backreference: return backreference_text(node);
      case Kind::Repeat: return repeat_text(node);
      case Kind::Lookahead: return (node.is_negated ? "(?!" : "(?=") + contents(node) + ')';
      case Kind::Lookbehind: return lookbehind_text(node);
      case Kind::Start: return flags_.multiline ? "(?<!" + within_line() + ')' : "\\A";
      case Kind::End: return flags_.multiline ? "(?!" + within_line() + ')' : "\\z";
      case Kind::WordBoundary: return node.is_negated ? "\\B" : "\\b";
    }
    return "";
  }

  std::string joined(const Node& node, std::string_view separator) {
    std::string text;
    for (const Node& child : node.children) {
      if (&child != &node.children.front()) text += separator;
      text += text_of(child);
    }
    return text;
  }

  // The node's child, to go between brackets.
  std::string contents(const Node& node) {
    const Node& child = node.children[0];
    return child.kind == Kind::Alternatives ? joined(child, "|") : text_of(child);
  }

  // Leaves out what no subject has; PCRE2 would refuse it.
  CharSet possible(const CharSet& set) const {
    if (target_.joins_surrogates) return set.without({0xD800, 0xDFFF});
    if (target_.last_character == last_code_point) return set;
    return set.without({target_.last_character + 1, last_code_point});
  }

  static std::string class_text(const CharSet& set, bool is_negated,
                                const std::string& properties) {
    if (set.ranges().empty() && properties.empty()) return is_negated ? "(?s:.)" : "[^\\s\\S]";
    std::string text = is_negated ? "[^" : "[";
    for (const CharRange range : set.ranges()) {
      text += character_text(range.first);
      if (range.last > range.first) text += '-' + character_text(range.last);
    }
    return text + properties + ']';
  }

  std::string set_text(const CharSet& wanted) const {
    const CharSet set = possible(wanted);
    const auto& ranges = set.ranges();
    if (ranges.size() == 1 && ranges[0].first == ranges[0].last)
      return character_text(ranges[0].first);
    // A class that lists only small characters becomes a bitmap.
    const bool is_open_ended = !ranges.empty() && ranges.back().last == target_.last_character;
    return class_text(is_open_ended ? possible(set.complement()) : set, is_open_ended, "");
  }

  std::string within_line() const { return set_text(line_terminators().complement()); }

  std::string characters_text(const Node& node) const {
    const CharSet set = flags_.ignore_case ? node.set.with_other_cases(flags_.unicode) : node.set;
    if (node.properties.empty()) return set_text(node.is_negated ? set.complement() : set);
    return class_text(possible(set), node.is_negated, node.properties);
  }

  std::string capture_text(const Node& node) {
    groups_[node.group].number = ++last_number_;
    groups_[node.group].repetition_starts = repetition_starts_;
    const std::string text = contents(node);
    is_closed_[node.group] = true;
    return '(' + text + ')';
  }

  std::string backreference_text(const Node& node) const {
    if (!is_closed_[node.group]) return "";  // It can have captured nothing yet.
    return fmt::format("(?{}:\\g{{{}}})", flags_.ignore_case ? "i" : "",
                       groups_[node.group].number);
  }

  // What the quantifier applies to.
  std::string repeated_text(const Node& node) {
    const Node& body = node.children[0];
    // In JavaScript, an optional repetition that matches nothing counts as a failure.
    const bool must_advance = node.min == 0 && can_be_empty(body) && !is_backwards_;
    if (must_advance || (node.max > 1 && can_skip_a_capture(body))) {
      const uint32_t start = ++last_number_;
      repetition_starts_.push_back(start);
      const std::string text = text_of(body);
      repetition_starts_.pop_back();
      return fmt::format("(?:(){}{})", text, must_advance ? fail_unless_past(start) : "");
    }
    if (body.kind == Kind::Characters || body.kind == Kind::Capture) return text_of(body);
    // PCRE2 makes a copy of a group for each count.
    const bool is_counted = node.min > 1 || (node.max > 1 && node.max != Node::unbounded);
    const uint32_t groups_before = last_number_;
    const std::string text = contents(node);
    const bool has_groups = last_number_ > groups_before;
    return target_.is_compact && is_counted && !has_groups ? shared(text) : "(?:" + text + ')';
  }

  // A call of the one subroutine with this text.
  std::string shared(const std::string& text) {
    auto known = shared_.find(text);
    if (known == shared_.end()) known = shared_.emplace(text, define(text)).first;
    return known->second;
  }

  std::string repeat_text(const Node& node) {
    if (node.min > largest_count || (node.max > largest_count && node.max < Node::unbounded)) {
      throw PatternError{"A count in {} may be at most 65535"};
    }
    const std::string text = repeated_text(node);
    // PCRE2 runs "(?s:.)*" as a loop of groups, and "(?s:.*)" as one step.
    const bool is_any = text == "(?s:.)";
    const std::string max = node.max == Node::unbounded ? "" : std::to_string(node.max);
    return fmt::format("{}{{{}{}}}{}{}", is_any ? "(?s:." : text, node.min,
                       node.min == node.max ? "" : ',' + max, node.is_lazy ? "?" : "",
                       is_any ? ")" : "");
  }

  std::string lookbehind_text(const Node& node) {
    const Node& body = node.children[0];
    const auto is_fixed = [](const Node& part) { return fixed_width(part).has_value(); };
    if (body.kind == Kind::Alternatives ? std::ranges::all_of(body.children, is_fixed)
                                        : is_fixed(body)) {
      Node reordered = node;
      capture_leftmost(reordered.children[0]);
      return (node.is_negated ? "(?<!" : "(?<=") + contents(reordered) + ')';
    }
    const bool was_backwards = std::exchange(is_backwards_, true);
    const std::string text = backwards(body, "");
    is_backwards_ = was_backwards;
    return (node.is_negated ? "(?!" : "(?=") + text + ')';
  }

  // PCRE2 can look behind only by a fixed width, but from there it can look behind again. This
  // asserts that `node` ends here, and that the assertion `before` holds where it starts.
  std::string backwards(const Node& node, std::string before) {
    if (has_capture(node) || node.kind == Kind::Backreference) {
      throw PatternError{"A lookbehind of varying length cannot have captures or backreferences"};
    }
    if (fixed_width(node)) return define("(?<=(?=" + before + ')' + text_of(node) + ')');
    if (node.kind == Kind::Repeat) return repeat_backwards(node, before);
    if (node.kind == Kind::Sequence) {
      for (const Node& child : node.children) before = backwards(child, before);
      return before;
    }
    std::vector<std::string> choices;
    choices.reserve(node.children.size());
    for (const Node& child : node.children) choices.push_back(backwards(child, before));
    return define(fmt::to_string(fmt::join(choices, "|")));
  }

  std::string repeat_backwards(const Node& node, const std::string& before) {
    const Node& body = node.children[0];
    std::string rest = before;
    if (node.max == Node::unbounded) {
      const size_t loop = ++subroutine_count_;
      rest = define(loop, before + '|' + backwards(body, call(loop)));
    } else {
      for (uint32_t i = node.min; i < node.max; ++i)
        rest = define(fmt::format("{}|{}", before, backwards(body, rest)));
    }
    for (uint32_t i = 0; i < node.min; ++i) rest = backwards(body, rest);
    return rest;
  }

  // Subroutines go at the very end, where they disturb the number of no other group.
  static std::string call(size_t subroutine) { return fmt::format("(?&s{})", subroutine); }
  std::string define(const std::string& text) { return define(++subroutine_count_, text); }
  std::string define(size_t subroutine, const std::string& text) {
    if (subroutine > most_subroutines) throw PatternError{"Regular expression is too large"};
    subroutines_ += fmt::format("(?<s{}>{})", subroutine, text);
    return call(subroutine);
  }

  Flags flags_;
  Target target_;
  std::vector<GroupSource> groups_;
  std::vector<bool> is_closed_;
  std::vector<uint32_t> repetition_starts_;
  uint32_t last_number_ = 0;
  bool is_backwards_ = false;  // Then text goes into subroutines, which may have no groups.
  std::string subroutines_;
  size_t subroutine_count_ = 0;
  std::map<std::string, std::string> shared_;
};

}  // namespace

Translation translate(const Pattern& pattern, Flags flags, Target target) {
  return Translator(pattern, flags, target).translate(pattern.root);
}

}  // namespace demovm::regexp
