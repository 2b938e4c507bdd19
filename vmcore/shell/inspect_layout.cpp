#include "shell/inspect_layout.h"

#include <fmt/format.h>
#include <uniwidth.h>

#include <algorithm>
#include <cmath>

#include "syntax/characters.h"

namespace demovm {
namespace {

constexpr size_t line_width = 80;
constexpr size_t separator_width = 2;

bool has_line_break(std::string_view text) { return text.find('\n') != std::string_view::npos; }

// Aims at a block that looks square, given that characters are taller than they are wide.
size_t choose_column_count(const std::vector<size_t>& widths, size_t entry_count, size_t indent) {
  constexpr double character_aspect = 2.5;
  constexpr size_t most_columns = 12;
  const size_t widest = std::ranges::max(widths) + separator_width;
  size_t total = 0;
  for (const size_t width : widths) total += width + separator_width;

  const bool is_uneven = total <= 5 * widest && widest > 6 + separator_width;
  if (widest * 3 + indent >= line_width || is_uneven) return 1;
  const double slack = std::sqrt(widest - static_cast<double>(total) / entry_count);
  const double typical = std::max(widest - 3.0 - slack, 1.0);
  const size_t square =
      std::lround(std::sqrt(character_aspect * typical * widths.size()) / typical);
  return std::min({square, (line_width - indent) / widest, most_columns});
}

// Replaces the entries with rows of them. Returns whether that was worth doing.
bool arrange_in_columns(Listing& listing, size_t indent) {
  const size_t count = listing.entries.size() - listing.is_cut_short;
  std::vector<size_t> widths(count);
  for (size_t i = 0; i < count; ++i) widths[i] = display_width(listing.entries[i]);
  const size_t columns = choose_column_count(widths, listing.entries.size(), indent);
  if (columns <= 1) return false;

  std::vector<size_t> column_widths(columns);
  for (size_t i = 0; i < count; ++i) {
    column_widths[i % columns] = std::max(column_widths[i % columns], widths[i]);
  }
  std::vector<std::string> rows;
  for (size_t i = 0; i < count; ++i) {
    if (i % columns == 0) rows.emplace_back();
    const std::string padding(column_widths[i % columns] - widths[i], ' ');
    const bool ends_row = i % columns == columns - 1 || i == count - 1;
    if (listing.is_numeric) rows.back() += padding;
    rows.back() += listing.entries[i];
    if (!ends_row) rows.back() += listing.is_numeric ? ", " : ", " + padding;
  }
  if (listing.is_cut_short) rows.push_back(listing.entries.back());
  listing.entries = std::move(rows);
  return true;
}

bool fits_on_one_line(const Listing& listing, const std::string& opening, size_t indent) {
  constexpr size_t margin = 10;
  size_t width = indent + display_width(opening) + margin;
  for (const std::string& entry : listing.entries) {
    if (has_line_break(entry)) return false;
    width += display_width(entry) + separator_width;
  }
  return width <= line_width && !has_line_break(opening);
}

char choose_quote(std::u16string_view text) {
  const auto has = [text](auto part) { return text.find(part) != std::u16string_view::npos; };
  if (!has(u'\'')) return '\'';
  if (!has(u'"')) return '"';
  return has(u'`') || has(u"${") ? '\'' : '`';
}

}  // namespace

std::string lay_out(Listing listing, size_t indent, size_t height) {
  constexpr size_t most_entries_ungrouped = 6;
  constexpr size_t most_levels_on_one_line = 3;
  const std::string opening = listing.label + (listing.label.empty() ? "" : " ") + listing.open;
  if (listing.entries.empty()) return opening + listing.close;

  const bool has_columns = listing.is_list && listing.entries.size() > most_entries_ungrouped &&
                           arrange_in_columns(listing, indent);
  if (!has_columns && height < most_levels_on_one_line &&
      fits_on_one_line(listing, opening, indent)) {
    return fmt::format("{} {} {}", opening, fmt::join(listing.entries, ", "), listing.close);
  }
  const std::string new_line = '\n' + std::string(indent, ' ');
  const std::string separator = ',' + new_line + "  ";
  return fmt::format("{}{}  {}{}{}", opening, new_line, fmt::join(listing.entries, separator),
                     new_line, listing.close);
}

std::string quote(TextView text) {
  constexpr std::u16string_view escaped = u"\b\t\n\f\r\\";
  constexpr std::string_view escape_letters = "btnfr\\";
  const char mark = choose_quote(text.to_utf16());
  std::string quoted(1, mark);
  for (size_t i = 0; i < text.size();) {
    const char32_t c = text.code_point_at(i);
    const size_t units = c > 0xFFFF ? 2 : 1;
    if (const size_t found = escaped.find(text[i]); found != std::u16string_view::npos) {
      quoted += {'\\', escape_letters[found]};
    } else if (c == static_cast<char32_t>(mark)) {
      quoted += {'\\', mark};
    } else if (c < 0x20 || (c >= 0x7F && c <= 0x9F)) {
      quoted += fmt::format("\\x{:02X}", uint32_t{c});
    } else if (syntax::is_surrogate(c)) {
      quoted += fmt::format("\\u{:x}", uint32_t{c});
    } else {
      quoted += text.substr(i, units).to_utf8();
    }
    i += units;
  }
  return quoted + mark;
}

std::string quote_in_lines(TextView text, size_t indent) {
  constexpr size_t most_shown = 10000;
  constexpr size_t never_split = 16;
  const TextView shown = text.substr(0, most_shown);
  const bool splits = shown.size() > never_split && shown.size() + indent + 4 > line_width;

  std::string result;
  size_t start = 0;
  for (size_t end = 1; splits && end < shown.size(); ++end) {
    if (shown[end - 1] != '\n') continue;
    result += quote(shown.substr(start, end - start)) + " +\n" + std::string(indent + 2, ' ');
    start = end;
  }
  result += quote(shown.substr(start));
  if (text.size() > most_shown) {
    result += "... " + counted(text.size() - most_shown, "more character");
  }
  return result;
}

std::string indent_lines(std::string_view text, size_t indent) {
  std::string result;
  for (const char c : text) {
    result += c;
    if (c == '\n') result.append(indent, ' ');
  }
  return result;
}

size_t display_width(std::string_view utf8) {
  return u8_width(reinterpret_cast<const uint8_t*>(utf8.data()), utf8.size(), "UTF-8");
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace demovm
