// The stack part of the host interface. Everything here runs on the VM's thread.
#pragma once

#include <porthole/types.h>

namespace porthole {

/// Given out by StackSink::function, and valid for as long as the Agent lives.
enum class FunctionId : std::uint32_t { None = 0 };

struct FunctionInfo {
  std::string_view name;  // UTF-8; empty if anonymous.
  std::string_view url;   // A plain absolute path, because DevTools does not link file: URLs.
  Location definition;    // Empty for a built-in.
};

struct StackFrame {
  FunctionId function = FunctionId::None;
  /// The line being run, or 0 in a built-in. Only the innermost script frame's is read.
  std::uint32_t line = 0;
  /// Optional: a word of the frame that the agent may write, which makes the cost of a walk
  /// independent of depth. The host zeroes it whenever the frame gets a new caller: when it is
  /// pushed, and when a generator resumes.
  std::uint32_t* cache = nullptr;
};

class StackSink {
 public:
  /// Copies and hashes the text, so keep the id with the function. Equal infos get equal ids.
  virtual FunctionId function(const FunctionInfo& info) = 0;
  /// Returns false once it needs no more frames.
  virtual bool frame(StackFrame frame) = 0;

 protected:
  ~StackSink() = default;
};

class StackHost {
 public:
  /// Reports the frames, innermost first. It is called from safepoints and from within
  /// HeapObserver::on_allocation, so it must not allocate in the VM's heap.
  virtual void walk(StackSink& sink) = 0;

 protected:
  ~StackHost() = default;
};

/// What the VM's thread is doing. Only in Running does a CPU sample need the VM's help.
enum class VmState : std::uint8_t {
  Running,
  Collecting,
  Idle,
  Other,  // Work that no script frame should be charged for.
};

}  // namespace porthole
