#include "formats/tick_log_reader.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>
#include <utility>

#include "cdp/wtf8.h"

namespace porthole::formats::tick_log {
namespace {

constexpr std::size_t first_buffer_size = std::size_t{32} << 10;
/// A file is refused if this many lines pass before one is understood.
constexpr std::size_t max_foreign_lines = 50;
/// Leaves room to round and subtract times.
constexpr std::uint64_t max_time_us = std::uint64_t{1} << 60;

[[noreturn]] void refuse() { throw FormatError("it is not a tick log, such as --prof writes"); }

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text;
}

std::optional<std::uint64_t> parse_digits(std::string_view digits, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  return error == std::errc() && end == digits.end() ? std::optional(value) : std::nullopt;
}

/// Takes a \xNN or \uNNNN off the start of `text`. Either is one UTF-16 code unit.
std::optional<char16_t> take_code_unit(std::string_view& text) {
  const std::size_t length = text.starts_with("\\x") ? 4 : text.starts_with("\\u") ? 6 : 0;
  if (length == 0 || text.size() < length) return std::nullopt;
  const auto unit = parse_digits(text.substr(2, length - 2), 16);
  if (unit) text.remove_prefix(length);
  return unit;
}

void unescape(std::string_view text, std::string& out) {
  out.clear();
  for (std::u16string units; !text.empty(); units.clear()) {
    while (const auto unit = take_code_unit(text)) units += *unit;
    if (!units.empty()) {
      cdp::append_utf16(out, units);
    } else if (text.starts_with("\\n") || text.starts_with("\\\\")) {
      out += text[1] == 'n' ? '\n' : '\\';
      text.remove_prefix(2);
    } else {
      out += text.front();
      text.remove_prefix(1);
    }
  }
}

/// Parses one line. The first fault is kept, and the fields after it read as zero.
class RowParser {
 public:
  RowParser(std::string_view line, std::vector<Pc>& stack, std::string& text)
      : rest_(line), stack_(stack), text_(text) {}

  /// Nothing, for a kind of row that the model lacks.
  std::optional<Row> parse() { return parse_named<0>(trimmed(field("name"))); }
  const std::string& fault() const { return fault_; }

 private:
  template <std::size_t Index>
  std::optional<Row> parse_named(std::string_view name) {
    if constexpr (Index == std::variant_size_v<Row>) {
      return std::nullopt;
    } else {
      std::variant_alternative_t<Index, Row> row;
      if (name != row.row_name) return parse_named<Index + 1>(name);
      read(row);
      return row;
    }
  }

  void read(SharedLibrary& row) {
    row = {text("path"), number("start"), number("end")};
    if (row.end < row.start) fail("the library ends before it starts");
  }
  void read(CodeMove& row) { row = {number("old address"), number("new address")}; }
  void read(FunctionMove& row) { row = {number("old address"), number("new address")}; }
  void read(CodeDeletion& row) { row = {number("address")}; }
  void read(DroppedTick& row) { row = {time()}; }
  void read(ProducersBegin& row) { row = {time()}; }
  void read(ProducersEnd&) {}
  void read(Version& row) { row = {number("version"), number("version"), number("version")}; }

  void read(CodeCreation& row) {
    row.type = trimmed(field("type"));
    field("kind");
    row.time_us = time();
    row.start = number("address");
    row.size = number("size");
    // V8 does not escape the commas in a function's name, so the last two fields end it.
    const auto commas = std::ranges::count(rest_, ',');
    row.name = text("name", std::max<std::ptrdiff_t>(commas - 2, 0));
    if (row.type == "RegExp") return;  // Its name is its source, in which spaces count.
    if (has_more_) row.function = number("function address");
    if (row.function != 0) {
      row.tier = tier();
    } else {
      row.name = trimmed(row.name);
    }
  }

  void read(Tick& row) {
    stack_.assign({number("address")});
    row.time_us = time();
    const bool is_external = number("external flag", 1) != 0;
    row.top_of_stack = number("top of stack");
    if (is_external) stack_.front() = std::exchange(row.top_of_stack, 0);
    row.state = static_cast<State>(number("VM state", 255));
    row.stack = callers();
  }

  void read(Producer& row) {
    row.bytes = number("size", std::uint64_t{1} << 48);
    stack_.assign({number("address")});
    row.stack = callers();
  }

  std::span<const Pc> callers() {
    // As in V8's reader, an offset counts from the last frame that was itself given by one.
    Pc base = stack_.front();
    while (has_more_) {
      const std::string_view frame = trimmed(field("caller"));
      if (frame.starts_with('+')) {
        stack_.push_back(base += to_number(frame.substr(1), "caller"));
      } else if (frame.starts_with('-')) {
        stack_.push_back(base -= to_number(frame.substr(1), "caller"));
      } else if (frame != "overflow") {
        stack_.push_back(to_number(frame, "caller"));
      }
    }
    return stack_;
  }

  Tier tier() {
    std::string_view mark = trimmed(field("tier"));
    // Newer V8s add "o" for code that is entered in mid-loop, and "'" for specialised code.
    if (mark.starts_with('o')) mark.remove_prefix(1);
    if (mark.ends_with('\'')) mark.remove_suffix(1);
    const auto* known = std::ranges::find(tier_marks, mark);
    if (known != tier_marks.end()) return static_cast<Tier>(known - tier_marks.begin());
    fail("the tier is not one of ~ ^ + *");
    return Tier::None;
  }

  std::string_view field(std::string_view what, std::size_t inner_commas = 0) {
    if (!has_more_) fail("the " + std::string(what) + " is missing");
    std::size_t comma = rest_.find(',');
    for (; inner_commas > 0; --inner_commas) comma = rest_.find(',', comma + 1);
    has_more_ = comma != std::string_view::npos;
    const std::string_view found = rest_.substr(0, comma);
    rest_.remove_prefix(found.size() + (has_more_ ? 1 : 0));
    return found;
  }

  std::string_view text(std::string_view what, std::size_t inner_commas = 0) {
    unescape(field(what, inner_commas), text_);
    return text_;
  }

  std::int64_t time() { return static_cast<std::int64_t>(number("time", max_time_us)); }

  std::uint64_t number(std::string_view what,
                       std::uint64_t max = std::numeric_limits<std::uint64_t>::max()) {
    const std::uint64_t value = to_number(trimmed(field(what)), what);
    if (value > max) fail("the " + std::string(what) + " is out of range");
    return value;
  }

  std::uint64_t to_number(std::string_view digits, std::string_view what) {
    const auto value =
        digits.starts_with("0x") ? parse_digits(digits.substr(2), 16) : parse_digits(digits, 10);
    if (!value && fault_.empty()) {
      fail("the " + std::string(what) + " '" + std::string(cdp::whole_characters(digits, 40)) +
           "' is not a number");
    }
    return value.value_or(0);
  }

  void fail(std::string fault) {
    if (fault_.empty()) fault_ = std::move(fault);
  }

  std::string_view rest_;
  bool has_more_ = true;
  std::string fault_;
  std::vector<Pc>& stack_;
  std::string& text_;
};

}  // namespace

Reader::Reader(ByteSource& source, OnProblem on_problem)
    : source_(source), on_problem_(std::move(on_problem)), buffer_(first_buffer_size) {}

std::optional<Row> Reader::next() {
  while (const auto line = next_line()) {
    if (trimmed(line->text).empty()) continue;
    if (auto row = parse(*line)) {
      is_log_ = true;
      return row;
    }
    if (!is_log_ && (++foreign_lines_ >= max_foreign_lines || line->ending == Ending::TooLong)) {
      refuse();
    }
  }
  if (!is_log_) refuse();
  return std::nullopt;
}

std::optional<Row> Reader::parse(const Line& line) {
  RowParser parser(line.text, stack_, text_);
  auto row = parser.parse();
  if (!row) return std::nullopt;
  if (!is_log_ && line.text.find('\r') != std::string_view::npos) {
    throw FormatError("its lines end in CR alone; save it with LF or CRLF");
  }
  if (line.ending == Ending::TooLong) {
    on_problem_(line_number_, "it is longer than 1 MiB");
  } else if (!parser.fault().empty()) {
    on_problem_(line_number_, line.ending == Ending::EndOfFile ? "it is cut off" : parser.fault());
  } else {
    return row;
  }
  return std::nullopt;
}

std::optional<Reader::Line> Reader::next_line() {
  for (std::size_t searched = 0;;) {
    const std::size_t newline = unread_.find('\n', searched);
    const bool is_whole = newline != std::string_view::npos;
    const bool is_too_long = !is_whole && unread_.size() == max_row_bytes;
    if (!is_whole && !is_too_long) {
      searched = unread_.size();
      if (refill()) continue;
      if (unread_.empty()) return std::nullopt;
    }

    std::string_view text = unread_.substr(0, newline);
    unread_.remove_prefix(text.size() + (is_whole ? 1 : 0));
    searched = 0;
    if (std::exchange(is_in_long_line_, is_too_long)) continue;
    while (text.ends_with('\r')) text.remove_suffix(1);
    ++line_number_;
    return Line{text, is_whole      ? Ending::Newline
                      : is_too_long ? Ending::TooLong
                                    : Ending::EndOfFile};
  }
}

bool Reader::refill() {
  if (is_at_end_) return false;
  const std::size_t kept = unread_.size();
  if (kept != 0) std::memmove(buffer_.data(), unread_.data(), kept);
  if (kept == buffer_.size()) buffer_.resize(std::min(2 * kept, max_row_bytes));
  std::size_t added = 0;
  try {
    added = source_.read(std::span(buffer_).subspan(kept));
  } catch (const FormatError& error) {
    // What a crash leaves of a compressed log is still worth a report.
    if (!is_log_) throw;
    on_problem_(line_number_ + 1, error.what());
  }
  unread_ = {buffer_.data(), kept + added};
  is_at_end_ = added == 0;
  return !is_at_end_;
}

}  // namespace porthole::formats::tick_log
