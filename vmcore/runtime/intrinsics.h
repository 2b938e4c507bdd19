// The names, symbols and objects that the engine refers to directly.
#pragma once

#include "runtime/typed_array.h"

namespace demovm {

// X(member, text)
#define DEMOVM_NAMES(X)                   \
  X(boolean, "boolean")                   \
  X(callee, "callee")                     \
  X(cause, "cause")                       \
  X(configurable, "configurable")         \
  X(constructor, "constructor")           \
  X(default_hint, "default")              \
  X(done, "done")                         \
  X(empty, "")                            \
  X(enumerable, "enumerable")             \
  X(exec, "exec")                         \
  X(false_text, "false")                  \
  X(flags, "flags")                       \
  X(function, "function")                 \
  X(get, "get")                           \
  X(global, "global")                     \
  X(groups, "groups")                     \
  X(index, "index")                       \
  X(input, "input")                       \
  X(join, "join")                         \
  X(last_index, "lastIndex")              \
  X(length, "length")                     \
  X(message, "message")                   \
  X(name, "name")                         \
  X(next, "next")                         \
  X(null, "null")                         \
  X(number, "number")                     \
  X(object, "object")                     \
  X(prototype, "prototype")               \
  X(raw, "raw")                           \
  X(return_method, "return")              \
  X(set, "set")                           \
  X(source, "source")                     \
  X(stack, "stack")                       \
  X(stack_trace_limit, "stackTraceLimit") \
  X(string, "string")                     \
  X(symbol, "symbol")                     \
  X(then, "then")                         \
  X(to_json, "toJSON")                    \
  X(to_locale_string, "toLocaleString")   \
  X(to_string, "toString")                \
  X(true_text, "true")                    \
  X(undefined, "undefined")               \
  X(unicode, "unicode")                   \
  X(value, "value")                       \
  X(value_of, "valueOf")                  \
  X(writable, "writable")

#define DEMOVM_SYMBOLS(X)                       \
  X(async_iterator, "asyncIterator")            \
  X(has_instance, "hasInstance")                \
  X(is_concat_spreadable, "isConcatSpreadable") \
  X(iterator, "iterator")                       \
  X(match, "match")                             \
  X(match_all, "matchAll")                      \
  X(replace, "replace")                         \
  X(search, "search")                           \
  X(species, "species")                         \
  X(split, "split")                             \
  X(to_primitive, "toPrimitive")                \
  X(to_string_tag, "toStringTag")               \
  X(unscopables, "unscopables")

// X(member, what it inherits from). These ordinary objects exist, empty, before any built-in is
// installed, so that the order of installing does not matter.
#define DEMOVM_PROTOTYPES(X)                              \
  X(symbol_prototype, object_prototype)                   \
  X(error_prototype, object_prototype)                    \
  X(eval_error_prototype, error_prototype)                \
  X(range_error_prototype, error_prototype)               \
  X(reference_error_prototype, error_prototype)           \
  X(syntax_error_prototype, error_prototype)              \
  X(type_error_prototype, error_prototype)                \
  X(uri_error_prototype, error_prototype)                 \
  X(aggregate_error_prototype, error_prototype)           \
  X(date_prototype, object_prototype)                     \
  X(regexp_prototype, object_prototype)                   \
  X(map_prototype, object_prototype)                      \
  X(set_prototype, object_prototype)                      \
  X(weak_map_prototype, object_prototype)                 \
  X(weak_set_prototype, object_prototype)                 \
  X(weak_ref_prototype, object_prototype)                 \
  X(promise_prototype, object_prototype)                  \
  X(array_buffer_prototype, object_prototype)             \
  X(data_view_prototype, object_prototype)                \
  X(typed_array_prototype, object_prototype)              \
  X(iterator_prototype, object_prototype)                 \
  X(array_iterator_prototype, iterator_prototype)         \
  X(string_iterator_prototype, iterator_prototype)        \
  X(map_iterator_prototype, iterator_prototype)           \
  X(set_iterator_prototype, iterator_prototype)           \
  X(regexp_string_iterator_prototype, iterator_prototype) \
  X(generator_prototype, iterator_prototype)              \
  X(generator_function_prototype, function_prototype)     \
  X(async_function_prototype, function_prototype)

// X(type, member). The first group also exists from the start; whoever installs one of the second
// sets it.
#define DEMOVM_INTRINSICS(X)          \
  X(Object, object_prototype)         \
  X(Object, function_prototype)       \
  X(Object, array_prototype)          \
  X(Object, boolean_prototype)        \
  X(Object, number_prototype)         \
  X(Object, string_prototype)         \
  X(Accessor, restricted_accessor)    \
  X(Shape, object_shape)              \
  X(Shape, array_shape)               \
  X(Shape, function_shape)            \
  X(Shape, generator_function_shape)  \
  X(Shape, async_function_shape)      \
  X(Shape, native_function_shape)     \
  X(Shape, iterator_result_shape)     \
  X(Shape, array_iterator_shape)      \
  X(Shape, promise_shape)             \
  X(ValueArray, single_unit_strings)  \
                                      \
  X(Shape, sloppy_arguments_shape)    \
  X(Shape, strict_arguments_shape)    \
  X(Shape, regexp_shape)              \
  X(Shape, regexp_result_shape)       \
  X(HashTable, regexp_programs)       \
  X(String, regexp_last_input)        \
  X(Object, symbol_registry)          \
  X(Object, function_constructor)     \
  X(Object, array_constructor)        \
  X(Object, error_constructor)        \
  X(Object, promise_constructor)      \
  X(Object, regexp_constructor)       \
  X(Object, array_buffer_constructor) \
  X(Object, function_has_instance)    \
  X(Object, array_values)             \
  X(Object, array_to_string)          \
  X(Object, array_iterator_next)      \
  X(Object, string_iterator_next)     \
  X(Object, map_iterator_next)        \
  X(Object, set_iterator_next)        \
  X(Object, regexp_exec)              \
  X(Object, eval_function)

// Each is an atom; `.as<String>()` gives it as a string.
struct Names {
#define X(member, text) Root<PropertyKey> member;
  DEMOVM_NAMES(X)
#undef X
};

struct WellKnownSymbols {
#define X(member, text) Root<PropertyKey> member;
  DEMOVM_SYMBOLS(X)
#undef X
};

struct Intrinsics {
#define X(member, parent) Root<Object> member;
  DEMOVM_PROTOTYPES(X)
#undef X
#define X(type, member) Root<type> member;
  DEMOVM_INTRINSICS(X)
#undef X
  // By ElementType. The prototypes exist from the start.
  std::array<Root<Object>, element_type_count> typed_array_prototypes;
  std::array<Root<Object>, element_type_count> typed_array_constructors;
};

void create_intrinsics(Vm& vm);
void visit_intrinsics(Vm& vm, RootVisitor& visitor);

}  // namespace demovm
