#include "function_names.h"

#include <algorithm>
#include <vector>

namespace porthole::lua {
namespace {

using Tokens = std::vector<std::string_view>;

/// Minified code has lines too long to scan for each of their functions.
constexpr std::size_t max_line_length = 2000;

bool is_word(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
bool is_quote(char c) { return c == '"' || c == '\''; }
bool is_in_path(char c) { return is_word(c) || c == '.' || c == ':'; }

/// Dotted names and quoted strings are one token each.
Tokens split(std::string_view line) {
  Tokens tokens;
  for (std::size_t start = 0, end = 0; start < line.size(); start = end) {
    const char first = line[start];
    end = start + 1;
    if (line.substr(start).starts_with("--")) break;
    if (is_in_path(first)) {
      while (end < line.size() && is_in_path(line[end])) ++end;
    } else if (is_quote(first)) {
      while (end < line.size() && line[end] != first) end += line[end] == '\\' ? 2 : 1;
      ++end;
    }
    if (first > ' ') tokens.push_back(line.substr(start, end - start));
  }
  return tokens;
}

/// The name in `name = function` or `["name"] = function`.
std::string_view assigned_name(const Tokens& tokens, std::size_t keyword) {
  if (keyword < 2 || tokens[keyword - 1] != "=") return {};
  const std::string_view target = tokens[keyword - 2];
  if (is_word(target[0])) return target;
  if (target != "]" || keyword < 3 || !is_quote(tokens[keyword - 3][0])) return {};
  return tokens[keyword - 3].substr(1, tokens[keyword - 3].size() - 2);
}

struct Candidate {
  std::string_view name;
  std::string parameters;
  std::uint32_t column;
};

Candidate read_function(const Tokens& tokens, std::size_t keyword, std::string_view line) {
  Candidate function{.column =
                         static_cast<std::uint32_t>(tokens[keyword].data() - line.data()) + 1};
  std::size_t at = keyword + 1;
  const bool is_statement = at < tokens.size() && is_word(tokens[at][0]);
  function.name = is_statement ? tokens[at++] : assigned_name(tokens, keyword);
  for (++at; at < tokens.size() && tokens[at] != ")"; ++at) function.parameters += tokens[at];
  if (is_statement && function.name.find(':') != std::string_view::npos) {
    function.parameters.insert(0, function.parameters.empty() ? "self" : "self,");
  }
  return function;
}

}  // namespace

DeclaredName find_declared_name(std::string_view line, std::string_view parameters) {
  if (line.size() > max_line_length) return {};
  const Tokens tokens = split(line);
  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "function") candidates.push_back(read_function(tokens, i, line));
  }
  const auto differs = [&](const Candidate& each) { return each.parameters != parameters; };
  if (!std::ranges::all_of(candidates, differs)) std::erase_if(candidates, differs);
  if (candidates.empty()) return {};

  DeclaredName declared{.column = candidates[0].column};
  if (std::ranges::all_of(candidates, &std::string_view::empty, &Candidate::name)) return declared;
  for (const Candidate& candidate : candidates) {
    if (!declared.name.empty()) declared.name += " or ";
    declared.name += candidate.name.empty() ? "(anonymous)" : candidate.name;
  }
  return declared;
}

}  // namespace porthole::lua
