#include "formats/profile_writers.h"

#include "formats/children.h"

namespace porthole::formats {
namespace {

std::uint32_t id_of(std::uint32_t node) { return node + 1; }

std::int64_t rounded(std::int64_t time_us) {
  return (time_us + cpu_profile_resolution_us / 2) / cpu_profile_resolution_us *
         cpu_profile_resolution_us;
}

void write_call_frame(cdp::JsonWriter& json, const CallFrame& frame) {
  json.begin_object("callFrame");
  json.member("functionName", frame.function_name);
  json.member("scriptId", std::to_string(frame.script_id));
  json.member("url", frame.url);
  json.member("lineNumber", frame.line);
  json.member("columnNumber", frame.column);
  json.end_object();
}

void write_line_ticks(cdp::JsonWriter& json, const std::vector<CpuProfile::LineTicks>& lines) {
  json.begin_array("positionTicks");
  for (const auto& [line, ticks] : lines) {
    json.begin_object();
    json.member("line", line);
    json.member("ticks", ticks);
    json.end_object();
  }
  json.end_array();
}

}  // namespace

void write(cdp::JsonWriter& json, const CpuProfile& profile) {
  std::vector<std::uint32_t> hits(profile.nodes.size());
  for (const CpuProfile::Sample& sample : profile.samples) ++hits[sample.node];
  const Children children(profile.nodes);

  json.begin_object();
  json.begin_array("nodes");
  for (std::uint32_t index = 0; index < profile.nodes.size(); ++index) {
    const CpuProfile::Node& node = profile.nodes[index];
    json.begin_object();
    json.member("id", id_of(index));
    write_call_frame(json, profile.frames[node.frame]);
    json.member("hitCount", hits[index]);
    json.begin_array("children");
    for (auto child = children.first(index); child != 0; child = children.next(child)) {
      json.value(id_of(child));
    }
    json.end_array();
    if (!node.lines.empty()) write_line_ticks(json, node.lines);
    json.end_object();
  }
  json.end_array();

  // DevTools takes a start time of 0 for a missing one.
  const std::int64_t shift = rounded(profile.start_us) == 0 ? cpu_profile_resolution_us : 0;
  json.member("startTime", rounded(profile.start_us) + shift);
  json.member("endTime", rounded(profile.end_us) + shift);
  json.begin_array("samples");
  for (const CpuProfile::Sample& sample : profile.samples) json.value(id_of(sample.node));
  json.end_array();
  json.begin_array("timeDeltas");
  std::int64_t previous = profile.start_us;
  for (const CpuProfile::Sample& sample : profile.samples) {
    json.value(rounded(sample.time_us) - rounded(previous));
    previous = sample.time_us;
  }
  json.end_array();
  json.end_object();
}

void write(cdp::JsonWriter& json, const HeapProfile& profile) {
  json.begin_object();
  json.key("head");
  Children(profile.nodes)
      .walk(
          [&](std::uint32_t index) {
            json.begin_object();
            write_call_frame(json, profile.frames[profile.nodes[index].frame]);
            json.member("selfSize", profile.nodes[index].self_size);
            json.member("id", id_of(index));
            json.begin_array("children");
          },
          [&] {
            json.end_array();
            json.end_object();
          });
  json.begin_array("samples");
  for (const HeapProfile::Sample& sample : profile.samples) {
    json.begin_object();
    json.member("size", sample.size);
    json.member("nodeId", id_of(sample.node));
    json.member("ordinal", sample.ordinal);
    json.end_object();
  }
  json.end_array();
  json.end_object();
}

}  // namespace porthole::formats
