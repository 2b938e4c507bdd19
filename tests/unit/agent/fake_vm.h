// A host whose "language" is a table from source text to C++ functions.
#pragma once

#include <porthole/agent.h>
#include <porthole/evaluator.h>
#include <porthole/scripts.h>

#include <deque>
#include <map>
#include <mutex>

#include "agent/model_vm.h"

namespace porthole::test {

struct FakeObject {
  std::string text = "Object";
  Subtype subtype = Subtype::None;
  std::vector<std::pair<Property, FakeObject*>> properties;  // A non-null object is the value.
  std::vector<std::pair<Value, Value>> entries;
  FakeObject* prototype = nullptr;
  std::function<Value(std::span<const Value>)> body;  // Makes it a function.
  Settled on_settled;                                 // Set while it is awaited.
  double length = 0;

  FakeObject& set(const std::string& name, Value value, FakeObject* object = nullptr) {
    const bool indexed = name.find_first_not_of("0123456789") == std::string::npos;
    const PropertyKind kind = indexed ? PropertyKind::Indexed : PropertyKind::Named;
    properties.emplace_back(Property{name, std::move(value), kind}, object);
    return *this;
  }
  FakeObject& set(const std::string& name, FakeObject& object) { return set(name, {}, &object); }
};

class FakeVm final : public Evaluator, public ScriptHost {
 public:
  struct FakeScript {
    std::string url;
    std::string source;
    std::vector<FunctionCalls> functions;
  };

  explicit FakeVm(const Limits& limits = {}) {
    const auto log = [this](std::string_view line) {
      const std::lock_guard lock(log_mutex_);
      log_.append(line) += '\n';
    };
    agent.emplace(Host{&heap, &stack, this, this}, AgentOptions{.limits = limits, .log = log});
    programs["1"] = [](const RunOptions&) { return Completion{.value = Value::of_number(1)}; };
    programs["spin"] = [this](const RunOptions&) { return spin(); };
  }
  ~FakeVm() { agent.reset(); }

  /// Makes an object that `name` evaluates to.
  FakeObject& define(const std::string& name, FakeObject object = {}) {
    FakeObject& stored = objects_.emplace_back(std::move(object));
    programs[name] = [&](const RunOptions&) { return Completion{.value = value_of(stored)}; };
    return stored;
  }
  void define_value(const std::string& name, const Value& value) {
    programs[name] = [value](const RunOptions&) { return Completion{.value = value}; };
  }

  Value value_of(FakeObject& object) {
    return {.type = object.body ? ValueType::Function : ValueType::Object,
            .subtype = object.subtype,
            .number = object.length,
            .text = object.text,
            .class_name = "Object",
            .handle = std::make_shared<FakeHandle>(object, handles)};
  }

  /// An endless loop.
  Completion spin() {
    while (!std::exchange(terminating, false)) {
      if (while_spinning) while_spinning();
      agent->safepoint();
    }
    return {Outcome::Terminated};
  }

  std::string log() {
    const std::lock_guard lock(log_mutex_);
    return log_;
  }

  Completion evaluate(std::string_view source, const RunOptions& options) override {
    const auto binding = std::ranges::find(options.bindings, source, &Binding::name);
    if (binding != options.bindings.end()) return {.value = binding->value};
    const auto program = programs.find(source);
    if (program != programs.end()) return program->second(options);
    return {
        Outcome::Threw, Value::of_string("no such program"), {{"f", "/a.js", {ScriptId{1}, 3, 5}}}};
  }
  bool can_terminate() override { return true; }
  void terminate() override { terminating = true; }

  void properties(const Value& object, const PropertyQuery&,
                  const PropertyVisitor& visit) override {
    for (auto [property, target] : unwrap(object).properties) {
      if (target) (property.getter ? *property.getter : property.value) = value_of(*target);
      if (!visit(std::move(property))) return;
    }
  }
  void entries(const Value& object, const EntryVisitor& visit) override {
    for (const auto& [key, value] : unwrap(object).entries) {
      if (!visit(key, value)) return;
    }
  }
  std::optional<Value> prototype(const Value& object) override {
    FakeObject* prototype = unwrap(object).prototype;
    return prototype ? std::optional(value_of(*prototype)) : std::nullopt;
  }
  Completion call(const Value& function, const Value&, std::span<const Value> arguments,
                  const RunOptions&) override {
    return {.value = unwrap(function).body(arguments)};
  }
  Value from_json(std::string_view json) override { return Value::of_string(std::string(json)); }
  std::shared_ptr<Handle> await(const Value& promise, const Settled& settled) override {
    FakeObject& object = unwrap(promise);
    object.on_settled = settled;
    return {new Handle, [&object](const Handle* watch) {
              object.on_settled = nullptr;
              delete watch;
            }};
  }
  Address address(const Value& object) override { return address_of(&unwrap(object)); }
  std::optional<Value> value_at(Address address) override {
    for (FakeObject& object : objects_) {
      if (address_of(&object) == address) return value_of(object);
    }
    return std::nullopt;
  }

  std::vector<ScriptId> scripts() override {
    std::vector<ScriptId> ids;
    ids.reserve(loaded.size());
    for (const auto& entry : loaded) ids.push_back(entry.first);
    return ids;
  }
  std::optional<Script> script(ScriptId id) override {
    if (!loaded.contains(id)) return std::nullopt;
    return Script{loaded[id].url, std::string_view(loaded[id].source)};
  }
  std::optional<std::vector<FunctionCalls>> calls(ScriptId id) override {
    return loaded.at(id).functions;
  }

  std::map<std::string, std::function<Completion(const RunOptions&)>, std::less<>> programs;
  std::map<ScriptId, FakeScript> loaded;
  std::function<void()> while_spinning;
  bool terminating = false;
  int handles = 0;  // That the agent holds.
  ModelHeap heap;
  ModelStack stack;
  std::optional<Agent> agent;

 private:
  struct FakeHandle final : Handle {
    FakeHandle(FakeObject& object, int& count) : object(object), count(++count) {}
    ~FakeHandle() override { --count; }

    FakeObject& object;
    int& count;
  };

  static FakeObject& unwrap(const Value& value) {
    return static_cast<FakeHandle&>(*value.handle).object;
  }

  std::deque<FakeObject> objects_;
  std::mutex log_mutex_;
  std::string log_;
};

}  // namespace porthole::test
