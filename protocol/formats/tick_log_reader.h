// Reads a tick log row by row, in constant memory.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "formats/byte_source.h"
#include "formats/tick_log.h"

namespace porthole::formats::tick_log {

class Reader {
 public:
  /// A longer row is skipped. That is a problem only if it is of a kind that the model has.
  static constexpr std::size_t max_row_bytes = std::size_t{1} << 20;

  /// Hears of each row that is left out. Lines count from 1.
  using OnProblem = std::function<void(std::uint64_t line, std::string_view what)>;

  Reader(ByteSource& source, OnProblem on_problem);

  /// The next row, whose views last until the next call. Throws FormatError if this is no log.
  std::optional<Row> next();

 private:
  enum class Ending : std::uint8_t { Newline, EndOfFile, TooLong };
  struct Line {
    std::string_view text;
    Ending ending;
  };

  std::optional<Line> next_line();
  bool refill();
  std::optional<Row> parse(const Line& line);

  ByteSource& source_;
  OnProblem on_problem_;
  std::vector<char> buffer_;
  std::string_view unread_;
  bool is_in_long_line_ = false;
  bool is_at_end_ = false;
  bool is_log_ = false;
  std::uint64_t line_number_ = 0;
  std::size_t foreign_lines_ = 0;

  // What the latest row's views point into.
  std::vector<Pc> stack_;
  std::string text_;
};

}  // namespace porthole::formats::tick_log
