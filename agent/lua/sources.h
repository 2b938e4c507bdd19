// The scripts part of the host: gives each chunk an id, and finds its text and its functions'
// names.
#pragma once

#include <porthole/scripts.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>
#include <filesystem>

#include "layout.h"

namespace porthole::lua {

class Sources final : public ScriptHost {
 public:
  struct Function {
    std::string name;
    std::string_view url;
    Location definition;
  };

  explicit Sources(const Global& global);

  std::vector<ScriptId> scripts() override;
  std::optional<Script> script(ScriptId id) override;

  /// It does not allocate in Lua's heap.
  Function describe(const Proto& proto);

  /// Returns whether a client may want to hear of it.
  bool on_new_proto(const Proto* proto);
  void on_freed_proto(const Proto* proto) noexcept { new_protos_.erase(proto); }
  /// The scripts that clients have not been told of.
  std::vector<ScriptId> take_new_scripts();

 private:
  struct Chunk {
    std::string_view text();
    std::string_view line(std::size_t number);

    std::string name;  // As Lua has it: "@path", "=label", or the text itself.
    std::string url;
    std::optional<std::string> file_text;
    std::vector<std::size_t> line_starts;
  };

  ScriptId identify(const Proto& proto);
  Chunk& chunk(ScriptId id) { return chunks_[static_cast<std::size_t>(id) - 1]; }

  const Global& global_;
  std::filesystem::path start_folder_;  // The program may leave it after loading its files.
  std::deque<Chunk> chunks_;
  boost::unordered_flat_map<std::string_view, ScriptId, std::hash<std::string_view>> ids_;
  std::size_t announced_ = 0;
  bool listed_ = false;
  boost::unordered_flat_set<const Proto*> new_protos_;
};

}  // namespace porthole::lua
