// What an Evaluator does for the methods that its host leaves out.
#include <porthole/evaluator.h>

#include <stdexcept>

namespace porthole {
namespace {

[[noreturn]] void unsupported(const std::string& action) {
  throw std::runtime_error("This runtime cannot " + action);
}

}  // namespace

std::optional<Completion> Evaluator::syntax_error(std::string_view) { return std::nullopt; }
void Evaluator::terminate() {}

void Evaluator::properties(const Value&, const PropertyQuery&, const PropertyVisitor&) {}
void Evaluator::entries(const Value&, const EntryVisitor&) {}
std::optional<Value> Evaluator::prototype(const Value&) { return std::nullopt; }
std::vector<std::string> Evaluator::global_names() { return {}; }

Completion Evaluator::call(const Value&, const Value&, std::span<const Value>, const RunOptions&) {
  unsupported("call a function for a client");
}

Value Evaluator::from_json(std::string_view) { unsupported("take an object as an argument"); }

std::shared_ptr<Handle> Evaluator::await(const Value&, const Settled&) {
  unsupported("wait for a promise");
}

Value Evaluator::instances(const Value&) { unsupported("list the instances of a prototype"); }
Address Evaluator::address(const Value&) { return Address::Null; }
std::optional<Value> Evaluator::value_at(Address) { return std::nullopt; }

}  // namespace porthole
