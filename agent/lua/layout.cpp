#include "layout.h"

namespace porthole::lua {

Slot Table::field(std::string_view name) const {
  Slot found;
  for_each_entry([&](Slot key, Slot value) {
    if (key.string() != nullptr && key.string()->text() == name) found = value;
  });
  return found;
}

}  // namespace porthole::lua
