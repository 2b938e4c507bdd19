// Turns samples and code into the rows of a tick log, naming each address before it is used.
#pragma once

#include <porthole/host.h>

#include <vector>

#include "clock.h"
#include "cpu/frame_walker.h"
#include "cpu/log_file.h"
#include "cpu/pace.h"
#include "formats/heap_profile.h"
#include "stacks/function_table.h"

namespace porthole {

/// A function that is not machine code gets an invented address, which is never used again.
class TickWriter final : private StackSink {
 public:
  TickWriter(const TickLogOptions& options, const Host& host, FunctionTable& functions);

  std::chrono::microseconds interval() const { return pace_.interval(); }

  // On the VM's thread.
  /// Reads the host's stack, for the ticks in VmState::Running that follow.
  void read_stack();
  void write_code(const CodeInfo& code, FunctionId function);
  void write_producers(const formats::HeapProfile& alive);
  void close() { file_.close(); }

  // On any thread, but ticks on one at a time.
  void write(const formats::tick_log::Row& row) noexcept { file_.append(row); }
  void write_tick(std::int64_t time_us, VmState state);
  void write_tick(std::int64_t time_us, const WalkedStack& stack);
  void write_dropped_tick(std::int64_t time_us);

 private:
  using Pc = formats::tick_log::Pc;

  FunctionId function(const FunctionInfo& info) override { return functions_.intern(info); }
  bool frame(StackFrame frame) override;

  Pc invented_address(FunctionId function) const;
  /// Its invented address, once the log has been told of it.
  Pc named(FunctionId function);
  void name_new_libraries();
  std::int64_t now() const { return monotonic_us() - start_us_; }

  StackHost* stack_host_;
  FunctionTable& functions_;
  LogFile file_;
  std::int64_t start_us_ = monotonic_us();
  Pace pace_;
  Pc first_invented_address_;
  std::vector<bool> is_named_;  // By FunctionId.
  formats::CodeMap<std::monostate> libraries_;
  std::vector<Pc> stack_;
};

}  // namespace porthole
