// Interns names, and lists the reserved words.
#include "syntax/names.h"

#include <utility>

namespace demovm::syntax {
namespace {

using enum TokenType;

// clang-format off
constexpr std::pair<std::u16string_view, TokenType> keywords[] = {
    {u"break", Break}, {u"case", Case}, {u"catch", Catch}, {u"class", Class}, {u"const", Const},
    {u"continue", Continue}, {u"debugger", Debugger}, {u"default", Default}, {u"delete", Delete},
    {u"do", Do}, {u"else", Else}, {u"enum", Enum}, {u"export", Export}, {u"extends", Extends},
    {u"false", False}, {u"finally", Finally}, {u"for", For}, {u"function", Function}, {u"if", If},
    {u"import", Import}, {u"in", In}, {u"instanceof", Instanceof}, {u"new", New}, {u"null", Null},
    {u"return", Return}, {u"super", Super}, {u"switch", Switch}, {u"this", This},
    {u"throw", Throw}, {u"true", True}, {u"try", Try}, {u"typeof", Typeof}, {u"var", Var},
    {u"void", Void}, {u"while", While}, {u"with", With},
};

constexpr std::u16string_view strict_words[] = {
    u"implements", u"interface", u"let", u"package", u"private", u"protected", u"public",
    u"static", u"yield",
};
// clang-format on

}  // namespace

Names::Names() {
  for (const auto& [text, token] : keywords) find_or_add(text).token = token;
  for (const auto text : strict_words) find_or_add(text).is_reserved_in_strict_code = true;
}

Name& Names::find_or_add(std::u16string_view text) {
  if (const auto found = table_.find(text); found != table_.end()) return found->second;
  const std::span<char16_t> copy = arena_.copy(text);
  const Name name{{copy.data(), copy.size()}, static_cast<uint32_t>(table_.size())};
  return table_.emplace(name.text, name).first->second;
}

}  // namespace demovm::syntax
