// console.table: a row for each property of an object, and a column for each of theirs.
#include "builtins/builder.h"
#include "shell/console.h"
#include "shell/inspect.h"
#include "shell/inspect_layout.h"

namespace demovm {
namespace {

struct Column {
  std::string heading;
  std::map<size_t, std::string> cells;  // By row.

  std::string_view cell(size_t row) const {
    const auto found = cells.find(row);
    return found == cells.end() ? std::string_view() : found->second;
  }
};

std::string draw(const std::vector<Column>& columns, size_t row_count) {
  std::vector<size_t> widths;
  for (const Column& column : columns) {
    size_t width = display_width(column.heading);
    for (const auto& [row, text] : column.cells) width = std::max(width, display_width(text));
    widths.push_back(width);
  }

  std::string table;
  const auto add_rule = [&](const char* left, const char* middle, const char* right) {
    for (size_t i = 0; i < columns.size(); ++i) {
      table += i == 0 ? left : middle;
      for (size_t filled = 0; filled < widths[i] + 2; ++filled) table += "─";
    }
    table += right;
  };
  const auto add_row = [&](const auto& text_of) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::string_view text = text_of(columns[i]);
      table.append("│ ").append(text).append(widths[i] - display_width(text) + 1, ' ');
    }
    table += "│\n";
  };

  add_rule("┌", "┬", "┐\n");
  add_row([](const Column& column) { return std::string_view(column.heading); });
  add_rule("├", "┼", "┤\n");
  for (size_t row = 0; row < row_count; ++row) {
    add_row([row](const Column& column) { return column.cell(row); });
  }
  add_rule("└", "┴", "┘");
  return table;
}

}  // namespace

std::string format_table(Vm& vm, Handle<Object> data, Handle<Value> columns) {
  std::vector<Column> table{{"(index)"}};
  std::map<std::string, size_t> positions;
  const auto column_named = [&](const std::string& heading) -> Column& {
    const auto [place, is_new] = positions.emplace(heading, table.size());
    if (is_new) table.push_back({heading});
    return table[place->second];
  };
  const bool has_chosen_columns = columns->is<Array>();
  if (has_chosen_columns) {
    const LocalList headings = list_from_array_like(vm, columns);
    for (size_t i = 0; i < headings.size(); ++i) column_named(to_utf8(vm, headings[i]));
  }

  Local<Object> source(vm, data);
  if (data->is<Map>() || data->is<Set>()) {
    source = new_array_from(vm, iterable_to_list(vm, data).span());
  }
  Column primitives{"Values"};
  const LocalList rows = own_keys(vm, source, KeyFilter::EnumerableStrings);
  for (size_t row = 0; row < rows.size(); ++row) {
    table[0].cells[row] = describe_key(rows.key(row));
    const auto item = get(vm, source, rows.key(row));
    if (!item->is_object()) {
      primitives.cells[row] = inspect(vm, item);
      continue;
    }
    const LocalList keys = own_keys(vm, item.as<Object>(), KeyFilter::EnumerableStrings);
    for (size_t i = 0; i < keys.size(); ++i) {
      const std::string heading = describe_key(keys.key(i));
      if (has_chosen_columns && !positions.contains(heading)) continue;
      column_named(heading).cells[row] = inspect(vm, get(vm, item, keys.key(i)), {.depth = 0});
    }
  }
  if (!primitives.cells.empty()) table.push_back(std::move(primitives));
  return draw(table, rows.size());
}

}  // namespace demovm
