// Interrupts, and the interpreter's part in a collection.
#include "interpreter/interpreter.h"

#include "runtime/vm.h"

namespace demovm {

Interpreter::Interpreter(Vm& vm)
    : vm_(vm), tables_(dispatch_tables()), dispatch_(tables_.plain), scripts_(vm) {
  // The Vm does not list this object's roots until it is built.
  const auto lexicals = new_object(vm, Value::null());
  make_shape_unique(vm, lexicals);
  global_lexicals_.set(lexicals);
}

Frame* Interpreter::script_frame() const {
  Frame* found = stack.frame;
  while (found && found->is_native()) found = found->caller;
  return found;
}

DispatchTable Interpreter::usual_table() const {
  return vm_.forbids_side_effects() ? tables_.guarded : tables_.plain;
}

void Interpreter::select_dispatch_table() {
  // A pending interrupt stays so, and selects the table once it has been handled.
  DispatchTable other = vm_.forbids_side_effects() ? tables_.plain : tables_.guarded;
  dispatch_.compare_exchange_strong(other, usual_table());
}

void Interpreter::handle_interrupt() {
  const bool was_pending = dispatch_.exchange(usual_table()) == tables_.interrupting;
  if (was_pending && interrupt_handler_) interrupt_handler_->on_interrupt();
}

void Interpreter::note_throw() {
  stack.forget_unwound();
  const Frame* thrower = script_frame();
  if (!thrower) return set_throw_site({});
  const SourcePosition position = thrower->position();
  set_throw_site({thrower->code()->script->storage->compiled, {position, position + 1}});
}

void Interpreter::prepare_for_collection(Collection collection) {
  caches.prepare_for_collection(vm_, collection);
  if (collection == Collection::Minor) return;
  stack.clear_dead_registers();
  if (!vm_.has_exception()) stack.forget_unwound();
  scripts_.forget_dead();
}

void Interpreter::visit_roots(RootVisitor& visitor) {
  visitor.visit_one(RootGroup::Globals, "top-level variables", global_lexicals_.storage());
  stack.visit_roots(visitor);
}

}  // namespace demovm
