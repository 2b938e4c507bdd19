#include "sources.h"

#include <fstream>
#include <sstream>

#include "function_names.h"

namespace porthole::lua {
namespace {

namespace fs = std::filesystem;

bool is_file(const Proto& proto) {
  return proto.source != nullptr && proto.source->text().starts_with('@');
}

/// Empty for a pipe, which would block, and for a file that is gone or precompiled.
std::string read_source(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return {};
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  std::string text = std::move(contents).str();
  if (text.starts_with(LUA_SIGNATURE)) return {};
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

std::string parameters_of(const Proto& proto) {
  std::string list;
  for (int i = 0; i < std::min<int>(proto.parameter_count, proto.local_count); ++i) {
    if (proto.locals[i].name != nullptr) list.append(proto.locals[i].name->text()) += ',';
  }
  if (proto.is_vararg != 0) list += "...,";
  if (!list.empty()) list.pop_back();
  return list;
}

}  // namespace

Sources::Sources(const Global& global) : global_(global) {
  std::error_code ignored;
  start_folder_ = fs::current_path(ignored);
}

std::vector<ScriptId> Sources::scripts() {
  listed_ = true;
  global_.for_each_object([&](const Object& object) {
    if (object.tag == Tag::Proto && !global_.is_dead(object)) identify(object.as<Proto>());
  });
  std::vector<ScriptId> all;
  for (std::uint32_t id = 1; id <= chunks_.size(); ++id) all.push_back(ScriptId{id});
  announced_ = all.size();
  return all;
}

std::optional<Script> Sources::script(ScriptId id) {
  if (id == ScriptId::None || static_cast<std::size_t>(id) > chunks_.size()) return std::nullopt;
  return Script{chunk(id).url, chunk(id).text()};
}

Sources::Function Sources::describe(const Proto& proto) {
  const ScriptId id = identify(proto);
  Chunk& home = chunk(id);
  if (proto.first_line == 0) {
    const std::string label = home.name.starts_with('=') ? " <" + home.name.substr(1) + '>' : "";
    return {"main chunk" + label, home.url, {id, 1, 1}};
  }
  const auto line = static_cast<std::uint32_t>(proto.first_line);
  DeclaredName declared = find_declared_name(home.line(line), parameters_of(proto));
  // Without its text, a link tells nothing, so the name takes the form of Lua's tracebacks.
  if (home.text().empty()) {
    declared.name =
        "function <" + home.name.substr(!home.name.empty()) + ':' + std::to_string(line) + '>';
  }
  return {std::move(declared.name), home.url, {id, line, declared.column}};
}

bool Sources::on_new_proto(const Proto* proto) {
  if (listed_) new_protos_.insert(proto);
  return listed_;
}

std::vector<ScriptId> Sources::take_new_scripts() {
  // Strings can be loaded in floods, so one is kept only when a profile refers to it.
  for (const Proto* proto : std::exchange(new_protos_, {})) {
    if (!global_.is_dead(*proto) && is_file(*proto)) identify(*proto);
  }
  std::vector<ScriptId> added;
  while (announced_ < chunks_.size()) added.push_back(static_cast<ScriptId>(++announced_));
  return added;
}

ScriptId Sources::identify(const Proto& proto) {
  const std::string_view name = proto.source != nullptr ? proto.source->text() : "=?";
  if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
  Chunk added{.name = std::string(name)};
  if (is_file(proto)) {
    std::error_code ignored;
    const fs::path at_start = start_folder_ / name.substr(1);
    const fs::path here = fs::absolute(name.substr(1), ignored);
    added.url = (fs::exists(at_start, ignored) ? at_start : here).lexically_normal();
  }
  chunks_.push_back(std::move(added));
  return ids_[chunks_.back().name] = static_cast<ScriptId>(chunks_.size());
}

std::string_view Sources::Chunk::text() {
  if (name.starts_with('=')) return {};
  if (!name.starts_with('@')) return name;
  if (!file_text) file_text = read_source(url);
  return *file_text;
}

std::string_view Sources::Chunk::line(std::size_t number) {
  const std::string_view all = text();
  if (line_starts.empty()) {
    for (std::size_t at = 0; at < all.size();) {
      line_starts.push_back(at);
      at = std::min(all.find_first_of("\r\n", at), all.size());
      const std::string_view ending = all.substr(at, 2);
      at += ending == "\r\n" || ending == "\n\r" ? 2 : 1;
    }
    line_starts.push_back(all.size());
  }
  if (number >= line_starts.size()) return {};
  return all.substr(line_starts[number - 1], line_starts[number] - line_starts[number - 1]);
}

}  // namespace porthole::lua
