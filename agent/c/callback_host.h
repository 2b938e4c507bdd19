// A host whose parts call the functions of a porthole_host.
#pragma once

#include <porthole/code.h>
#include <porthole/evaluator.h>
#include <porthole/host.h>
#include <porthole/scripts.h>

#include "c/boundary.h"

namespace porthole::c {

class CallbackHost final : HeapHost,
                           StackHost,
                           ScriptHost,
                           Evaluator,
                           InterruptHost,
                           public CodeHost {
 public:
  explicit CallbackHost(const porthole_host& callbacks) : callbacks_(callbacks) {}

  /// Throws if only some of a part's callbacks are set.
  Host parts();
  /// Takes over the value's handle, even if it throws.
  Value adopt(const porthole_value& value) const;
  /// Lets go of a handle that was not adopted.
  void release(void* handle) const;

 private:
  HeapUsage usage() override;
  void collect(Collection collection) override;
  void describe(const GraphRequest& request, GraphSink& sink) override;
  void observe(HeapObserver* observer, AllocationBudget budget) override;
  void walk(StackSink& sink) override;
  std::vector<ScriptId> scripts() override;
  std::optional<Script> script(ScriptId id) override;
  Completion evaluate(std::string_view source, const RunOptions& options) override;
  void properties(const Value& object, const PropertyQuery& query,
                  const PropertyVisitor& visit) override;
  void interrupt() override { callbacks_.interrupt(callbacks_.vm); }
  int sampling_signal() override { return callbacks_.sampling_signal; }
  void list_code(CodeObserver& observer) override;
  void observe(CodeObserver* observer) override;

  const porthole_host callbacks_;
};

}  // namespace porthole::c

// What the callbacks report to.

struct porthole_graph {
  porthole::GraphSink& sink;
  porthole::c::Latch latch;
};

struct porthole_stack {
  porthole::StackSink& sink;
  porthole::c::Latch latch;
};

struct porthole_properties {
  const porthole::c::CallbackHost& host;
  const porthole::PropertyVisitor& visit;
  porthole::c::Latch latch;
  bool wants_more = true;
};
