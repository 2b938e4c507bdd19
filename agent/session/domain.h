// One CDP domain of one session.
#pragma once

#include <porthole/types.h>

#include "cdp/method_table.h"

namespace porthole {

class Session;
struct LoggedMessage;

/// It is made at the session's first request to it and destroyed when the client leaves, both on
/// the VM's thread. Its destructor ends whatever it records. The hooks must not run script.
class Domain : public cdp::Receiver {
 public:
  virtual void on_script_loaded(ScriptId) {}
  virtual void on_console(const LoggedMessage&) {}
  virtual void on_console_profile(std::string_view /*title*/, Location) {}
  virtual void on_console_profile_end(std::string_view /*title*/, Location) {}
  virtual void on_program_end() {}
};

struct DomainDefinition {
  std::unique_ptr<Domain> (*create)(Session&);
  cdp::DomainSchema schema;
};

template <typename T>
DomainDefinition define_domain(cdp::DomainSchema schema) {
  return {[](Session& session) -> std::unique_ptr<Domain> { return std::make_unique<T>(session); },
          std::move(schema)};
}

}  // namespace porthole
