// The cells that tie compiled code to the heap.
#pragma once

#include <memory>

#include "compiler/bytecode.h"
#include "runtime/storage.h"
#include "runtime/string.h"

namespace demovm {

struct ScriptStorage : External {
  std::shared_ptr<CompiledScript> compiled;
};

/// Keeps a script's source and bytecode for as long as any of its functions lives. Never young.
struct Script : Cell {
  static constexpr KindRange kinds{CellKind::Script};

  ScriptStorage* storage = nullptr;

  CompiledScript& compiled() const { return *storage->compiled; }

  void visit(auto& v) { v.external("source_and_bytecode", storage); }
};

/// What all closures of one function share. Its constants follow it, each a hole until it is first
/// used. Never young.
struct Code : CellWithValues<Code> {
  static constexpr KindRange kinds{CellKind::Code};

  /// Does not move, and outlives this cell.
  Bytecode* bytecode = nullptr;
  Field<Script> script;
  Field<String> name_atom;

  String* name() const { return name_atom; }
  bool is_generator() const { return bytecode->is_generator; }
  bool is_class_constructor() const { return demovm::is_class_constructor(bytecode->kind); }
  bool is_constructor() const {
    return bytecode->kind == FunctionKind::Normal ? !bytecode->is_async && !is_generator()
                                                  : is_class_constructor();
  }
  uint32_t expected_properties() const { return bytecode->expected_properties; }
  std::u16string source_text() const {
    return std::u16string(bytecode->script->source.text(bytecode->range));
  }

  Value* constants() const { return data(); }

  void visit(auto& v) {
    v.field("script", script);
    v.field("name", name_atom);
    v.values(values());
  }
};

}  // namespace demovm
