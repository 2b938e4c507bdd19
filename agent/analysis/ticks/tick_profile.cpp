#include "analysis/ticks/tick_profile.h"

#include <algorithm>

namespace porthole::analysis {
namespace {

/// The frames that DevTools knows by name, in the order in which the constructor adds them.
enum PseudoFrame : std::uint32_t { Root, Program, Idle, Collector };

}  // namespace

TickProfile::TickProfile(const std::vector<CodeName>& names) : names_(names) {
  for (const char* name : {"(root)", "(program)", "(idle)", "(garbage collector)"}) intern({name});
}

void TickProfile::add(std::int64_t time_us, tick_log::State state,
                      std::span<const TickResolver::NameId> stack) {
  if (state == tick_log::State::Gc) {
    path_ = {Collector};
  } else if (state == tick_log::State::Idle || state == tick_log::State::IdleExternal) {
    path_ = {Idle};
  } else {
    path_.clear();
    for (auto name = stack.rbegin(); name != stack.rend(); ++name) path_.push_back(frame_of(*name));
  }
  add_sample(time_us);
}

void TickProfile::add_gap(std::int64_t time_us) {
  path_ = {Program};
  add_sample(time_us);
}

formats::CpuProfile TickProfile::finish() && {
  for (const PathTree::Node& node : tree_.nodes()) {
    profile_.nodes.push_back({.frame = node.step, .parent = node.parent});
  }
  return std::move(profile_);
}

std::uint32_t TickProfile::frame_of(TickResolver::NameId name) {
  frames_by_name_.resize(names_.size());
  if (frames_by_name_[name] == 0) frames_by_name_[name] = intern(names_[name].frame);
  return frames_by_name_[name];
}

std::uint32_t TickProfile::intern(formats::CallFrame frame) {
  const auto [entry, added] = frames_.try_emplace(
      {frame.function_name, frame.url, frame.line, frame.column}, profile_.frames.size());
  if (!added) return entry->second;
  if (!frame.url.empty()) {
    frame.script_id = script_ids_.try_emplace(frame.url, script_ids_.size() + 1).first->second;
  }
  profile_.frames.push_back(std::move(frame));
  return entry->second;
}

void TickProfile::add_sample(std::int64_t time_us) {
  if (profile_.samples.empty()) profile_.start_us = time_us;
  profile_.end_us = std::max(profile_.end_us, time_us);
  profile_.samples.push_back({tree_.add(path_), profile_.end_us});
}

}  // namespace porthole::analysis
