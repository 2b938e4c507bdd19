// Compiles classes. What their methods need of them, such as private names and the home object,
// is kept in hidden variables that the methods capture like any other.
#include "compiler/function_compiler.h"

namespace demovm::syntax {

void FunctionCompiler::compile_class(Class& node, Register result, const Naming& naming) {
  const Temporaries temporaries(*this);
  const Register constructor = temporary();
  const Register prototype = temporary();
  const OpenScope name_scope(*this, node.name_scope);
  const Register heritage = node.heritage ? copy_of(node.heritage) : holding(Value::hole());
  const OpenScope body_scope(*this, node.body_scope);

  set_position(node.position);
  create_private_names(node);
  const uint32_t code =
      compile_function(*node.constructor, node.name ? Naming{node.name->name} : naming);
  emit<op::NewClass>({constructor, prototype, context(), heritage, code});
  if (naming.key && !node.name) {
    emit<op::NameFunction>({constructor, *naming.key, Definition::Value});
  }
  if (node.instance_side.home) initialize(*node.instance_side.home, prototype);
  if (node.static_side.home) initialize(*node.static_side.home, constructor);
  for (const Property* member : node.members) {
    define_member(*member, member->is_static ? constructor : prototype);
  }

  if (node.name) initialize(*node.name->variable, constructor);
  if (node.initializer) {
    initialize(*node.initializer,
               initializer_closure(node.instance_side, u"<instance_members_initializer>"));
  }
  if (node.static_side.initializer) {
    const Register initializer = initializer_closure(node.static_side, u"<static_initializer>");
    call_method(initializer, constructor, std::nullopt, initializer);
  }
  move(constructor, result);
}

void FunctionCompiler::create_private_names(const Class& node) {
  const Temporaries temporaries(*this);
  const Register symbol = temporary();
  for (const Variable* variable : node.body_scope->variables) {
    if (variable->kind == VariableKind::PrivateField || variable == node.instance_side.brand ||
        variable == node.static_side.brand) {
      emit<op::NewPrivateName>({symbol, string_constant(variable->name)});
      initialize(*variable, symbol);
    }
  }
}

void FunctionCompiler::define_member(const Property& member, Register holder) {
  const Temporaries temporaries(*this);
  if (member.saved_key) {
    const Register key = temporary();
    load_key(member, key);
    initialize(*member.saved_key, key);
  }
  if (member.kind == PropertyKind::Field) return;
  if (!member.is_private) return define_property(holder, member, true);

  const Variable* variable = member.key->as<Identifier>().variable;
  if (member.kind == PropertyKind::Getter) variable = variable->getter;
  if (member.kind == PropertyKind::Setter) variable = variable->setter;
  const Register method = temporary();
  into(member.value, method, naming_of(member, 0));
  initialize(*variable, method);
}

Register FunctionCompiler::initializer_closure(const ClassSide& side, const char16_t* name) {
  const Register closure = temporary();
  compile_closure(*side.initializer, closure, {.inferred = names_.intern(name)});
  return closure;
}

void FunctionCompiler::brand_receiver() {
  const Temporaries temporaries(*this);
  emit<op::DefinePrivate>(
      {fixed_register::receiver, read(*function_.brand), holding(Value::boolean(true))});
}

void FunctionCompiler::compile_field(const Property& field) {
  constexpr Register object = fixed_register::receiver;
  const Register value = temporary();
  if (!field.key) {
    into(field.value, value, {.inferred = names_.intern(u"<static_initializer>")});
    return call_method(value, object, std::nullopt, value);
  }

  const Name* name = plain_key(field);
  Register key = 0;
  if (field.is_private) {
    key = read(*field.key->as<Identifier>().variable);
  } else if (!name) {
    key = field.saved_key ? read(*field.saved_key) : temporary();
    if (!field.saved_key) load_key(field, key);
  }
  if (field.value) {
    into(field.value, value, naming_of(field, key));
  } else {
    load(Value::undefined(), value);
  }

  set_position(field.key->position);
  if (field.is_private) {
    emit<op::DefinePrivate>({object, key, value});
  } else if (name) {
    emit<op::DefineNamed>({object, value, string_constant(name)});
  } else {
    emit<op::DefineKeyed>({object, key, value, Definition::Value});
  }
}

void FunctionCompiler::initialize_instance(Register instance) {
  const Variable* initializer = this_function_.owner->initializer;
  if (!initializer) return;
  const Temporaries temporaries(*this);
  const Register closure = read(*initializer);
  call_method(closure, instance, std::nullopt, closure);
}

/// With no node, passes on all the arguments, as a default constructor does.
void FunctionCompiler::compile_super_call(const SuperCall* node, Register result) {
  const Temporaries temporaries(*this);
  const Register instance = temporary();
  emit<op::GetPrototype>({instance, read(*this_function_.callee)});
  const Register new_target = read(*this_function_.new_target);
  if (node) {
    constexpr SourcePosition keyword_length = std::u16string_view(u"super").size();
    finish_call(Opcode::Construct, *node, {node->position, node->position + keyword_length},
                {instance, instance, new_target}, node->arguments);
  } else {
    const Register arguments = temporary();
    out_.keeps_arguments = true;
    emit<op::NewRest>({arguments});
    emit<op::ConstructSpread>({instance, instance, new_target, arguments});
  }
  emit<op::CheckThisUnbound>({peek_receiver()});
  initialize(*this_function_.receiver, instance);
  initialize_instance(instance);
  move(instance, result);
}

}  // namespace demovm::syntax
