#include "blocks.h"

namespace porthole::lua {

std::size_t size_of(const Object& object) {
  switch (object.tag) {
    case Tag::ShortString:
    case Tag::LongString: return sizeof(String) + object.as<String>().text().size() + 1;
    case Tag::Table: return sizeof(Table);
    case Tag::LuaClosure:
      return sizeof(LuaClosure) + object.as<LuaClosure>().upvalues().size_bytes();
    case Tag::CClosure: return sizeof(CClosure) + object.as<CClosure>().upvalues().size_bytes();
    case Tag::Upvalue: return sizeof(Upvalue);
    case Tag::Proto: return sizeof(Proto);
    case Tag::Userdata: {
      const auto& userdata = object.as<Userdata>();
      const std::size_t values = userdata.user_values().size_bytes();
      return sizeof(Userdata) + (values != 0 ? sizeof(void*) + values : 0) + userdata.length;
    }
    case Tag::Thread: {
      const bool is_main = object.as<Thread>().global->main_thread == &object;
      return thread_block_size + (is_main ? sizeof(Global) : 0);
    }
    default: return 0;
  }
}

}  // namespace porthole::lua
