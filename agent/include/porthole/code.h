// The part of the host interface for a VM that runs machine code, on Linux x86-64. Such a VM is
// sampled by a signal, at any instruction, and its stack is read by following frame pointers.
// Everything here runs on the VM's thread, which must stay the same thread while it is sampled.
#pragma once

#include <porthole/stack.h>

#include <atomic>
#include <optional>
#include <span>

namespace porthole {

/// A tick report shows these as name, ~name, ^name and *name.
enum class CodeTier : std::uint8_t { None, Unoptimized, Intermediate, Optimized };

/// Instructions that start while rbp is not this code's own frame: a prologue, the end of each
/// epilogue, or all of a frameless stub. Elsewhere, [rbp] must hold the caller's rbp and [rbp + 8]
/// the return address.
struct NoFrameRange {
  std::uint32_t begin = 0;  // Offsets into the code.
  std::uint32_t end = 0;
  /// The return address is this many bytes above rsp, and rbp is the caller's. Leave it empty if
  /// that is not so, and samples here are dropped.
  std::optional<std::uint32_t> return_address_at;
};

/// The instructions from `offset` up to the next entry come from `line`.
struct CodeLine {
  std::uint32_t offset = 0;
  std::uint32_t line = 0;
};

/// The agent copies it, and never reads through either pointer.
struct CodeInfo {
  const void* start = nullptr;
  std::size_t size = 0;
  /// Code with equal infos is one function in DevTools.
  FunctionInfo function;
  /// The VM's own record of the function, which all its versions share. Null for a stub.
  const void* function_address = nullptr;
  CodeTier tier = CodeTier::None;
  /// Both in any order. Lines are optional.
  std::span<const NoFrameRange> no_frame;
  std::span<const CodeLine> lines;
};

/// No call throws or calls the host. Unknown addresses are ignored, and code that arrives replaces
/// any that it overlaps.
class CodeObserver {
 public:
  /// Call it before the code first runs.
  virtual void on_code_creation(const CodeInfo& code) noexcept = 0;
  /// Call it before the code runs again. If the code has frames on the stack, be in a state other
  /// than VmState::Running from patching their return addresses until this returns.
  virtual void on_code_move(const void* from, const void* to) noexcept = 0;
  virtual void on_code_deletion(const void* start) noexcept = 0;
  /// The record at `function_address` has moved.
  virtual void on_function_move(const void* from, const void* to) noexcept = 0;

 protected:
  ~CodeObserver() = default;
};

class Crossing;

class CodeHost {
 public:
  /// The signal that the agent may use, such as SIGPROF. It has a handler only while it samples,
  /// passes on the signals that it did not send, and then puts the earlier handler back.
  virtual int sampling_signal() = 0;
  /// Calls `on_code_creation` for all code that exists, however it came to be.
  virtual void list_code(CodeObserver& observer) = 0;
  /// From now on report changes to `observer`, or to nobody if it is null.
  virtual void observe(CodeObserver* observer) = 0;

  const Crossing* innermost_crossing() const { return crossing_.load(std::memory_order_acquire); }

 protected:
  ~CodeHost() = default;

 private:
  friend class Crossing;
  std::atomic<const Crossing*> crossing_ = nullptr;
};

/// Marks, for its lifetime, a call between generated and native code. Native code need not keep
/// frame pointers, so without a mark a sample in it has no callers, and shows as "(program)".
///
///   // First in a function that generated code calls:
///   const porthole::Crossing from_generated_code(host, __builtin_frame_address(0));
///   // Around each call back into generated code from within such a function:
///   const porthole::Crossing into_generated_code(host);
class Crossing {
 public:
  explicit Crossing(CodeHost& host, const void* native_frame = nullptr)
      : host_(host), native_frame_(native_frame), outer_(host.innermost_crossing()) {
    publish(this);
  }
  Crossing(const Crossing&) = delete;
  Crossing& operator=(const Crossing&) = delete;
  ~Crossing() { publish(outer_); }

  const void* native_frame() const { return native_frame_; }
  const Crossing* outer() const { return outer_; }

 private:
  void publish(const Crossing* innermost) {
    host_.crossing_.store(innermost, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  CodeHost& host_;
  const void* native_frame_;
  const Crossing* outer_;
};

}  // namespace porthole
