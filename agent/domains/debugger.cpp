// The Debugger domain, as far as source links need it: the list of scripts, and their text.
#include <utility>

#include "domains/console_feed.h"
#include "domains/decimal.h"
#include "domains/domains.h"

namespace porthole {
namespace {

using cdp::Call;

constexpr std::string_view no_breakpoints =
    "Porthole is a profiler: it has no breakpoints, and cannot pause or step";

/// In UTF-16 code units, counting from 0.
struct Extent {
  std::size_t length = 0;
  std::size_t last_line = 0;
  std::size_t last_column = 0;
};

Extent measure(Text source) {
  Extent extent;
  for (const char16_t unit : to_utf16(to_wtf8(source))) {
    ++extent.length;
    ++extent.last_column;
    if (unit != u'\n') continue;
    ++extent.last_line;
    extent.last_column = 0;
  }
  return extent;
}

class DebuggerDomain final : public Domain {
 public:
  explicit DebuggerDomain(Session& session) : session_(session) {}

  /// DevTools forgets all scripts around each recording, so each enable lists them again.
  void enable(Call& call) {
    const std::vector<ScriptId> scripts = target_.scripts().scripts();
    call.result().member("debuggerId", target_.isolate_id());
    enabled_ = true;
    for (const ScriptId id : scripts) on_script_loaded(id);
  }

  void disable(Call&) { enabled_ = false; }

  void get_script_source(Call& call) {
    const std::string_view text = *call.params().string("scriptId");
    const auto id = from_decimal<ScriptId>(text);
    const auto script = id ? target_.scripts().script(*id) : std::nullopt;
    if (!script) throw cdp::Error("No script for id: " + std::string(text));
    call.result().member("scriptSource", to_wtf8(script->source));
  }

  void set_pause_on_exceptions(Call& call) {
    if (call.params().string("state") != "none") throw cdp::Error(std::string(no_breakpoints));
  }

  void on_script_loaded(ScriptId id) override {
    const auto script = enabled_ ? target_.scripts().script(id) : std::nullopt;
    // Code without a file can come in floods, and nothing links to it by name.
    if (!script || (script->url.empty() && session_.backlogged())) return;
    const Extent extent = measure(script->source);
    session_.notify("Debugger.scriptParsed", [&](cdp::JsonWriter& json) {
      json.member("scriptId", to_decimal(id));
      json.member("url", script->url);
      json.member("startLine", 0);
      json.member("startColumn", 0);
      json.member("endLine", extent.last_line);
      json.member("endColumn", extent.last_column);
      json.member("executionContextId", execution_context_id);
      json.member("hash", "");
      json.member("buildId", "");
      json.member("length", extent.length);
    });
  }

 private:
  Session& session_;
  Target& target_ = session_.target();
  bool enabled_ = false;
};

}  // namespace

DomainDefinition debugger_domain() {
  using enum cdp::Type;
  using cdp::optional, cdp::required;
  using Self = DebuggerDomain;
  return define_domain<Self>({
      .name = "Debugger",
      .methods =
          {
              {"enable", &Self::enable, {}, {required("debuggerId", String)}},
              {"disable", &Self::disable},
              {"getScriptSource",
               &Self::get_script_source,
               {required("scriptId", String)},
               {required("scriptSource", String)}},
              {"setPauseOnExceptions", &Self::set_pause_on_exceptions, {required("state", String)}},
          },
      .events =
          {
              {"scriptParsed",
               {required("scriptId", String), required("url", String),
                required("startLine", Integer), required("startColumn", Integer),
                required("endLine", Integer), required("endColumn", Integer),
                required("executionContextId", Integer), required("hash", String),
                required("buildId", String), optional("length", Integer)}},
          },
      .omissions = no_breakpoints,
  });
}

}  // namespace porthole
