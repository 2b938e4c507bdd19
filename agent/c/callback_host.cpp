#include "c/callback_host.h"

#include <stdexcept>

namespace porthole::c {
namespace {

class CallbackHandle final : public Handle {
 public:
  struct Release {
    void operator()(void* handle) const { host->release(handle); }

    const CallbackHost* host;
  };
  using Owner = std::unique_ptr<void, Release>;

  explicit CallbackHandle(Owner handle) : handle_(std::move(handle)) {}

  void* get() const { return handle_.get(); }

 private:
  Owner handle_;
};

bool has_part(const char* names, auto... members) {
  if ((members && ...)) return true;
  if ((members || ...))
    throw std::invalid_argument(std::string("A host sets all or none of ") + names);
  return false;
}

}  // namespace

Host CallbackHost::parts() {
  const porthole_host& set = callbacks_;
  Host host;
  if (has_part("heap_usage, collect, describe and observe", set.heap_usage, set.collect,
               set.describe, set.observe)) {
    host.heap = this;
  }
  if (has_part("last_script and script", set.last_script, set.script)) host.scripts = this;
  if (has_part("sampling_signal, list_code and observe_code", set.sampling_signal, set.list_code,
               set.observe_code)) {
    host.code = this;
  }
  has_part("properties and release", set.properties, set.release);
  if (set.walk_stack != nullptr) host.stack = this;
  if (set.evaluate != nullptr) host.evaluator = this;
  if (set.interrupt != nullptr) host.interrupts = this;
  return host;
}

Value CallbackHost::adopt(const porthole_value& given) const {
  static_assert(static_cast<int>(ValueType::Object) == PORTHOLE_OBJECT);
  CallbackHandle::Owner handle(callbacks_.release != nullptr ? given.handle : nullptr, {this});
  Value value{.type = static_cast<ValueType>(given.type), .number = given.number};
  if (given.text != nullptr) value.text.assign(given.text, given.length);
  if (value.type >= ValueType::Function) value.class_name = value.text;
  if (handle) value.handle = std::make_shared<CallbackHandle>(std::move(handle));
  return value;
}

void CallbackHost::release(void* handle) const {
  if (handle != nullptr && callbacks_.release != nullptr) callbacks_.release(callbacks_.vm, handle);
}

HeapUsage CallbackHost::usage() {
  const porthole_heap_usage usage = callbacks_.heap_usage(callbacks_.vm);
  return {usage.used, usage.reserved, usage.external};
}

void CallbackHost::collect(Collection collection) {
  callbacks_.collect(callbacks_.vm, static_cast<porthole_collection>(collection));
}

void CallbackHost::describe(const GraphRequest& request, GraphSink& sink) {
  const porthole_graph_request wanted{request.edges, request.numbers, request.internals,
                                      request.redacted};
  porthole_graph graph{sink};
  callbacks_.describe(callbacks_.vm, &wanted, &graph);
  graph.latch.rethrow();
}

void CallbackHost::observe(HeapObserver* observer, AllocationBudget budget) {
  callbacks_.observe(callbacks_.vm, reinterpret_cast<porthole_observer*>(observer), budget);
}

void CallbackHost::walk(StackSink& sink) {
  porthole_stack stack{sink};
  callbacks_.walk_stack(callbacks_.vm, &stack);
  stack.latch.rethrow();
}

std::vector<ScriptId> CallbackHost::scripts() {
  std::vector<ScriptId> ids(callbacks_.last_script(callbacks_.vm));
  for (std::uint32_t last = 0; ScriptId & id : ids) id = ScriptId{++last};
  return ids;
}

std::optional<Script> CallbackHost::script(ScriptId id) {
  const auto number = static_cast<std::uint32_t>(id);
  if (number == 0 || number > callbacks_.last_script(callbacks_.vm)) return std::nullopt;
  porthole_script found{};
  if (!callbacks_.script(callbacks_.vm, number, &found)) return std::nullopt;
  return Script{text_of(found.url), std::string_view(found.source, found.length)};
}

Completion CallbackHost::evaluate(std::string_view source, const RunOptions&) {
  const std::string terminated(source);
  porthole_value result{};
  const bool returned =
      callbacks_.evaluate(callbacks_.vm, terminated.c_str(), source.size(), &result);
  return {returned ? Outcome::Returned : Outcome::Threw, adopt(result)};
}

void CallbackHost::properties(const Value& object, const PropertyQuery&,
                              const PropertyVisitor& visit) {
  porthole_properties list{*this, visit};
  callbacks_.properties(callbacks_.vm, static_cast<CallbackHandle&>(*object.handle).get(), &list);
  list.latch.rethrow();
}

void CallbackHost::list_code(CodeObserver& observer) {
  callbacks_.list_code(callbacks_.vm, reinterpret_cast<porthole_code_observer*>(&observer));
}

void CallbackHost::observe(CodeObserver* observer) {
  callbacks_.observe_code(callbacks_.vm, reinterpret_cast<porthole_code_observer*>(observer));
}

}  // namespace porthole::c
