// Follows a tick log's code through its moves, and names the addresses of its stacks.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/ticks/elf_symbols.h"
#include "formats/code_map.h"
#include "formats/tick_log.h"

namespace porthole::analysis {

namespace tick_log = formats::tick_log;

enum class CodeKind : std::uint8_t {
  Script,   // What the VM compiled: functions, stubs, regular expressions.
  Native,   // A named part of a shared library or of the executable.
  Library,  // The rest of one.
  Vm,       // A stand-in, such as "(garbage collector)".
  Unaccounted,
};
inline constexpr std::size_t code_kind_count = 5;

/// What a report gives a row: one tier of a function, or other code.
struct CodeName {
  CodeKind kind = CodeKind::Unaccounted;
  formats::CallFrame frame;
  tick_log::Tier tier = tick_log::Tier::None;
  std::uint32_t ordinal = 1;  // Above 1 if different code had this name first.
};

class TickResolver {
 public:
  /// An index into `names`.
  using NameId = std::uint32_t;
  static constexpr NameId unaccounted = 0;

  void apply(const tick_log::SharedLibrary& row);
  void apply(const tick_log::CodeCreation& row);
  void apply(const tick_log::CodeMove& row) { code_.move(row.from, row.to); }
  void apply(const tick_log::CodeDeletion& row) { code_.remove(row.start); }
  void apply(const tick_log::FunctionMove& row) { functions_.move(row.from, row.to); }

  /// Innermost first, never empty, and valid until the next call. As in V8's processor, unknown
  /// callers are left out, and time in a bytecode handler goes to the function being interpreted.
  std::span<const NameId> resolve(std::span<const tick_log::Pc> stack,
                                  tick_log::Pc top_of_stack = 0);

  /// Only code that has been on a stack is here.
  const std::vector<CodeName>& names() const { return names_; }

 private:
  /// What the versions of a function share. Code that is no function has one to itself.
  struct Source {
    std::string type;
    std::string name;
    bool is_function = false;
    std::uint32_t ordinal = 0;                                // 0 until it is on a stack.
    std::array<NameId, tick_log::tier_marks.size()> names{};  // By tier; likewise.
  };
  struct Code {
    std::shared_ptr<Source> source;
    tick_log::Tier tier;
  };
  struct Library {
    std::string path;
    std::optional<ElfSymbols> symbols;  // Read when first needed.
    boost::unordered_flat_map<std::size_t, NameId> symbol_names;
    NameId name = unaccounted;
  };

  /// Nothing, for a frame that is to be left out.
  std::optional<NameId> name_at(tick_log::Pc pc);
  NameId name_of(const Code& code, CodeKind kind);
  NameId name_in(Library& library, std::uint64_t file_offset, const Code* code);
  NameId add_name(CodeName name);
  std::uint32_t next_ordinal(const std::string& name) { return ++name_uses_[name]; }

  formats::CodeMap<Code> code_;
  formats::CodeMap<std::shared_ptr<Source>> functions_;
  formats::CodeMap<Library*> mappings_;
  std::map<std::string, Library> libraries_;

  std::vector<CodeName> names_{{.frame = {.function_name = "(unaccounted)"}}};
  boost::unordered_flat_map<std::string, std::uint32_t> name_uses_;
  std::vector<NameId> resolved_;
};

}  // namespace porthole::analysis
