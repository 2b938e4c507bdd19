// Compiles destructuring.
#include "compiler/function_compiler.h"

namespace demovm::syntax {

void FunctionCompiler::bind_target(Node* target, Register value, Binding binding) {
  const Temporaries temporaries(*this);
  store(reference(target, target->range.end), value, binding);
}

/// The target's own parts are evaluated before `fetch` gets its value.
void FunctionCompiler::bind_element(Node* element, Binding binding,
                                    const std::function<void(Register)>& fetch) {
  compilation_.guard.check(element->position);
  const Temporaries temporaries(*this);
  const auto* with_default = element->try_as<Assignment>();
  const Reference target =
      reference(with_default ? with_default->target : element, element->range.end);
  const Register value = temporary();
  set_position(element->position);
  fetch(value);
  if (with_default) apply_default(*with_default, value);
  store(target, value, binding);
}

void FunctionCompiler::apply_default(const Assignment& with_default, Register value) {
  const Label done = new_label();
  jump_if_identical(value, Value::undefined(), false, done);
  into(with_default.value, value, naming_for(with_default.target, with_default.value));
  bind(done);
}

void FunctionCompiler::bind_array_pattern(const ArrayLiteral& pattern, Register value,
                                          Binding binding) {
  const Temporaries temporaries(*this);
  const Iterator iterator{temporary(), temporary()};
  emit<op::OpenIteration>({iterator.object, iterator.next, value});
  const auto step = [&](Register result) {
    const Label next = new_label();
    jump<op::Step>(next, {result, iterator.object, iterator.next});
    bind(next);
  };

  const Cleanup cleanup = with_cleanup([&] {
    for (Node* element : pattern.elements) {
      if (!element) {
        const Temporaries skipped(*this);
        step(temporary());
      } else if (const auto* rest = element->try_as<Spread>()) {
        bind_element(rest->operand, binding,
                     [&](Register result) { collect_remaining(iterator, result); });
      } else {
        bind_element(element, binding, step);
      }
    }
  });
  const Label done = new_label();
  jump(done);
  close_on_leaving(iterator, cleanup);
  bind(done);
  close(iterator);
}

void FunctionCompiler::collect_remaining(const Iterator& iterator, Register result) {
  const Temporaries temporaries(*this);
  const Register value = temporary();
  const Label step = new_label();
  emit<op::NewArray>({result, {}});
  jump(step);
  const Label append = bind_new_label();
  emit<op::Append>({result, value});
  bind(step);
  jump<op::Step>(append, {value, iterator.object, iterator.next});
}

void FunctionCompiler::bind_object_pattern(const ObjectLiteral& pattern, Register value,
                                           Binding binding) {
  const Temporaries temporaries(*this);
  const auto& properties = pattern.properties;
  const bool has_rest = !properties.empty() && properties.back().kind == PropertyKind::Spread;
  emit<op::CheckCoercible>({value});

  // A rest property leaves out the keys before it, so then they are all kept.
  operand::InRange keys{next_register_, 0};
  for (const Property& property : properties) {
    if (property.kind == PropertyKind::Spread) {
      bind_element(property.value, binding, [&](Register result) {
        start_object(pattern, {}, result);
        emit<op::CopyProperties>({result, value, keys});
      });
    } else if (const Name* name = plain_key(property); name && !has_rest) {
      bind_element(property.value, binding,
                   [&](Register result) { load_named(value, name, result); });
    } else {
      const Register key = temporary();
      ++keys.count;
      load_key(property, key);
      bind_element(property.value, binding,
                   [&](Register result) { emit<op::GetKeyed>({result, value, key}); });
    }
  }
}

}  // namespace demovm::syntax
