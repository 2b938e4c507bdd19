// pprof's format. The field numbers are those of profile.proto in github.com/google/pprof.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>

#include "analysis/profile/exports.h"
#include "cdp/wtf8.h"

namespace porthole::analysis {
namespace {

/// A protocol buffer message. The format needs only two of the wire types.
class Message {
 public:
  Message& number(int field, std::uint64_t value) {
    varint(field << 3);
    varint(value);
    return *this;
  }
  Message& bytes(int field, std::string_view value) {
    varint(field << 3 | 2);
    varint(value.size());
    bytes_ += value;
    return *this;
  }
  Message& message(int field, const Message& value) { return bytes(field, value.bytes_); }

  /// An element of a packed list.
  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }

  std::string_view encoded() const { return bytes_; }

 private:
  std::string bytes_;
};

namespace profile_field {
enum { SampleType = 1, Sample = 2, Mapping = 3, Location = 4, Function = 5, String = 6 };
enum { Start = 9, Duration = 10, PeriodType = 11, Period = 12, DefaultSampleType = 14 };
}  // namespace profile_field

std::uint64_t to_nanoseconds(std::int64_t microseconds) {
  return std::min(microseconds, std::numeric_limits<std::int64_t>::max() / 1000) * 1000;
}

/// Strict decoders refuse a whole profile for one string that is not UTF-8.
std::string valid_utf8(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const cdp::Decoded first = cdp::decode_first(text);
    cdp::append_code_point(result, cdp::is_surrogate(first.code_point) ? cdp::replacement_character
                                                                       : first.code_point);
    text.remove_prefix(first.length);
  }
  return result;
}

/// A message's fields may come in any order, so each entry is written when first needed.
class PprofWriter {
 public:
  PprofWriter(const StackProfile& profile, const ByteSink& write)
      : profile_(profile), write_(write) {}

  void write(std::uint64_t start) {
    string_id("");
    for (const auto& measure : profile_.measures) emit(profile_field::SampleType, type(measure));
    emit(profile_field::PeriodType, type(profile_.main_measure()));
    // One mapping that has its functions, files and lines, so that no tool looks for a binary.
    emit(profile_field::Mapping, Message().number(1, 1).number(7, 1).number(8, 1).number(9, 1));
    for (std::uint32_t frame = 0; frame < profile_.frames.size(); ++frame) write_function(frame);
    for (const auto& charge : profile_.charges) write_sample(charge);
    write_(Message()
               .number(profile_field::Start, start)
               .number(profile_field::Duration, to_nanoseconds(profile_.duration_us))
               .number(profile_field::Period, period())
               .number(profile_field::DefaultSampleType, string_id(profile_.main_measure().name))
               .encoded());
  }

 private:
  void emit(int field, const Message& entry) { write_(Message().message(field, entry).encoded()); }

  std::uint64_t string_id(std::string_view text) {
    const auto [entry, is_new] = strings_.try_emplace(std::string(text), strings_.size());
    if (is_new) write_(Message().bytes(profile_field::String, valid_utf8(text)).encoded());
    return entry->second;
  }

  Message type(const StackProfile::Measure& measure) {
    constexpr std::string_view units[] = {"count", "nanoseconds", "bytes"};
    const std::uint64_t name = string_id(measure.name);
    return Message().number(1, name).number(2, string_id(units[static_cast<int>(measure.unit)]));
  }

  /// The mean time between samples.
  std::uint64_t period() const {
    if (profile_.main_measure().unit != StackProfile::Unit::Microseconds) return 1;
    std::uint64_t samples = 0;
    for (const auto& charge : profile_.charges) samples += charge.amounts[0];
    return to_nanoseconds(profile_.duration_us) / std::max<std::uint64_t>(samples, 1);
  }

  void write_function(std::uint32_t index) {
    const formats::CallFrame& frame = profile_.frames[index];
    // pprof merges functions by name, so nameless ones are told apart by where they are.
    const std::uint64_t name =
        string_id(frame.function_name.empty() ? describe(frame) : frame.function_name);
    // `pprof -list` opens files by path.
    std::string_view file = frame.url;
    if (file.starts_with("file:///")) file.remove_prefix(std::string_view("file://").size());
    emit(profile_field::Function, Message()
                                      .number(1, index + 1)
                                      .number(2, name)
                                      .number(4, string_id(file))
                                      .number(5, frame.line + 1U));
  }

  std::uint64_t location_id(std::uint32_t frame, std::uint32_t line) {
    if (line == 0) line = profile_.frames[frame].line + 1U;
    const auto [entry, is_new] = locations_.try_emplace({frame, line}, locations_.size() + 1);
    if (is_new) {
      const Message position = Message().number(1, frame + 1).number(2, line);
      emit(profile_field::Location,
           Message().number(1, entry->second).number(2, 1).message(4, position));
    }
    return entry->second;
  }

  void write_sample(const StackProfile::Charge& charge) {
    Message locations;
    std::uint32_t line = charge.line;
    for (const std::uint32_t frame : profile_.stack(charge.node)) {
      locations.varint(location_id(frame, line));
      line = 0;
    }
    Message values;
    for (std::size_t i = 0; i < profile_.measures.size(); ++i) {
      const bool is_time = profile_.measures[i].unit == StackProfile::Unit::Microseconds;
      values.varint(is_time ? to_nanoseconds(charge.amounts[i]) : charge.amounts[i]);
    }
    emit(profile_field::Sample, Message().message(1, locations).message(2, values));
  }

  const StackProfile& profile_;
  const ByteSink& write_;
  boost::unordered_flat_map<std::string, std::uint64_t> strings_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> locations_;
};

}  // namespace

void write_pprof(const StackProfile& profile, std::uint64_t start, const ByteSink& write) {
  PprofWriter(profile, write).write(start);
}

}  // namespace porthole::analysis
