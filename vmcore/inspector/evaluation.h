// Runs what clients send, on top of whatever the program was doing.
#pragma once

#include "inspector/mirror.h"

namespace demovm {

class Shell;

class Evaluation final : public porthole::Evaluator {
 public:
  explicit Evaluation(Shell& shell);

  /// Call it in the interrupt handler, after Agent::safepoint. It throws a Termination if a client
  /// asked for one, or called process.exit.
  void unwind_if_terminated();
  const Mirror& mirror() const { return mirror_; }

  porthole::Completion evaluate(std::string_view source,
                                const porthole::RunOptions& options) override;
  bool guards_side_effects() override { return true; }
  std::optional<porthole::Completion> syntax_error(std::string_view source) override;
  void terminate() override;
  bool can_terminate() override { return true; }

  void properties(const porthole::Value& object, const porthole::PropertyQuery& query,
                  const porthole::PropertyVisitor& visit) override;
  void entries(const porthole::Value& object, const porthole::EntryVisitor& visit) override;
  std::optional<porthole::Value> prototype(const porthole::Value& object) override;
  std::vector<std::string> global_names() override;

  porthole::Completion call(const porthole::Value& function, const porthole::Value& receiver,
                            std::span<const porthole::Value> arguments,
                            const porthole::RunOptions& options) override;
  porthole::Value from_json(std::string_view json) override;
  std::shared_ptr<porthole::Handle> await(const porthole::Value& promise,
                                          const porthole::Settled& settled) override;
  porthole::Value instances(const porthole::Value& object) override;

  porthole::Address address(const porthole::Value& object) override;
  std::optional<porthole::Value> value_at(porthole::Address address) override;

 private:
  struct Watch;

  /// Turns whatever `step` throws into a completion.
  porthole::Completion guard(const std::function<porthole::Completion()>& step);
  porthole::Completion run(const porthole::RunOptions& options,
                           const std::function<Local<Value>()>& script);
  void run_microtasks_if_idle();
  void report_settled();
  /// Returns false if the promise is still pending.
  bool report(const Watch& watch) const;

  Shell& shell_;
  Vm& vm_;
  Mirror mirror_;
  std::vector<std::weak_ptr<Watch>> watches_;
  int depth_ = 0;  // Evaluations that are running.
  bool terminating_ = false;
  bool exiting_ = false;
};

}  // namespace demovm
