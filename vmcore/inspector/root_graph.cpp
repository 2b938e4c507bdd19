#include "inspector/root_graph.h"

#include "inspector/graph_names.h"
#include "interpreter/interpreter.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

using porthole::address_of;
using porthole::Label;
using porthole::RootKind;

struct RootSlot {
  const char* name;
  const Value* slot;
};

struct RootSorter final : RootVisitor {
  void visit(RootGroup group, const char* name, std::span<Value> slots) override {
    for (const Value& slot : slots) {
      if (slot.is_cell()) groups[static_cast<size_t>(group)].push_back({name, &slot});
    }
  }

  std::array<std::vector<RootSlot>, root_group_count> groups;
};

RootKind kind_of(RootGroup group) {
  switch (group) {
    case RootGroup::Stack:
    case RootGroup::Timers:
    case RootGroup::Modules:
    case RootGroup::Microtasks: return RootKind::Program;
    default: return RootKind::Engine;
  }
}

/// Labels such as "items in load()", for the registers that hold a variable now.
auto local_variables(Vm& vm, porthole::GraphSink& sink) {
  boost::unordered_flat_map<const Value*, Label> labels;
  boost::unordered_flat_map<const NamedRegister*, porthole::NameId> names;
  for (const Frame* frame = vm.interpreter().frame(); frame != nullptr; frame = frame->caller) {
    if (frame->is_native()) continue;
    const Bytecode& function = frame->bytecode();
    for (const NamedRegister& variable : function.named_registers) {
      if (!variable.scope.contains(frame->offset())) continue;
      const auto [entry, added] = names.try_emplace(&variable);
      if (added) {
        std::u16string text = function.script->strings[variable.name];
        if (!function.display_name().empty()) text += u" in " + function.display_name() + u"()";
        entry->second = sink.name(std::u16string_view(text));
      }
      labels.insert_or_assign(frame->registers() + variable.index, Label::variable(entry->second));
    }
  }
  return labels;
}

}  // namespace

void describe_roots(Vm& vm, GraphNames& names, porthole::GraphSink& sink) {
  sink.global(address_of(vm.global.get()));
  sink.global(address_of(vm.interpreter().global_lexicals().get()));

  RootSorter sorter;
  vm.heap.visit_roots(sorter);
  const auto locals = local_variables(vm, sink);
  for (size_t number = 0; number < root_group_count; ++number) {
    if (sorter.groups[number].empty()) continue;
    const auto group = static_cast<RootGroup>(number);
    sink.roots(names.literal(root_group_name(group)), kind_of(group));
    uint32_t index = 0;
    for (const auto& [name, slot] : sorter.groups[number]) {
      Label label = Label::element(index++);
      if (group == RootGroup::Inspector) {
        // DevTools' filter for objects that the Console retains goes by this ending.
        label = Label::internal(names.literal("value / DevTools console"));
      } else if (const auto local = locals.find(slot); local != locals.end()) {
        label = local->second;
      } else if (name != nullptr) {
        label = Label::internal(names.literal(name));
      }
      sink.edge(label, address_of(slot->as_cell()));
    }
  }
}

}  // namespace demovm
