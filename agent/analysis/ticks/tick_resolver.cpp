#include "analysis/ticks/tick_resolver.h"

namespace porthole::analysis {

void TickResolver::apply(const tick_log::SharedLibrary& row) {
  Library& library = libraries_[std::string(row.path)];
  library.path = row.path;
  // A file with several code segments has a row for each, and they share their start.
  const auto* earlier = mappings_.find(row.start);
  if (earlier != nullptr && earlier->code == &library && earlier == mappings_.find(row.end)) return;
  mappings_.add(row.start, row.end - row.start, &library);
}

void TickResolver::apply(const tick_log::CodeCreation& row) {
  const bool is_function = row.function != 0;
  const auto* known = is_function ? functions_.find(row.function) : nullptr;
  // Another name at a known address is a new function, where a dead one was.
  if (known != nullptr && known->code->name == row.name) {
    return code_.add(row.start, row.size, {known->code, row.tier});
  }
  const auto source =
      std::make_shared<Source>(Source{std::string(row.type), std::string(row.name), is_function});
  if (is_function) functions_.add(row.function, 1, source);
  code_.add(row.start, row.size, {source, row.tier});
}

std::span<const TickResolver::NameId> TickResolver::resolve(std::span<const tick_log::Pc> stack,
                                                            tick_log::Pc top_of_stack) {
  resolved_.clear();
  if (const auto leaf = name_at(stack.front())) resolved_.push_back(*leaf);
  const auto* guessed = top_of_stack != 0 ? code_.find(top_of_stack) : nullptr;
  if (guessed != nullptr && guessed->code.source->is_function) {
    resolved_.push_back(name_of(guessed->code, CodeKind::Script));
  }
  for (const tick_log::Pc pc : stack.subspan(1)) {
    const NameId caller = name_at(pc).value_or(unaccounted);
    if (caller != unaccounted) resolved_.push_back(caller);
  }
  if (resolved_.empty()) resolved_.push_back(unaccounted);
  return resolved_;
}

std::optional<TickResolver::NameId> TickResolver::name_at(tick_log::Pc pc) {
  const auto* range = code_.find(pc);
  const Code* code = range != nullptr ? &range->code : nullptr;
  if (code != nullptr && code->source->is_function) return name_of(*code, CodeKind::Script);
  if (const auto* mapping = mappings_.find(pc)) {
    return name_in(*mapping->code, pc - mapping->start, code);
  }
  if (code == nullptr) return unaccounted;
  const std::string& type = code->source->type;
  if (type == "BytecodeHandler") return std::nullopt;
  return name_of(*code, type == tick_log::vm_code_type ? CodeKind::Vm : CodeKind::Script);
}

TickResolver::NameId TickResolver::name_of(const Code& code, CodeKind kind) {
  Source& source = *code.source;
  NameId& name = source.names.at(static_cast<std::size_t>(code.tier));
  if (name != unaccounted) return name;

  const bool says_type = !source.is_function && kind != CodeKind::Vm;
  const std::string text = says_type ? source.type + ": " + source.name : source.name;
  if (source.ordinal == 0) source.ordinal = next_ordinal(text);
  const auto frame = source.is_function ? tick_log::split_name(text) : formats::CallFrame{text};
  return name = add_name({kind, frame, code.tier, source.ordinal});
}

TickResolver::NameId TickResolver::name_in(Library& library, std::uint64_t file_offset,
                                           const Code* code) {
  if (!library.symbols) library.symbols.emplace(library.path);
  if (const auto symbol = library.symbols->find(file_offset)) {
    NameId& name = library.symbol_names[*symbol];
    if (name != unaccounted) return name;
    const std::string text = library.symbols->name(*symbol);
    return name = add_name({CodeKind::Native, {text}, tick_log::Tier::None, next_ordinal(text)});
  }
  // V8 names its built-ins in the log too, which serves when the binary is stripped or elsewhere.
  if (code != nullptr) return name_of(*code, CodeKind::Native);
  if (library.name == unaccounted) library.name = add_name({CodeKind::Library, {library.path}});
  return library.name;
}

TickResolver::NameId TickResolver::add_name(CodeName name) {
  names_.push_back(std::move(name));
  return static_cast<NameId>(names_.size() - 1);
}

}  // namespace porthole::analysis
