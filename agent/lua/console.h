// The evaluation part of the host: the Console runs Lua, and looks into tables and closures.
#pragma once

#include <porthole/evaluator.h>

#include "interrupter.h"
#include "values.h"

namespace porthole::lua {

class Console final : public Evaluator {
 public:
  Console(lua_State* service, Sources& sources, Interrupter& interrupter)
      : service_(service), values_(service, sources), interrupter_(interrupter) {}

  Completion evaluate(std::string_view source, const RunOptions& options) override;
  std::optional<Completion> syntax_error(std::string_view source) override;
  Completion call(const Value& function, const Value& receiver, std::span<const Value> arguments,
                  const RunOptions& options) override;
  void terminate() override { terminating_ = true; }
  bool can_terminate() override { return true; }

  void properties(const Value& object, const PropertyQuery& query,
                  const PropertyVisitor& visit) override;
  Address address(const Value& object) override;
  std::optional<Value> value_at(Address address) override;

  /// Whether the hook is to raise an error. An evaluation gets one at each instruction, so that
  /// `pcall` cannot keep it going. The program gets one, as it does from Ctrl-C.
  bool take_termination() noexcept;
  /// Whether a request is running Lua code: what it evaluates, or a finalizer.
  bool is_running_script() const { return evaluations_ != 0 || Thread::of(service_).is_active(); }

 private:
  Completion compile(std::string_view source, std::string_view preamble = "");
  Completion run(const Value& function, std::span<const Value> arguments);
  Value pop();

  lua_State* service_;
  Values values_;
  Interrupter& interrupter_;
  int evaluations_ = 0;
  bool terminating_ = false;
};

}  // namespace porthole::lua
