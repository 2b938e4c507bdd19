#include "runtime/vm.h"

#include <pthread.h>

#include "builtins/builtins.h"
#include "interpreter/interpreter.h"

namespace demovm {
namespace {

const void* find_native_stack_limit() {
  // Room to build and throw the error, and for hooks that run at that depth.
  constexpr size_t reserve = size_t{256} << 10;
  // With `ulimit -s unlimited`, the stack claims all the addresses below it.
  constexpr size_t most_used = size_t{64} << 20;

  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  const size_t used = std::min(size - std::min(reserve, size / 2), most_used);
  return static_cast<char*>(lowest) + (size - used);
}

void call_without_arguments(Vm& vm, Handle<Value> function, Handle<Value>, Handle<Value>) {
  call(vm, function, Value::undefined());
}

}  // namespace

Vm::Vm(const VmOptions& options)
    : heap(*this, options.heap),
      kept_for_job(heap, RootGroup::Microtasks),
      arrays_being_joined(heap),
      native_stack_limit_(find_native_stack_limit()) {
  create_intrinsics(*this);
  interpreter_ = std::make_unique<Interpreter>(*this);
  install_builtins(*this);
}

Vm::~Vm() = default;

Local<Value> Vm::take_exception() {
  Local<Value> exception(heap, exception_);
  exception_.set(Value());
  return exception;
}

void Vm::allow_interrupt() {
  if (interpreter_->is_interrupt_pending() && interpreter_->frame() != nullptr) [[unlikely]]
    interpreter_->handle_interrupt();
}

void Vm::forbid_side_effects(bool forbid) {
  if (forbid) heap.set_watermark();
  forbids_side_effects_ = forbid;
  interpreter_->select_dispatch_table();
}

void Vm::enqueue_microtask(Microtask task, Value first, Value second, Value third) {
  if (forbids_side_effects_) throw Termination{Termination::Reason::SideEffect};
  heap.check_working_memory(microtasks_.size() * sizeof(QueuedTask));
  microtasks_.push_back({task, {first, second, third}});
}

void Vm::enqueue_call(Value function) { enqueue_microtask(call_without_arguments, function); }

void Vm::run_microtasks() {
  while (!microtasks_.empty()) {
    const auto [run, arguments] = microtasks_.front();
    microtasks_.pop_front();
    run(*this, Local(heap, arguments[0]), Local(heap, arguments[1]), Local(heap, arguments[2]));
  }
  kept_for_job.values().clear();
  ++job_number;
}

uint32_t Vm::next_hash() { return std::max(mix_hash(++hashes_given_), 1U); }

NativeInfo* Vm::add_native_info(NativeInfo info) {
  return &native_infos_.emplace_back(std::move(info));
}

NativeInfo* Vm::shared_native_info(const NativeInfo& info) {
  NativeInfo*& shared = shared_native_infos_[info.entry];
  if (shared == nullptr) shared = add_native_info(info);
  return shared;
}

void Vm::prepare_for_collection(Collection collection) {
  if (interpreter_ != nullptr) interpreter_->prepare_for_collection(collection);
}

void Vm::visit_roots(RootVisitor& visitor) {
  visitor.visit_one(RootGroup::Globals, "global", global.storage());
  visitor.visit_one(RootGroup::Stack, "exception", exception_.storage());
  for (QueuedTask& task : microtasks_)
    visitor.visit(RootGroup::Microtasks, nullptr, task.arguments);
  visit_intrinsics(*this, visitor);
  if (interpreter_ != nullptr) interpreter_->visit_roots(visitor);
}

void Vm::sweep_weak_tables(const Relocation& relocation) {
  atoms.sweep(relocation);
  shapes.sweep(relocation);
  shape_lookups.clear();
}

}  // namespace demovm
