// Aligned columns of text.
#pragma once

#include <string>
#include <vector>

namespace porthole::cli {

enum class Align { Left, Right };

class Table {
 public:
  struct Column {
    std::string heading;
    Align align = Align::Right;
  };

  explicit Table(const std::vector<Column>& columns);

  /// Takes one cell for each column. Any text will do: it is made printable here.
  void add(std::vector<std::string> cells);

  /// The headings and the rows, each line after `indent`.
  std::string render(const std::string& indent = "") const;

 private:
  std::vector<Align> aligns_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace porthole::cli
