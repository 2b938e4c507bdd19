// The fields of Lua 5.4's private structures that the host reads. Lua's API hides prototypes,
// capacities and which coroutine is running, and distributions ship no internal headers.
// Nothing here may be used before `check_build` has passed.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "lua_api.h"

namespace porthole::lua {

/// A type with its variant in bits 4 and 5.
enum class Tag : std::uint8_t {
  False = LUA_TBOOLEAN,
  True = LUA_TBOOLEAN | 0x10,
  LightUserdata = LUA_TLIGHTUSERDATA,
  Integer = LUA_TNUMBER,
  Float = LUA_TNUMBER | 0x10,
  ShortString = LUA_TSTRING,
  LongString = LUA_TSTRING | 0x10,
  Table = LUA_TTABLE,
  LuaClosure = LUA_TFUNCTION,
  LightFunction = LUA_TFUNCTION | 0x10,
  CClosure = LUA_TFUNCTION | 0x20,
  Userdata = LUA_TUSERDATA,
  Thread = LUA_TTHREAD,
  Upvalue = LUA_NUMTYPES,
  Proto = LUA_NUMTYPES + 1,
};

/// What follows a structure in its block.
template <typename Item, typename Header>
std::span<const Item> trailing(const Header* header, std::size_t count) {
  return {reinterpret_cast<const Item*>(header + 1), count};
}

/// Its initialisers make the C++ ABI put a derived type's first fields in its padding, as in C.
struct Object {
  template <typename Derived>
  const Derived& as() const {
    return static_cast<const Derived&>(*this);
  }

  Object* next = nullptr;
  Tag tag{};
  std::uint8_t colour = 0;
};

struct String : Object {
  std::string_view text() const {
    return {reinterpret_cast<const char*>(this + 1),
            tag == Tag::ShortString ? short_length : long_length};
  }

  std::uint8_t reserved_word;
  std::uint8_t short_length;
  unsigned hash;
  std::size_t long_length;
};

union Payload {
  Object* object;
  void* pointer;
  lua_CFunction function;
  lua_Integer integer;
  lua_Number number;
};

struct Table;

/// A Lua value.
struct Slot {
  static constexpr std::uint8_t collectable = 0x40;

  static Slot of(const Object& object) {
    return {{const_cast<Object*>(&object)},
            static_cast<std::uint8_t>(static_cast<std::uint8_t>(object.tag) | collectable)};
  }

  int type() const { return bits & 0x0f; }
  Tag tag() const { return static_cast<Tag>(bits & ~collectable); }
  const Object* object() const { return (bits & collectable) != 0 ? payload.object : nullptr; }
  const String* string() const { return if_type<String>(LUA_TSTRING); }
  const Table* table() const { return if_type<Table>(LUA_TTABLE); }

  template <typename Derived>
  const Derived* if_type(int wanted) const {
    return type() == wanted ? &payload.object->as<Derived>() : nullptr;
  }

  Payload payload{};
  std::uint8_t bits = LUA_TNIL;
};

struct Entry {
  Slot key() const { return {key_payload, key_bits}; }
  Slot value() const { return {value_payload, value_bits}; }

  Payload value_payload;
  std::uint8_t value_bits;
  std::uint8_t key_bits;
  int next;
  Payload key_payload;
};

struct Table : Object {
  std::span<const Slot> array_part() const {
    constexpr std::uint8_t limit_is_a_hint = 0x80;
    const bool rounded = (flags & limit_is_a_hint) != 0 && array_limit != 0;
    return {array, rounded ? std::bit_ceil(array_limit) : array_limit};
  }
  std::span<const Entry> hash_part() const {
    return {entries, last_free != nullptr ? std::size_t{1} << log_entries : 0};
  }

  /// Calls `visit(key, value)` for the hash part. An empty entry's key may have been freed.
  void for_each_entry(const auto& visit) const {
    for (const Entry& entry : hash_part()) {
      if (entry.value().type() != LUA_TNIL) visit(entry.key(), entry.value());
    }
  }
  /// A linear search, since the seeded hash of `name` is not at hand.
  Slot field(std::string_view name) const;

  std::uint8_t flags;
  std::uint8_t log_entries;
  unsigned array_limit;
  Slot* array;
  Entry* entries;
  Entry* last_free;
  Table* metatable;
  Object* gray_link;
};

struct Userdata : Object {
  // With user values, a link for the collector comes first.
  std::span<const Slot> user_values() const {
    return trailing<Slot>(&metatable + 1, user_value_count);
  }

  unsigned short user_value_count;
  std::size_t length;
  Table* metatable;
};

using Instruction = std::uint32_t;

struct Proto : Object {
  struct UpvalueName {
    String* name;  // Null once stripped.
    std::array<std::uint8_t, 3> origin;
  };
  struct Local {
    String* name;
    int first_pc;
    int end_pc;
  };
  struct AbsoluteLine {
    int pc;
    int line;
  };

  std::uint8_t parameter_count;
  std::uint8_t is_vararg;
  std::uint8_t register_count;
  int upvalue_count;
  int constant_count;
  int code_size;
  int line_step_count;
  int child_count;
  int local_count;
  int absolute_line_count;
  int first_line;  // 0 for a main chunk.
  int last_line;
  Slot* constants;
  Instruction* code;
  Proto** children;
  UpvalueName* upvalues;
  std::int8_t* line_steps;
  AbsoluteLine* absolute_lines;
  Local* locals;
  String* source;
  Object* gray_link;
};

struct Upvalue : Object {
  Slot* value;
  Upvalue* next_open;  // These two hold the value once it has left the stack.
  Upvalue** previous_open;
};

struct LuaClosure : Object {
  /// Like `proto`, these are null while the closure is being made.
  std::span<Upvalue* const> upvalues() const { return trailing<Upvalue*>(this, upvalue_count); }

  std::uint8_t upvalue_count;
  Object* gray_link;
  Proto* proto;
};

struct CClosure : Object {
  std::span<const Slot> upvalues() const { return trailing<Slot>(this, upvalue_count); }

  std::uint8_t upvalue_count;
  Object* gray_link;
  lua_CFunction function;
};

struct Frame {
  /// Unlike `proto`, it is safe in a signal handler.
  bool is_lua() const {
    constexpr std::uint16_t c_function = 2;
    return (status & c_function) == 0;
  }
  /// Null for a C function.
  const Proto* proto() const {
    const bool has_one = function->tag() == Tag::LuaClosure;
    return has_one ? function->payload.object->as<LuaClosure>().proto : nullptr;
  }

  /// Lua sets the status afresh for each call, and has no use for its top bit. So a frame that has
  /// the mark is still the call that was given it, or a tail call from that.
  bool is_marked() const { return (status & mark_bit) != 0; }
  void mark() const { status |= mark_bit; }

  static constexpr std::uint16_t mark_bit = 0x8000;

  Slot* function;  // The registers follow it.
  Slot* top;
  Frame* caller;
  Frame* callee;  // Kept for reuse after it returns.
  const Instruction* next_instruction;
  int trap;  // In a Lua frame: makes the interpreter look at the hook.
  std::array<int, 3> varargs_or_continuation;
  std::array<std::int16_t, 3> results;
  mutable std::uint16_t status;
};

struct Global;

/// How far down the C stack an address is. Null is the outermost.
inline std::uintptr_t depth_of(const void* on_c_stack) {
  return -reinterpret_cast<std::uintptr_t>(on_c_stack);
}

struct Thread : Object {
  static Thread& of(lua_State* state) { return *reinterpret_cast<Thread*>(state); }
  lua_State* state() { return reinterpret_cast<lua_State*>(this); }

  /// Running, or waiting for a coroutine that it resumed.
  bool is_active() const { return status == LUA_OK && frame != nullptr && frame != &base_frame; }
  /// Greater for an active thread than for the one that resumed it.
  std::uintptr_t depth() const { return depth_of(error_handler); }
  /// From 5.4.5, frames hold offsets while the stack is reallocated.
  bool is_relocating() const { return base_frame.function != stack; }

  std::uint8_t status;
  std::uint8_t allows_hooks;
  unsigned short frame_count;
  Slot* top;
  Global* global;
  Frame* frame;
  Slot* stack_end;
  Slot* stack;
  Upvalue* open_upvalues;
  std::array<void*, 3> lists;
  void* error_handler;  // In the C stack frame of the innermost pcall or resume.
  Frame base_frame;
  lua_Hook hook;
  std::ptrdiff_t message_handler;
  std::uint32_t c_calls;
  int last_traced_pc;
  int hook_period;
  int hook_countdown;
  int hook_mask;
};

/// A thread's block starts with the host program's extra space.
inline constexpr std::size_t thread_block_size = LUA_EXTRASPACE + sizeof(Thread);

struct Global {
  std::size_t bytes() const { return static_cast<std::size_t>(settled_bytes + debt); }

  /// Found unreachable, but not swept yet. What it refers to may have been freed.
  bool is_dead(const Object& object) const {
    constexpr std::uint8_t whites = 0x18;
    return (object.colour & (current_white ^ whites)) != 0;
  }
  bool is_collecting() const {
    constexpr std::uint8_t generational = 1;
    return in_step != 0 || (collector_mode == generational && collector_phase != 0);
  }
  /// Lua refuses to collect then.
  bool is_finalizing() const {
    constexpr std::uint8_t by_the_program = 1;
    return (stopped & ~by_the_program) != 0;
  }

  const Table* globals() const {
    const std::span<const Slot> fixed = registry.table()->array_part();
    return fixed.size() >= LUA_RIDX_GLOBALS ? fixed[LUA_RIDX_GLOBALS - 1].table() : nullptr;
  }

  /// Each list has its newest object first.
  void for_each_object(const auto& visit) const {
    for (Object* list : {objects, finalizable, to_finalize, fixed}) {
      for (Object* object = list; object != nullptr; object = object->next) visit(*object);
    }
  }

  lua_Alloc allocate;
  void* allocator_data;
  std::ptrdiff_t settled_bytes;
  std::ptrdiff_t debt;
  std::array<std::size_t, 2> estimates;
  void* string_buckets;
  int string_count;
  int string_bucket_count;
  Slot registry;
  Slot nil;
  unsigned seed;
  std::uint8_t current_white;
  std::uint8_t collector_phase;
  std::uint8_t collector_mode;
  std::uint8_t in_step;
  std::array<std::uint8_t, 2> generational_tuning;
  std::uint8_t stopped;
  std::array<std::uint8_t, 4> incremental_tuning;
  Object* objects;  // The main thread is the last.
  Object** sweep_position;
  Object* finalizable;
  std::array<Object*, 5> gray_lists;
  Object* to_finalize;
  Object* fixed;
  std::array<Object*, 7> generations;
  Thread* threads_with_upvalues;
  lua_CFunction panic;
  Thread* main_thread;
  String* memory_error;
  std::array<String*, 25> metamethod_names;
  std::array<Table*, LUA_NUMTYPES> type_metatables;
  std::array<String*, 53 * 2> string_cache;
  lua_WarnFunction warn;
  void* warn_data;
};

}  // namespace porthole::lua
