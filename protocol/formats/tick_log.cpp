#include "formats/tick_log.h"

#include <charconv>
#include <optional>

namespace porthole::formats::tick_log {
namespace {

class RowWriter {
 public:
  explicit RowWriter(std::string& out) : out_(out) {}

  void write(const Version& row) {
    number(row.major).number(row.minor).number(row.build).raw("0,0");
  }
  void write(const SharedLibrary& row) { text(row.path).pc(row.start).pc(row.end).raw("0"); }
  void write(const CodeMove& row) { pc(row.from).pc(row.to); }
  void write(const CodeDeletion& row) { pc(row.start); }
  void write(const FunctionMove& row) { pc(row.from).pc(row.to); }
  void write(const DroppedTick& row) { number(row.time_us); }
  void write(const ProducersBegin& row) { number(row.time_us); }
  void write(const Producer& row) { number(row.bytes).stack(row.stack); }
  void write(const ProducersEnd&) {}

  void write(const CodeCreation& row) {
    raw(row.type).raw("0").number(row.time_us).pc(row.start).number(row.size).text(row.name);
    if (row.function != 0) pc(row.function).raw(tier_marks.at(static_cast<std::size_t>(row.tier)));
  }

  void write(const Tick& row) {
    pc(row.stack.front()).number(row.time_us).raw("0").pc(row.top_of_stack);
    number(static_cast<int>(row.state)).stack(row.stack.subspan(1));
  }

 private:
  RowWriter& raw(std::string_view field) {
    out_ += ',';
    out_ += field;
    return *this;
  }

  RowWriter& number(auto value) { return raw("").digits(value, 10); }
  RowWriter& pc(Pc address) { return raw("0x").digits(address, 16); }

  RowWriter& stack(std::span<const Pc> frames) {
    for (const Pc frame : frames) pc(frame);
    return *this;
  }

  RowWriter& text(std::string_view field) {
    out_ += ',';
    for (const char c : field) {
      const auto byte = static_cast<unsigned char>(c);
      if (c == '\\') {
        out_ += "\\\\";
      } else if (c == ',' || byte < 0x20) {
        out_ += byte < 0x10 ? "\\x0" : "\\x";
        digits(byte, 16);
      } else {
        out_ += c;
      }
    }
    return *this;
  }

  RowWriter& digits(auto value, int base) {
    std::array<char, 20> buffer{};
    out_.append(buffer.begin(), std::to_chars(buffer.begin(), buffer.end(), value, base).ptr);
    return *this;
  }

  std::string& out_;
};

/// Takes ":123" off the end of `text`.
std::optional<std::int32_t> take_last_number(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), number);
  if (error != std::errc() || end != text.end() || number < 0) return std::nullopt;
  text = text.substr(0, colon);
  return number;
}

/// Names ("get size") and paths may both hold spaces, so this prefers one that a path follows.
std::size_t space_before_url(std::string_view text) {
  if (text.starts_with(' ')) return 0;
  if (const std::size_t space = text.rfind(" /"); space != std::string_view::npos) return space;
  return text.rfind(' ', text.find_first_of("/\\"));
}

}  // namespace

void append(std::string& out, const Row& row) {
  std::visit(
      [&out](const auto& fields) {
        out += fields.row_name;
        RowWriter(out).write(fields);
      },
      row);
  out += '\n';
}

std::string join_name(const CallFrame& function) {
  if (function.line < 0) return function.function_name;
  return function.function_name + ' ' + function.url + ':' + std::to_string(function.line + 1) +
         (function.column < 0 ? "" : ':' + std::to_string(function.column + 1));
}

CallFrame split_name(std::string_view name) {
  std::string_view rest = name;
  const auto last = take_last_number(rest);
  const auto before_last = take_last_number(rest);
  const std::size_t space = space_before_url(rest);
  if (!last || space == std::string_view::npos) return {.function_name = std::string(name)};
  return {.function_name = std::string(rest.substr(0, space)),
          .url = std::string(rest.substr(space + 1)),
          .line = before_last.value_or(*last) - 1,
          .column = before_last ? *last - 1 : -1};
}

}  // namespace porthole::formats::tick_log
