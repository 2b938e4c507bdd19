#include "console.h"

#include <algorithm>
#include <map>
#include <utility>

#include "blocks.h"
#include "bytecode.h"
#include "scalar_text.h"

namespace porthole::lua {
namespace {

Completion failure(std::string message, const char* class_name = "Error") {
  return {Outcome::Threw,
          {.type = ValueType::Object,
           .subtype = Subtype::Error,
           .text = std::move(message),
           .class_name = class_name}};
}

/// No Lua name can hold a dollar sign, so $0 is spelt _0.
std::string as_lua_names(std::string_view source) {
  std::string text(source);
  std::ranges::replace(text, '$', '_');
  return text;
}

/// Lists values as properties until the visitor has had enough.
class Lister {
 public:
  Lister(Values& values, const PropertyQuery& query, const PropertyVisitor& visit)
      : values_(values), query_(query), visit_(visit) {}

  void add(std::string_view name, Slot value, PropertyKind kind = PropertyKind::Named) {
    if (done_ || (kind == PropertyKind::Internal && (!query_.internal || query_.brief))) return;
    done_ = !visit_({std::string(name), values_.wrap(value, names_), kind});
  }

  void add_table(const Table& table) {
    if (query_.indexed) add_indexed(table);
    table.for_each_entry([&](Slot key, Slot value) {
      if (done_ || is_index(key)) return;
      add(key.string() != nullptr ? scalar_text(key) : '[' + scalar_text(key) + ']', value);
    });
  }

  void add_upvalues(const LuaClosure& closure) {
    for (int i = 0; const Upvalue* upvalue : closure.upvalues()) {
      if (upvalue == nullptr || i >= closure.proto->upvalue_count) return;
      const String* name = closure.proto->upvalues[i++].name;
      add(name != nullptr ? name->text() : "(upvalue " + std::to_string(i) + ')', *upvalue->value);
    }
  }

  void add_locals(const Thread& thread) {
    for_each_frame(thread, [&](const Frame& frame, const Slot* end) {
      for_each_local(frame, end, [&](const String& name, Slot value) { add(name.text(), value); });
    });
  }

 private:
  static bool is_index(Slot key) { return key.tag() == Tag::Integer && key.payload.integer > 0; }

  // Those in the hash part all lie beyond the array part.
  void add_indexed(const Table& table) {
    for (std::size_t index = 0; const Slot& value : table.array_part()) {
      ++index;
      if (done_) return;
      if (value.type() != LUA_TNIL) add(std::to_string(index), value, PropertyKind::Indexed);
    }
    std::map<lua_Integer, Slot> sparse;
    table.for_each_entry([&](Slot key, Slot value) {
      if (is_index(key)) sparse.emplace(key.payload.integer, value);
    });
    for (const auto& [index, value] : sparse)
      add(std::to_string(index), value, PropertyKind::Indexed);
  }

  Values& values_;
  const PropertyQuery& query_;
  const PropertyVisitor& visit_;
  std::optional<Names> names_;
  bool done_ = false;
};

}  // namespace

Completion Console::evaluate(std::string_view source, const RunOptions& options) {
  Completion compiled = compile(source);
  std::vector<Value> arguments;
  // Only as a second try, which leaves a dollar sign in a string alone.
  if (compiled.outcome == Outcome::Threw && !options.bindings.empty()) {
    std::string preamble = "local ";
    for (const Binding& binding : options.bindings) {
      preamble += as_lua_names(binding.name) + ',';
      arguments.push_back(binding.value);
    }
    preamble.back() = '=';
    compiled = compile(as_lua_names(source), preamble + "...;");
  }
  return compiled.outcome == Outcome::Threw ? compiled : run(compiled.value, arguments);
}

// DevTools lets Enter start a new line if the error begins as V8's does for unfinished input.
std::optional<Completion> Console::syntax_error(std::string_view source) {
  Completion compiled = compile(source);
  if (compiled.outcome != Outcome::Threw) return std::nullopt;
  if (!compiled.value.text.ends_with("<eof>")) return compiled;
  return failure("SyntaxError: Unexpected end of input", "SyntaxError");
}

Completion Console::call(const Value& function, const Value& receiver,
                         std::span<const Value> arguments, const RunOptions&) {
  std::vector<Value> all(arguments.begin(), arguments.end());
  if (receiver.type != ValueType::Undefined) all.insert(all.begin(), receiver);
  return run(function, all);
}

void Console::properties(const Value& object, const PropertyQuery& query,
                         const PropertyVisitor& visit) {
  const Slot value = Values::unwrap(object);
  Lister lister(values_, query, visit);
  // To list the table of handles would add to it.
  if (value.table() != nullptr && value.table() != values_.held()) lister.add_table(*value.table());
  if (value.tag() == Tag::LuaClosure) lister.add_upvalues(value.object()->as<LuaClosure>());
  if (value.tag() == Tag::Thread) lister.add_locals(value.object()->as<Thread>());
  if (const Table* metatable = metatable_of(value)) {
    lister.add("[[Metatable]]", Slot::of(*metatable), PropertyKind::Internal);
  }
}

Address Console::address(const Value& object) {
  const Object* target = Values::unwrap(object).object();
  return target != nullptr ? block_of(*target) : Address::Null;
}

// The address may be that of a part, which has no header to tell so.
std::optional<Value> Console::value_at(Address address) {
  const Global& global = *Thread::of(service_).global;
  const Object* found = nullptr;
  global.for_each_object([&](const Object& object) {
    if (block_of(object) == address) found = &object;
  });
  if (found == nullptr || global.is_dead(*found) || found == &Thread::of(service_) ||
      found->tag == Tag::Proto || found->tag == Tag::Upvalue) {
    return std::nullopt;
  }
  return values_.wrap(Slot::of(*found));
}

bool Console::take_termination() noexcept {
  if (!terminating_ || evaluations_ == 0) return std::exchange(terminating_, false);
  interrupter_.interrupt_self();
  return true;
}

// As in Lua's own prompt, the input is an expression if it can be.
Completion Console::compile(std::string_view source, std::string_view preamble) {
  for (const char* verb : {"return ", ""}) {
    const std::string text = std::string(preamble).append(verb).append(source);
    if (luaL_loadbufferx(service_, text.data(), text.size(), "=console", "t") == LUA_OK) {
      return {Outcome::Returned, pop()};
    }
    if (*verb != '\0') lua_pop(service_, 1);
  }
  return failure(pop().text, "SyntaxError");
}

// On a coroutine of its own, since the thread that is in our hook can have no other.
Completion Console::run(const Value& function, std::span<const Value> arguments) {
  const int count = static_cast<int>(arguments.size());
  lua_State* thread = nullptr;
  protect(service_, 1, [&](lua_State* state) {
    thread = lua_newthread(state);
    luaL_checkstack(state, count + 1, "too many arguments");
    if (lua_checkstack(thread, count + 1) == 0) luaL_error(state, "too many arguments");
    Values::push(state, function);
    for (const Value& argument : arguments) Values::push(state, argument);
    lua_xmove(state, thread, count + 1);
  });
  const Value keep_alive = pop();

  interrupter_.repeat_if_pending();
  int results = 0;
  ++evaluations_;
  const int status = lua_resume(thread, service_, count, &results);
  --evaluations_;
  if (std::exchange(terminating_, false)) return {Outcome::Terminated};
  if (status == LUA_YIELD) return failure("attempt to yield from outside a coroutine");
  if (status == LUA_OK && results == 0) return {};
  if (status == LUA_OK && results > 1) {
    protect(service_, 1, [&](lua_State* state) {
      lua_createtable(state, results, 0);
      for (int index = results; index > 0; --index) {
        lua_xmove(thread, state, 1);
        lua_rawseti(state, -2, index);
      }
    });
    return {Outcome::Returned, pop()};
  }
  Value value = values_.wrap(Thread::of(thread).top[-1]);
  if (status == LUA_OK) return {Outcome::Returned, std::move(value)};
  return value.type == ValueType::String ? failure(value.text) : Completion{Outcome::Threw, value};
}

Value Console::pop() {
  const auto remove = [](lua_State* state) { lua_pop(state, 1); };
  const std::unique_ptr<lua_State, decltype(remove)> on_exit(service_);
  return values_.wrap(Thread::of(service_).top[-1]);
}

}  // namespace porthole::lua
