#include "cli/io/table.h"

#include <algorithm>
#include <cassert>

#include "cli/io/text.h"

namespace porthole::cli {

Table::Table(const std::vector<Column>& columns) : widths_(columns.size()) {
  std::vector<std::string> headings;
  for (const Column& column : columns) {
    headings.push_back(column.heading);
    aligns_.push_back(column.align);
  }
  add(std::move(headings));
}

void Table::add(std::vector<std::string> cells) {
  assert(cells.size() == widths_.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = printable(cells[i]);
    widths_[i] = std::max(widths_[i], display_width(cells[i]));
  }
  rows_.push_back(std::move(cells));
}

std::string Table::render(const std::string& indent) const {
  std::string text;
  for (const auto& row : rows_) {
    std::string line = indent;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths_[i] - display_width(row[i]), ' ');
      line += aligns_[i] == Align::Left ? row[i] + padding : padding + row[i];
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace porthole::cli
