// Looks things up in a function's side tables.
#include "compiler/bytecode.h"

#include <algorithm>

namespace demovm {
namespace {

template <class... Vectors>
size_t bytes_in(const Vectors&... vectors) {
  return (... + (vectors.size() * sizeof(vectors[0])));
}

}  // namespace

const std::u16string& Bytecode::display_name() const {
  return script->strings[inferred_name == no_string ? name : inferred_name];
}

LineAndColumn Bytecode::location() const { return script->source.locate(position); }

SourcePosition Bytecode::position_at(CodeOffset offset) const {
  return std::prev(std::ranges::upper_bound(positions, offset, {}, &Position::offset))->position;
}

void Bytecode::build_line_table() const {
  lines.reserve(instructions.size() / 2);
  for (size_t i = 0; i < positions.size(); ++i) {
    const size_t end = i + 1 < positions.size() ? positions[i + 1].offset : instructions.size();
    lines.resize(end / 2, script->source.locate(positions[i].position).line + 1);
  }
}

SourceRange Bytecode::subject_at(CodeOffset start) const {
  const auto found = std::ranges::lower_bound(subjects, start, {}, &Subject::offset);
  return found != subjects.end() && found->offset == start ? found->text : SourceRange{};
}

const ExceptionHandler* Bytecode::find_handler(CodeOffset offset) const {
  const auto found = std::ranges::find_if(
      handlers, [&](const ExceptionHandler& handler) { return handler.covers.contains(offset); });
  return found == handlers.end() ? nullptr : &*found;
}

size_t Bytecode::byte_size() const {
  return sizeof(*this) +
         bytes_in(instructions, constants, handlers, named_registers, positions, subjects);
}

size_t CompiledScript::byte_size() const {
  size_t size = source.byte_size() + bytes_in(strings, lists, globals);
  for (const Bytecode& function : functions) size += function.byte_size();
  for (const std::u16string& string : strings) size += bytes_in(string);
  for (const std::vector<uint32_t>& list : lists) size += bytes_in(list);
  return size;
}

}  // namespace demovm
