#include "regexp/parser.h"

#include <algorithm>
#include <utility>

#include "regexp/scanner.h"

namespace demovm::regexp {
namespace {

using Kind = Node::Kind;

constexpr size_t deepest_nesting = 250;
// The tree takes a hundred times the memory of its source, and PCRE2 would refuse it anyway.
constexpr size_t longest_source = 1 << 18;

Node parent_of(Node parent, Node child) {
  parent.children.push_back(std::move(child));
  return parent;
}

Node simplified(Node list) {
  if (list.children.size() == 1) return std::move(list.children[0]);
  return list;
}

// What "\1" and "\k" mean depends on groups that may come later, so those are listed first.
Pattern list_groups(std::u16string_view source) {
  Pattern pattern{};
  bool in_class = false;
  for (Scanner in(source, {}, false); !in.at_end();) {
    const char32_t c = in.read_character();
    if (c == '\\' && !in.at_end()) in.read_character();
    if (c == '[' || c == ']') in_class = c == '[';
    if (c != '(' || in_class) continue;
    if (in.peek() != '?') ++pattern.group_count;
    if (in.peek(2) == '=' || in.peek(2) == '!' || !in.accept(u"?<")) continue;
    const std::u16string name = in.read_group_name();
    if (std::ranges::count(pattern.names, name, &NamedGroup::name) > 0) {
      throw PatternError{"Duplicate capture group name"};
    }
    pattern.names.push_back({name, ++pattern.group_count});
  }
  return pattern;
}

class Parser {
 public:
  Parser(std::u16string_view source, Flags flags)
      : flags_(flags), pattern_(list_groups(source)), in_(source, flags, !pattern_.names.empty()) {}

  Pattern parse() && {
    pattern_.root = parse_alternatives();
    if (!in_.at_end()) throw PatternError{"Unmatched ')'"};
    return std::move(pattern_);
  }

 private:
  Node parse_alternatives() {
    Node alternatives{Kind::Alternatives};
    do {
      Node sequence{Kind::Sequence};
      while (!in_.at_end() && in_.peek() != '|' && in_.peek() != ')') {
        sequence.children.push_back(parse_term());
      }
      alternatives.children.push_back(simplified(std::move(sequence)));
    } while (in_.accept(u"|"));
    return simplified(std::move(alternatives));
  }

  Node parse_term() {
    if (in_.accept(u"^")) return {Kind::Start};
    if (in_.accept(u"$")) return {Kind::End};
    if (in_.accept(u"\\b")) return {Kind::WordBoundary};
    if (in_.accept(u"\\B")) return {Kind::WordBoundary, true};
    if (auto behind = parse_lookaround(Kind::Lookbehind, u"(?<=", u"(?<!"))
      return std::move(*behind);
    auto ahead = parse_lookaround(Kind::Lookahead, u"(?=", u"(?!");
    if (ahead && flags_.unicode) return std::move(*ahead);

    Node atom = ahead ? std::move(*ahead) : parse_atom();
    std::optional<Node> repeat = parse_quantifier();
    if (!repeat) return atom;
    repeat->is_lazy = in_.accept(u"?");
    return parent_of(std::move(*repeat), std::move(atom));
  }

  std::optional<Node> parse_lookaround(Kind kind, std::u16string_view positive,
                                       std::u16string_view negative) {
    const bool is_negated = in_.accept(negative);
    if (!is_negated && !in_.accept(positive)) return std::nullopt;
    return parent_of({kind, is_negated}, parse_group_body());
  }

  std::optional<Node> parse_quantifier() {
    const auto repeat = [](uint32_t min, uint32_t max) {
      return Node{.kind = Kind::Repeat, .min = min, .max = max};
    };
    if (in_.accept(u"*")) return repeat(0, Node::unbounded);
    if (in_.accept(u"+")) return repeat(1, Node::unbounded);
    if (in_.accept(u"?")) return repeat(0, 1);

    Scanner ahead = in_;
    const auto min = ahead.accept(u"{") ? ahead.read_decimal() : std::nullopt;
    if (!min) return std::nullopt;
    const uint32_t max = ahead.accept(u",") ? ahead.read_decimal().value_or(Node::unbounded) : *min;
    if (!ahead.accept(u"}")) return std::nullopt;
    if (*min > max) throw PatternError{"numbers out of order in {} quantifier"};
    in_ = ahead;
    return repeat(*min, max);
  }

  Node parse_atom() {
    if (in_.accept(u"(?:")) return parse_group_body();
    if (in_.accept(u"(")) return parse_capture();
    if (in_.accept(u"[")) return in_.read_class();
    if (in_.accept(u"\\")) return parse_escape();
    if (in_.accept(u".")) {
      return characters((flags_.dot_all ? CharSet() : line_terminators()).complement());
    }
    if (parse_quantifier()) throw PatternError{"Nothing to repeat"};
    const char32_t c = in_.read_character();
    if (flags_.unicode && (c == '{' || c == '}' || c == ']')) {
      throw PatternError{"Lone quantifier brackets"};
    }
    return characters({{c}});
  }

  Node parse_capture() {
    if (in_.accept(u"?<")) {
      in_.read_group_name();
    } else if (in_.peek() == '?') {
      throw PatternError{"Invalid group"};
    }
    const uint32_t group = ++groups_opened_;
    return parent_of({.kind = Kind::Capture, .group = group}, parse_group_body());
  }

  Node parse_group_body() {
    if (++depth_ > deepest_nesting) throw PatternError{"Groups are nested too deeply"};
    Node body = parse_alternatives();
    if (!in_.accept(u")")) throw PatternError{"Unterminated group"};
    --depth_;
    return body;
  }

  Node parse_escape() {
    Scanner ahead = in_;
    const uint32_t group = in_.peek() == '0' ? 0 : ahead.read_decimal().value_or(0);
    if (group > 0 && group <= pattern_.group_count) {
      in_ = ahead;
      return {.kind = Kind::Backreference, .group = group};
    }
    if (pattern_.names.empty() || !in_.accept(u"k<")) return in_.read_escape();
    const auto named = std::ranges::find(pattern_.names, in_.read_group_name(), &NamedGroup::name);
    if (named == pattern_.names.end()) throw PatternError{"Invalid named capture referenced"};
    return {.kind = Kind::Backreference, .group = named->group};
  }

  Flags flags_;
  Pattern pattern_;
  Scanner in_;
  uint32_t groups_opened_ = 0;
  size_t depth_ = 0;
};

}  // namespace

Flags parse_flags(std::u16string_view text) {
  Flags flags;
  for (const char16_t letter : text) {
    const auto* const flag = std::ranges::find(flag_table, letter, &FlagInfo::letter);
    if (flag == flag_table.end() || std::exchange(flags.*flag->member, true)) {
      throw PatternError{"Invalid flags"};
    }
  }
  return flags;
}

Pattern parse_pattern(std::u16string_view source, Flags flags) {
  if (source.size() > longest_source) throw PatternError{"Regular expression is too large"};
  return Parser(source, flags).parse();
}

std::u16string describe_error(const PatternError& error, std::u16string_view source,
                              std::u16string_view flags) {
  constexpr size_t most_quoted = 200;
  std::u16string text = u"Invalid regular expression: /";
  text.append(source.substr(0, most_quoted)).append(source.size() > most_quoted ? u".../" : u"/");
  return text.append(flags).append(u": ").append(error.message.begin(), error.message.end());
}

std::optional<std::u16string> check(std::u16string_view source, std::u16string_view flags) {
  try {
    parse_pattern(source, parse_flags(flags));
    return std::nullopt;
  } catch (const PatternError& error) {
    return describe_error(error, source, flags);
  }
}

}  // namespace demovm::regexp
