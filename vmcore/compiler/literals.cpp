// Compiles the literals that make objects: templates, arrays, objects and functions.
#include "compiler/function_compiler.h"
#include "syntax/characters.h"

namespace demovm::syntax {
namespace {

/// An array or object literal is made in one step from up to this many registers.
constexpr size_t max_gathered = 32;

Definition definition_of(PropertyKind kind, bool in_class) {
  switch (kind) {
    case PropertyKind::Getter: return in_class ? Definition::ClassGetter : Definition::Getter;
    case PropertyKind::Setter: return in_class ? Definition::ClassSetter : Definition::Setter;
    default: return in_class ? Definition::Method : Definition::Value;
  }
}

}  // namespace

void FunctionCompiler::compile_template(const TemplateLiteral& node, Register result) {
  const Temporaries temporaries(*this);
  const Register text = scratch_for(result);
  const Register piece = temporary();
  emit<op::LoadConstant>({text, string_constant(node.parts[0].cooked)});
  for (size_t i = 0; i < node.substitutions.size(); ++i) {
    const Temporaries substitution(*this);
    emit<op::AppendString>({text, text, value_of(node.substitutions[i])});
    if (const Name* part = node.parts[i + 1].cooked; part != names_.empty) {
      emit<op::LoadConstant>({piece, string_constant(part)});
      emit<op::AppendString>({text, text, piece});
    }
  }
  move(text, result);
}

void FunctionCompiler::compile_template_object(const TemplateObject& node, Register result) {
  std::vector<uint32_t> strings;
  for (const TemplatePart& part : node.parts) {
    strings.push_back(part.cooked ? compilation_.string(part.cooked) : no_string);
  }
  for (const TemplatePart& part : node.parts) strings.push_back(compilation_.string(part.raw));
  emit<op::LoadConstant>({result, list_constant(ConstantRecipe::Kind::TemplateObject, strings)});
}

void FunctionCompiler::compile_array(const Node& site, Nodes elements, Register result) {
  const Temporaries temporaries(*this);
  const Register array = scratch_for(result);
  const auto evaluate = [&](Node* element) {
    return element ? copy_of(element) : holding(Value::hole());
  };
  size_t count = 0;
  {
    const Temporaries gathered(*this, array);
    const Register first = next_register_;
    for (; count < std::min(elements.size(), max_gathered); ++count) {
      if (elements[count] && elements[count]->is<Spread>()) break;
      evaluate(elements[count]);
    }
    set_position(site.position);
    emit<op::NewArray>({array, {first, static_cast<Register>(count)}});
  }
  for (Node* element : elements.subspan(count)) {
    const Temporaries appended(*this);
    if (element && element->is<Spread>()) {
      Node* iterable = element->as<Spread>().operand;
      const Register value = value_of(iterable);
      set_subject(iterable->range);
      emit<op::AppendSpread>({array, value});
    } else {
      emit<op::Append>({array, evaluate(element)});
    }
  }
  move(array, result);
}

void FunctionCompiler::compile_object(const ObjectLiteral& node, Register result) {
  const Temporaries temporaries(*this);
  const Register object = scratch_for(result);
  const OpenScope scope(*this, node.scope);
  const size_t count = start_object(node, node.properties, object);
  if (node.scope) initialize(*node.scope->variables[0], object);
  for (const Property& property : node.properties.subspan(count)) {
    const Temporaries value(*this);
    if (property.kind == PropertyKind::Spread) {
      emit<op::CopyProperties>({object, value_of(property.value), {}});
    } else if (property.kind == PropertyKind::Prototype) {
      emit<op::SetPrototype>({object, value_of(property.value)});
    } else {
      define_property(object, property, false);
    }
  }
  move(object, result);
}

/// Makes the object with those of its first properties whose shape is known, and counts them.
size_t FunctionCompiler::start_object(const Node& site, std::span<const Property> properties,
                                      Register object) {
  const Temporaries temporaries(*this, object);
  const Register first = next_register_;
  std::vector<uint32_t> keys;
  for (const Property& property : properties.first(std::min(properties.size(), max_gathered))) {
    const bool is_data =
        property.kind == PropertyKind::Value || property.kind == PropertyKind::Method;
    const Name* name = is_data ? plain_key(property) : nullptr;
    if (!name || std::ranges::find(keys, compilation_.string(name)) != keys.end()) break;
    keys.push_back(compilation_.string(name));
    into(property.value, temporary(), {name});
  }
  const auto count = static_cast<Register>(keys.size());
  set_position(site.position);
  emit<op::NewObject>(
      {object, {first, count}, list_constant(ConstantRecipe::Kind::Shape, std::move(keys))});
  return count;
}

/// The name of a property, if it is spelt out and cannot be an index.
const Name* FunctionCompiler::plain_key(const Property& property) {
  const auto* key = property.key->try_as<StringLiteral>();
  if (!key || key->value->text.empty() || is_digit(key->value->text[0])) return nullptr;
  return key->value;
}

void FunctionCompiler::load_key(const Property& property, Register result) {
  into(property.key, result);
  if (!plain_key(property)) emit<op::ToKey>({result, result});
}

void FunctionCompiler::define_property(Register object, const Property& property, bool in_class) {
  const Temporaries temporaries(*this);
  const Register key = temporary();
  const Register value = temporary();
  load_key(property, key);
  into(property.value, value, naming_of(property, key));
  emit<op::DefineKeyed>({object, key, value, definition_of(property.kind, in_class)});
}

/// `key` holds the property's key, in case that is not known yet.
Naming FunctionCompiler::naming_of(const Property& property, Register key) {
  const Name* name =
      property.is_private ? property.key->as<Identifier>().name : plain_key(property);
  if (!name) return {.key = key, .definition = definition_of(property.kind, false)};
  if (property.kind == PropertyKind::Getter) return {names_.intern(u"get " + name->string())};
  if (property.kind == PropertyKind::Setter) return {names_.intern(u"set " + name->string())};
  return {name};
}

/// Returns the constant for its code.
uint32_t FunctionCompiler::compile_function(Function& node, const Naming& naming) {
  compilation_.guard.check(node.position);
  const uint32_t index = compilation_.script.functions.size();
  FunctionCompiler(compilation_, node, node.is_arrow() ? this_function_ : node).compile(naming);
  return add_constant(ConstantRecipe::Kind::Function, index);
}

void FunctionCompiler::compile_closure(Function& node, Register result, const Naming& naming) {
  set_position(node.range.start);
  emit<op::NewClosure>({result, context(), compile_function(node, naming)});
  if (naming.key && !node.name) emit<op::NameFunction>({result, *naming.key, naming.definition});
}

}  // namespace demovm::syntax
