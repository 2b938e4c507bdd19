#include "builtins/regexp_exec.h"

#include "regexp/parser.h"

namespace demovm {
namespace {

[[noreturn]] void throw_pattern_error(Vm& vm, const regexp::PatternError& error,
                                      const String* source, const String* flags) {
  const std::u16string message = describe_error(error, source->to_utf16(), flags->to_utf16());
  throw_error(vm, ErrorType::SyntaxError, TextView(message).to_utf8());
}

Local<RegExpProgram> new_program(Vm& vm, Handle<String> source, Handle<String> flags) {
  try {
    auto code = std::make_unique<regexp::Program>(source->to_utf16(), flags->to_utf16());
    const size_t size = code->byte_size();
    // Old, so that a program which nothing uses stays to be found until the next full collection.
    auto* const program = vm.heap.make_old<RegExpProgram>();
    program->source.set(vm, source);
    program->flags.set(vm, flags);
    program->code = vm.heap.adopt(program, std::move(code), size);
    return Local(vm, program);
  } catch (const regexp::PatternError& error) {
    throw_pattern_error(vm, error, source, flags);
  }
}

regexp::Outcome take_turn(Vm& vm, regexp::Program& code, TextView text, regexp::Search& search) {
  if (!text.is_wide()) return matcher_of(vm).advance(code, text.latin1(), search);
  // Only a collection moves or frees a string.
  const size_t epoch =
      vm.heap.collection_count(Collection::Minor) + vm.heap.collection_count(Collection::Full);
  return matcher_of(vm).advance(code, {text.utf16(), epoch}, search);
}

// Null unless the object has the shape that RegExp gave it.
Value* last_index_slot(Vm& vm, Object* object) {
  const Shape* const shape = vm.intrinsics.regexp_shape;
  return object->shape() == shape ? &object->slot(shape->property.slot) : nullptr;
}

bool has_builtin_getter(Object* prototype, Vm& vm, Handle<PropertyKey> key) {
  const PropertyInfo found = find_named(vm, prototype, key);
  const auto* const accessor = found ? prototype->slot(found.slot).try_as<Accessor>() : nullptr;
  return accessor != nullptr && accessor->getter.is<NativeFunction>();
}

}  // namespace

Local<RegExpProgram> find_program(Vm& vm, Handle<String> source, Handle<String> flags) {
  flatten(vm, source);
  flatten(vm, flags);
  auto& programs = vm.intrinsics.regexp_programs;
  const uint32_t hash = source->hash() ^ flags->hash();
  const auto is_same = [](const String* left, const String* right) {
    return left == right || left->view() == right->view();
  };
  const auto* const known = programs->find_if(hash, [&](const HashTable::Entry& entry) {
    const auto* const program = entry.key.try_as<RegExpProgram>();
    return program != nullptr && entry.hash == hash && is_same(program->source, source) &&
           is_same(program->flags, flags);
  });
  if (known != nullptr) return Local(vm, known->key.as<RegExpProgram>());

  auto program = new_program(vm, source, flags);
  programs.set(HashTable::with_room(vm, programs));
  programs->add(vm, program, hash, Value::undefined());
  return program;
}

bool run_program(Vm& vm, Handle<RegExpProgram> program, Handle<String> subject, uint64_t start) {
  if (start > subject->length) return false;
  regexp::Program& code = code_of(program);
  try {
    regexp::Search search{start};
    auto outcome = regexp::Outcome::Unfinished;
    while (outcome == regexp::Outcome::Unfinished) {
      vm.allow_interrupt();
      outcome = take_turn(vm, code, subject->view(), search);
    }
    const bool is_found = outcome == regexp::Outcome::Found;
    if (code.byte_size() != code.external_size()) vm.heap.resize_external(code, code.byte_size());
    if (is_found && !vm.forbids_side_effects()) vm.intrinsics.regexp_last_input.set(subject);
    return is_found;
  } catch (const regexp::PatternError& error) {
    throw_pattern_error(vm, error, program->source, program->flags);
  } catch (const regexp::MatchError& error) {
    throw_range_error(vm, error.message);
  }
}

Local<RegExpProgram> run_regexp(Vm& vm, Handle<RegExp> regexp, Handle<String> subject) {
  const uint64_t last_index = get_last_index(vm, regexp);
  const bool uses_last_index = flags_of(regexp).global || flags_of(regexp).sticky;
  const Local program(vm, regexp->program.get());
  const bool is_found = run_program(vm, program, subject, uses_last_index ? last_index : 0);
  if (uses_last_index) set_last_index(vm, regexp, is_found ? last_captures(vm)[0].end : 0);
  return is_found ? program : Local<RegExpProgram>(vm);
}

Local<Value> capture_value(Vm& vm, Handle<String> subject, regexp::Capture capture) {
  if (!capture.is_set()) return Local<Value>(vm, Value::undefined());
  return substring(vm, subject, capture.start, capture.end);
}

Local<Value> new_groups_object(Vm& vm, Handle<RegExpProgram> program, Handle<String> subject) {
  const auto& names = code_of(program).names();
  if (names.empty()) return Local<Value>(vm, Value::undefined());
  const auto groups = new_object(vm, Value::null());
  for (const auto& [name, group] : names) {
    put_own(vm, groups, text_key(vm, TextView(name)),
            capture_value(vm, subject, last_captures(vm)[group]));
  }
  return groups;
}

uint64_t get_last_index(Vm& vm, Handle<Object> regexp) {
  const Value* const slot = last_index_slot(vm, regexp);
  if (slot != nullptr && slot->is_int32()) return std::max(slot->as_int32(), 0);
  return to_length(vm, get(vm, regexp, vm.names.last_index));
}

void set_last_index(Vm& vm, Handle<Object> regexp, uint64_t index) {
  if (Value* const slot = last_index_slot(vm, regexp)) {
    if (!slot->is_identical(Value::number(index))) vm.check_write(regexp);
    vm.heap.write(*slot, Value::number(index));
  } else {
    set(vm, regexp, vm.names.last_index, Value::number(index));
  }
}

Local<Value> builtin_exec(Vm& vm, Handle<RegExp> regexp, Handle<String> subject) {
  const auto program = run_regexp(vm, regexp, subject);
  if (*program == nullptr) return Local<Value>(vm, Value::null());
  const auto captures = last_captures(vm);
  const Local elements(vm, ValueArray::allocate(vm, captures.size()));
  for (size_t i = 0; i < captures.size(); ++i) {
    const auto capture = capture_value(vm, subject, captures[i]);
    elements->set(vm, i, capture);
  }
  const auto groups = new_groups_object(vm, program, subject);

  Array* const result = allocate_object<Array>(vm, vm.intrinsics.regexp_result_shape);
  result->set_dense_elements(vm, elements);
  result->length = captures.size();
  const Shape* step = result->shape();  // Its properties, newest first.
  for (const Value value : {*groups, Value(subject), Value(Value::int32(captures[0].start))}) {
    vm.heap.write(result->slot(step->property.slot), value);
    step = step->parent;
  }
  return Local<Value>(vm, result);
}

Local<Value> generic_exec(Vm& vm, Handle<Object> regexp, Handle<String> subject) {
  const auto exec = get(vm, regexp, vm.names.exec);
  if (exec->is_callable() && !exec->is_identical(vm.intrinsics.regexp_exec)) {
    auto result = call(vm, exec, regexp, subject);
    if (!result->is_object() && !result->is_null()) {
      throw_type_error(vm, "exec must return an object or null, not " + describe(result));
    }
    return result;
  }
  if (!regexp->is<RegExp>()) throw_type_error(vm, describe(regexp) + " is not a RegExp");
  return builtin_exec(vm, regexp.as<RegExp>(), subject);
}

bool is_plain_regexp(Vm& vm, Object* object) {
  const Value* const last_index = last_index_slot(vm, object);
  Object* const prototype = vm.intrinsics.regexp_prototype;
  return last_index != nullptr && last_index->is_int32() &&
         peek_property(prototype, vm.names.exec).is_identical(vm.intrinsics.regexp_exec) &&
         has_builtin_getter(prototype, vm, vm.names.flags) &&
         has_builtin_getter(prototype, vm, vm.names.global) &&
         has_builtin_getter(prototype, vm, vm.names.unicode);
}

}  // namespace demovm
