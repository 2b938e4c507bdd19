// One JavaScript VM: its heap, its realm and its microtasks. A process may have several; each is
// used by one thread.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>

#include "runtime/errors.h"
#include "runtime/function.h"
#include "runtime/intrinsics.h"
#include "runtime/weak_cell_set.h"

namespace demovm {

class Interpreter;
namespace regexp {
class Matcher;
}

struct VmOptions {
  HeapOptions heap;
};

using Microtask = void (*)(Vm& vm, Handle<Value> first, Handle<Value> second, Handle<Value> third);

class Vm final : private HeapOwner {
 public:
  // Installs the built-ins. Make it on the thread that will run it.
  explicit Vm(const VmOptions& options = {});
  ~Vm();

  // So that whatever wants the heap can be given the Vm.
  operator Heap&() { return heap; }
  Interpreter& interpreter() { return *interpreter_; }

  // The value of the ScriptException in flight.
  void set_exception(Value value) { exception_.set(value); }
  bool has_exception() const { return !exception_->is_hole(); }
  Local<Value> take_exception();

  // Recursive C++ code calls this at each level. It throws a RangeError while there is room to.
  void check_native_stack() {
    if (is_native_stack_low()) [[unlikely]]
      throw_stack_overflow(*this);
  }
  bool is_native_stack_low() const { return __builtin_frame_address(0) < native_stack_limit_; }
  const void* native_stack_limit() const { return native_stack_limit_; }

  // C++ code that can loop for long without running script calls this at each turn, so that it can
  // be profiled and ended. Like a getter, it may collect, run script and throw a Termination.
  void allow_interrupt();

  // While side effects are forbidden, changing a cell that is older than the ban throws a
  // Termination. Forbidding does a minor collection.
  void forbid_side_effects(bool forbid);
  bool forbids_side_effects() const { return forbids_side_effects_; }
  void check_write(const Cell* cell) const {
    if (forbids_side_effects_ && !heap.is_newer_than_watermark(cell)) [[unlikely]] {
      throw Termination{Termination::Reason::SideEffect};
    }
  }

  void enqueue_microtask(Microtask task, Value first, Value second = {}, Value third = {});
  // Calls `function` without arguments.
  void enqueue_call(Value function);
  // Runs them all, then lets go of what WeakRefs kept. If one throws, the rest stay queued.
  void run_microtasks();

  // Gives a hash to a cell that has no contents to take one from.
  uint32_t next_hash();
  NativeInfo* add_native_info(NativeInfo info);
  // The one that was first added this way for info.entry.
  NativeInfo* shared_native_info(const NativeInfo& info);

  Heap heap;
  // Changes whenever a lookup that an inline cache made through a prototype may have gone stale.
  uint64_t prototype_epoch = 1;
  // Until some prototype has an indexed property, a hole reads as undefined and can be filled.
  bool prototypes_have_elements = false;

  Root<Object> global;
  Names names;
  WellKnownSymbols symbols;
  Intrinsics intrinsics;

  WeakCellSet atoms;
  WeakCellSet shapes;
  ShapeLookupCache shape_lookups;

  uint64_t job_number = 1;
  LocalList kept_for_job;  // The targets of WeakRefs that the current job has seen.
  std::deque<Local<Value>> rejected_promises;
  LocalList arrays_being_joined;
  std::shared_ptr<regexp::Matcher> regexp_matcher;
  uint64_t random_state = 0;

  void* host = nullptr;  // For the embedder's natives to find their state by.

 private:
  struct QueuedTask {
    Microtask run;
    std::array<Value, 3> arguments;
  };

  void prepare_for_collection(Collection collection) override;
  void visit_roots(RootVisitor& visitor) override;
  void sweep_weak_tables(const Relocation& relocation) override;

  Root<Value> exception_;
  const void* native_stack_limit_;
  bool forbids_side_effects_ = false;
  uint64_t hashes_given_ = 0;
  std::deque<QueuedTask> microtasks_;
  std::deque<NativeInfo> native_infos_;
  std::unordered_map<NativeEntry, NativeInfo*> shared_native_infos_;
  std::unique_ptr<Interpreter> interpreter_;
};

// array[index] = value, if that takes no allocation and no lookup. The caller does check_write().
inline bool try_store_dense(Vm& vm, Array* array, uint32_t index, Value value) {
  if (index >= array->capacity) return false;
  Value& slot = array->data()[index];
  if (slot.is_hole()) {
    if (vm.prototypes_have_elements) return false;
    if (index >= array->length) array->length = index + 1;
  }
  vm.heap.write(slot, value);
  return true;
}

}  // namespace demovm
