// How inspected text is quoted, and broken into lines as Node breaks it.
#pragma once

#include <string>
#include <vector>

#include "runtime/string.h"

namespace demovm {

// An object whose entries are already text.
struct Listing {
  std::string label;  // Such as "Point" or "[Function: f]". May be empty.
  char open = '{';
  char close = '}';
  std::vector<std::string> entries;
  bool is_list = false;       // Short entries may share lines, in columns.
  bool is_numeric = false;    // Columns align to the right.
  bool is_cut_short = false;  // The last entry says how many more there are.
};

// `height` is how many levels of objects lie within the listing's last opened entry.
std::string lay_out(Listing listing, size_t indent, size_t height);

std::string quote(TextView text);
// The same, but a long text is cut short, and one with several lines is split after each.
std::string quote_in_lines(TextView text, size_t indent);

// Puts `indent` spaces after each line break.
std::string indent_lines(std::string_view text, size_t indent);
size_t display_width(std::string_view utf8);
// "1 more item", "2 more items".
std::string counted(size_t count, std::string_view noun);

}  // namespace demovm
