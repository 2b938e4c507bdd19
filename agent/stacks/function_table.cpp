#include "stacks/function_table.h"

#include <algorithm>

namespace porthole {
namespace {

constexpr std::array pseudo_names = {"(root)", "(program)", "(idle)", "(garbage collector)",
                                     "(truncated)"};

}  // namespace

FunctionId FunctionTable::intern(const FunctionInfo& info) {
  const Location& place = info.definition;
  const auto next = static_cast<FunctionId>(pseudo_names.size() + keys_.size());
  // Room first: a key without its row would give out an id that leads nowhere.
  if (keys_.size() == keys_.capacity()) keys_.reserve(2 * keys_.size() + 1);
  const auto [entry, added] =
      ids_.try_emplace(Key(place.line, place.column, place.script, info.name, info.url), next);
  if (added) keys_.push_back(&entry->first);
  return entry->second;
}

formats::CallFrame FunctionTable::operator[](FunctionId function) const {
  const auto index = static_cast<std::size_t>(function);
  if (index < pseudo_names.size()) return {.function_name = pseudo_names[index]};
  const auto& [line, column, script, name, url] = *keys_.at(index - pseudo_names.size());
  return {.function_name = name,
          .url = url,
          .script_id = static_cast<std::uint32_t>(script),
          .line = static_cast<std::int32_t>(line) - 1,
          .column = static_cast<std::int32_t>(column) - 1};
}

FunctionId FunctionTable::id_of(const formats::CallFrame& frame) {
  const auto* pseudo = std::ranges::find(pseudo_names, frame.function_name);
  if (pseudo != pseudo_names.end() && frame.line < 0) {
    return static_cast<FunctionId>(pseudo - pseudo_names.begin());
  }
  return intern({frame.function_name,
                 frame.url,
                 {ScriptId{frame.script_id}, static_cast<std::uint32_t>(frame.line + 1),
                  static_cast<std::uint32_t>(frame.column + 1)}});
}

}  // namespace porthole
