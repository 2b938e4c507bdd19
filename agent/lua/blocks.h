// Which blocks of Lua's allocator an object owns. Each block is one node of a snapshot, so sizes
// are exact, and a table's growth is charged to the code that filled it.
#pragma once

#include <porthole/types.h>

#include "layout.h"

namespace porthole::lua {

/// A block that belongs to an object and has no header of its own.
enum class Part : std::uint8_t { Array, Hash, Stack, Frame, Code, Constants, Children, DebugInfo };

inline Address block_of(const Object& object) {
  const std::size_t offset = object.tag == Tag::Thread ? LUA_EXTRASPACE : 0;
  return Address{reinterpret_cast<std::uintptr_t>(&object) - offset};
}

/// Without its parts.
std::size_t size_of(const Object& object);

inline std::size_t string_table_size(const Global& global) {
  return global.string_bucket_count * sizeof(void*);
}

/// Calls `visit(part, address, size)`.
void for_each_part(const Object& object, const auto& visit) {
  const auto items = [&]<typename Item>(Part part, const Item* first, std::size_t count) {
    const std::span all(first, count);
    if (count != 0) visit(part, address_of(std::as_bytes(all).data()), all.size_bytes());
  };
  if (object.tag == Tag::Table) {
    const auto& table = object.as<Table>();
    items(Part::Array, table.array, table.array_part().size());
    items(Part::Hash, table.entries, table.hash_part().size());
  } else if (object.tag == Tag::Proto) {
    const auto& proto = object.as<Proto>();
    items(Part::Code, proto.code, proto.code_size);
    items(Part::Constants, proto.constants, proto.constant_count);
    items(Part::Children, proto.children, proto.child_count);
    items(Part::DebugInfo, proto.upvalues, proto.upvalue_count);
    items(Part::DebugInfo, proto.line_steps, proto.line_step_count);
    items(Part::DebugInfo, proto.absolute_lines, proto.absolute_line_count);
    items(Part::DebugInfo, proto.locals, proto.local_count);
  } else if (object.tag == Tag::Thread && object.as<Thread>().stack != nullptr) {
    constexpr std::size_t spare_slots = 5;
    const auto& thread = object.as<Thread>();
    items(Part::Stack, thread.stack, thread.stack_end - thread.stack + spare_slots);
    for (const Frame* frame = thread.base_frame.callee; frame != nullptr; frame = frame->callee) {
      items(Part::Frame, frame, 1);
    }
  }
}

}  // namespace porthole::lua
