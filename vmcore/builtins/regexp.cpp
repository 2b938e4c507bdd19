// RegExp: its constructor, its accessors and its named methods.
#include "builtins/regexp.h"

#include <utility>

#include "builtins/builtins.h"
#include "builtins/regexp_exec.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

// The source as it could stand between slashes.
std::u16string escape_source(const String* source) {
  if (source->length == 0) return u"(?:)";
  std::u16string text;
  bool in_class = false;
  bool is_escaped = false;
  for (const char16_t c : source->to_utf16()) {
    const bool is_line_end = syntax::is_line_terminator(c);
    if (!is_escaped && (is_line_end || (c == '/' && !in_class))) text += u'\\';
    if (is_line_end) {
      text += c == '\n' ? u"n" : c == '\r' ? u"r" : c == 0x2028 ? u"u2028" : u"u2029";
    } else {
      text += c;
    }
    if (!is_escaped && (c == '[' || c == ']')) in_class = c == '[';
    is_escaped = !is_escaped && c == '\\';
  }
  return text;
}

Local<RegExpProgram> program_from_values(Vm& vm, Handle<Value> source, Handle<Value> flags) {
  const auto text_of = [&vm](Handle<Value> value) {
    return to_string(vm, value->is_undefined() ? Handle<Value>(vm.names.empty) : value);
  };
  const auto source_text = text_of(source);
  return find_program(vm, source_text, text_of(flags));
}

Local<Shape> shape_with(Vm& vm, Handle<Object> prototype, CellKind kind, Attributes attributes,
                        std::initializer_list<Handle<PropertyKey>> keys) {
  auto shape = empty_shape(vm, prototype, kind, keys.size());
  for (const auto& key : keys) shape = extend_shape(vm, shape, key, attributes);
  return shape;
}

Local<Shape> regexp_shape_for(Vm& vm, Handle<Object> prototype) {
  return shape_with(vm, prototype, CellKind::RegExp, attribute::writable, {vm.names.last_index});
}

Local<RegExp> allocate_regexp(Vm& vm, Handle<Shape> shape, Handle<RegExpProgram> program) {
  auto* const regexp = allocate_object<RegExp>(vm, shape);
  regexp->program.init(program);
  regexp->slot(shape->property.slot) = Value::int32(0);
  return Local(vm, regexp);
}

Value construct_regexp(Vm& vm, const CallArgs& args) {
  const auto pattern = args[0];
  const bool is_like_regexp = is_regexp(vm, pattern);
  const bool keeps_flags = args[1]->is_undefined();
  if (!args.is_construct() && is_like_regexp && keeps_flags &&
      get(vm, pattern, vm.names.constructor)->is_identical(args.callee)) {
    return pattern;
  }

  Local<Value> source(vm, pattern);
  Local<Value> flags(vm, args[1]);
  if (const auto* const original = pattern->try_as<RegExp>()) {
    source = Value(original->program->source);
    if (keeps_flags) flags = Value(original->program->flags);
  } else if (is_like_regexp) {
    source = get(vm, pattern, vm.names.source);
    if (keeps_flags) flags = get(vm, pattern, vm.names.flags);
  }
  const auto prototype =
      prototype_from_constructor(vm, args.new_target, vm.intrinsics.regexp_prototype);
  const auto program = program_from_values(vm, source, flags);
  return allocate_regexp(vm, regexp_shape_for(vm, prototype), program);
}

Value regexp_compile(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<RegExp>(vm, args);
  if (args[0]->is<RegExp>() && !args[1]->is_undefined()) {
    throw_type_error(vm, "Cannot supply flags when compiling from a RegExp");
  }
  const auto program = args[0]->is<RegExp>() ? Local(vm, args[0]->as<RegExp>()->program.get())
                                             : program_from_values(vm, args[0], args[1]);
  regexp->program.set(vm, program);
  set_last_index(vm, regexp, 0);
  return regexp;
}

Value regexp_exec(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<RegExp>(vm, args);
  return builtin_exec(vm, regexp, to_string(vm, args[0]));
}

Value regexp_test(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  const auto subject = to_string(vm, args[0]);
  if (regexp->is<RegExp>() &&
      peek_property(regexp, vm.names.exec).is_identical(vm.intrinsics.regexp_exec)) {
    return Value::boolean(*run_regexp(vm, regexp.as<RegExp>(), subject) != nullptr);
  }
  return Value::boolean(!generic_exec(vm, regexp, subject)->is_null());
}

Value regexp_to_string(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  StringBuilder text(vm);
  for (const Handle<PropertyKey> key : {Handle(vm.names.source), Handle(vm.names.flags)}) {
    text.append(u'/');
    text.append(to_string(vm, get(vm, regexp, key)));
  }
  return text.build();
}

bool this_is_prototype(Vm& vm, const CallArgs& args) {
  return args.this_value->is_identical(vm.intrinsics.regexp_prototype);
}

Value regexp_source(Vm& vm, const CallArgs& args) {
  if (this_is_prototype(vm, args)) return new_string(vm, "(?:)");
  return new_string(vm, escape_source(this_as<RegExp>(vm, args)->program->source));
}

Value regexp_flags(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  std::string letters;
  for (const regexp::FlagInfo& flag : regexp::flag_table) {
    if (to_boolean(get(vm, regexp, flag.name))) letters += flag.letter;
  }
  return new_string(vm, letters);
}

template <bool regexp::Flags::* member>
Value regexp_flag(Vm& vm, const CallArgs& args) {
  if (this_is_prototype(vm, args)) return Value::undefined();
  return Value::boolean(flags_of(this_as<RegExp>(vm, args)).*member);
}

template <size_t... index>
void define_flags(Builder& prototype, std::index_sequence<index...> /*indices*/) {
  using regexp::flag_table;
  (prototype.getter(flag_table[index].name, regexp_flag<flag_table[index].member>), ...);
}

}  // namespace

Local<RegExp> new_regexp(Vm& vm, Handle<String> source, Handle<String> flags) {
  return allocate_regexp(vm, vm.intrinsics.regexp_shape, find_program(vm, source, flags));
}

bool is_regexp(Vm& vm, Handle<Value> value) {
  if (!value->is_object()) return false;
  const auto matcher = get(vm, value, vm.symbols.match);
  return matcher->is_undefined() ? value->is<RegExp>() : to_boolean(matcher);
}

std::string regexp_literal_text(const RegExp* regexp) {
  std::string flags = regexp->program->flags->to_utf8();
  std::ranges::sort(flags);
  return '/' + TextView(escape_source(regexp->program->source)).to_utf8() + '/' + flags;
}

void install_regexp(Vm& vm) {
  Intrinsics& intrinsics = vm.intrinsics;
  vm.regexp_matcher = std::make_shared<regexp::Matcher>();
  intrinsics.regexp_programs.set(HashTable::allocate(vm, 0, CellKind::WeakTable));
  intrinsics.regexp_last_input.set(vm.names.empty.as<String>());
  intrinsics.regexp_shape.set(regexp_shape_for(vm, intrinsics.regexp_prototype));
  intrinsics.regexp_result_shape.set(shape_with(vm, intrinsics.array_prototype, CellKind::Array,
                                                attribute::all,
                                                {vm.names.index, vm.names.input, vm.names.groups}));
  intrinsics.regexp_constructor.set(define_constructor(
      vm, {"RegExp", 2, construct_regexp, Purity::Pure}, intrinsics.regexp_prototype));
  Builder(vm, intrinsics.regexp_constructor).species();

  Builder prototype(vm, intrinsics.regexp_prototype);
  prototype.impure("compile", 2, regexp_compile)
      .pure("exec", 1, regexp_exec)
      .keep("exec", intrinsics.regexp_exec)
      .pure("test", 1, regexp_test)
      .pure("toString", 0, regexp_to_string)
      .getter("flags", regexp_flags)
      .getter("source", regexp_source);
  define_flags(prototype, std::make_index_sequence<regexp::flag_table.size()>());
  install_regexp_protocol(vm);
  install_regexp_statics(vm);
}

}  // namespace demovm
