// The Runtime domain: the Console, remote objects, and the size of the heap.
#include <algorithm>
#include <cmath>
#include <utility>

#include "domains/console_feed.h"
#include "domains/domains.h"
#include "domains/properties.h"
#include "domains/value_json.h"
#include "session/dispatcher.h"

namespace porthole {
namespace {

using cdp::Call;

/// What V8 throws for code that might have a side effect. DevTools matches the text.
Value side_effect_error() {
  return {.type = ValueType::Object,
          .subtype = Subtype::Error,
          .text = "EvalError: Possible side-effect in debug-evaluate",
          .class_name = "EvalError"};
}

void check_context(std::optional<std::int64_t> id) {
  if (id && *id != execution_context_id) throw cdp::Error("Cannot find context with specified id");
}

Wrapping read_wrapping(const cdp::Params& params, std::string_view group) {
  using enum Wrapping::Form;
  return {std::string(group), params.flag("returnByValue")     ? ByValue
                              : params.flag("generatePreview") ? Preview
                                                               : Reference};
}

class RuntimeDomain final : public Domain {
 public:
  explicit RuntimeDomain(Session& session) : session_(session) {}

  void enable(Call&) {
    if (std::exchange(enabled_, true)) return;
    announce_context();
    for (const LoggedMessage& message : target_.console_history.messages()) console_.send(message);
  }

  void disable(Call&) {
    enabled_ = false;
    release_group(console_group);
  }

  void evaluate(Call& call) {
    const cdp::Params& params = call.params();
    check_context(params.integer("contextId"));
    Evaluator& evaluator = target_.evaluator();
    const std::string_view source = *params.string("expression");
    Wrapping wrapping = read_wrapping(params, params.string("objectGroup").value_or(""));
    wrapping.side_effect_free = params.flag("throwOnSideEffect");
    if (wrapping.side_effect_free && !evaluator.guards_side_effects()) {
      return write_completion(call, {Outcome::Refused}, wrapping);
    }
    if (const auto timeout = params.number("timeout")) limit_time(*timeout);

    const bool console = params.flag("includeCommandLineAPI");
    const std::vector<Binding> bindings =
        console ? console_bindings(source) : std::vector<Binding>{};
    const RunOptions options{.side_effect_free = wrapping.side_effect_free,
                             .repl = params.flag("replMode"),
                             .console_helpers = console,
                             .bindings = bindings};
    complete(call, as_script([&] { return evaluator.evaluate(source, options); }), wrapping,
             params.flag("awaitPromise"));
  }

  void call_function_on(Call& call) {
    const cdp::Params& params = call.params();
    const auto object_id = params.string("objectId");
    const auto context_id = params.integer("executionContextId");
    if (object_id.has_value() == context_id.has_value()) {
      throw cdp::Error(cdp::ErrorCode::InvalidParams,
                       "Either objectId or executionContextId must be specified, but not both");
    }
    check_context(context_id);
    Evaluator& evaluator = target_.evaluator();
    const auto receiver = object_id ? objects_.find(*object_id) : RemoteObjects::Held{};
    Wrapping wrapping =
        read_wrapping(params, params.string("objectGroup").value_or(receiver.group));
    wrapping.side_effect_free = params.flag("throwOnSideEffect");
    if (wrapping.side_effect_free && !evaluator.guards_side_effects()) {
      return write_completion(call, {Outcome::Refused}, wrapping);
    }
    std::vector<Value> arguments;
    for (const cdp::JsonValue json : params.array("arguments")) {
      arguments.push_back(read_argument(json));
    }

    const RunOptions options{.side_effect_free = wrapping.side_effect_free};
    std::string source = "(";
    source.append(*params.string("functionDeclaration")).append("\n)");
    const Completion function = evaluator.evaluate(source, options);
    if (function.outcome != Outcome::Returned) return write_completion(call, function, wrapping);
    if (function.value.type != ValueType::Function || !function.value.handle) {
      throw cdp::Error("Given expression does not evaluate to a function");
    }
    complete(call, as_script([&] {
               return evaluator.call(function.value, receiver.value, arguments, options);
             }),
             wrapping, params.flag("awaitPromise"));
  }

  void await_promise(Call& call) {
    const RemoteObjects::Held promise = objects_.find(*call.params().string("promiseObjectId"));
    if (promise.value.subtype != Subtype::Promise) {
      throw cdp::Error("Could not find promise with given id");
    }
    await(call, promise.value, read_wrapping(call.params(), promise.group));
  }

  void compile_script(Call& call) {
    check_context(call.params().integer("executionContextId"));
    if (call.params().flag("persistScript")) {
      throw cdp::Error("Scripts cannot be persisted; use Runtime.evaluate");
    }
    auto error = target_.evaluator().syntax_error(*call.params().string("expression"));
    if (!error) return;
    error->value.handle.reset();  // The request names no group to release it by.
    console_.write_exception(call.result(), "Uncaught", error->value, error->stack, {});
  }

  void get_properties(Call& call) {
    const cdp::Params& params = call.params();
    const RemoteObjects::Held object = objects_.find(*params.string("objectId"));
    if (object.value.type == ValueType::Symbol) {
      throw cdp::Error("Value with given id is not an object");
    }
    const PropertyFilter filter{.own_only = params.flag("ownProperties"),
                                .accessors_only = params.flag("accessorPropertiesOnly"),
                                .named_only = params.flag("nonIndexedPropertiesOnly")};
    const Wrapping wrapping{object.group, params.flag("generatePreview")
                                              ? Wrapping::Form::Preview
                                              : Wrapping::Form::Reference};
    const RemoteId mark = objects_.mark();
    try {
      write_properties(call.result(), target_.evaluator(), objects_, object.value, filter,
                       wrapping);
    } catch (...) {
      objects_.release_since(mark);
      throw;
    }
  }

  void query_objects(Call& call) {
    const RemoteObjects::Held prototype = objects_.find(*call.params().string("prototypeObjectId"));
    if (prototype.value.type == ValueType::Symbol) {
      throw cdp::Error("Prototype should be instance of Object");
    }
    const std::string group(call.params().string("objectGroup").value_or(prototype.group));
    call.result().key("objects");
    objects_.write(call.result(), target_.evaluator().instances(prototype.value), {group});
  }

  void global_lexical_scope_names(Call& call) {
    check_context(call.params().integer("executionContextId"));
    call.result().begin_array("names");
    for (const std::string& name : target_.evaluator().global_names()) call.result().value(name);
    call.result().end_array();
  }

  void release_object(Call& call) {
    objects_.release(RemoteObjects::parse_id(*call.params().string("objectId")));
  }

  void release_object_group(Call& call) { release_group(*call.params().string("objectGroup")); }

  void discard_console_entries(Call&) {
    target_.console_history.clear();
    release_group(console_group);
  }

  void terminate_execution(Call&) {
    if (!target_.evaluator().can_terminate()) {
      throw cdp::Error("This runtime cannot terminate a script");
    }
    session_.dispatcher().terminate_script();
  }

  void get_heap_usage(Call& call) {
    const HeapUsage usage = target_.heap().usage();
    call.result().member("usedSize", usage.used);
    call.result().member("totalSize", usage.reserved);
    call.result().member("embedderHeapUsedSize", 0);
    call.result().member("backingStorageSize", usage.external);
  }

  void get_isolate_id(Call& call) { call.result().member("id", target_.isolate_id()); }
  void run_if_waiting_for_debugger(Call&) { target_.may_run = true; }

  void on_console(const LoggedMessage& message) override {
    if (enabled_) console_.send(message);
  }

  /// Scripts written for Node take the first event for the end of the program. The second keeps
  /// the Console usable, since the heap is still there.
  void on_program_end() override {
    // No timer is left to settle them, and the program waits for this client to leave.
    while (!awaited_.empty()) {
      const auto entry = awaited_.extract(awaited_.begin());
      if (entry.mapped().has_settled) continue;
      session_.resume(entry.mapped().id,
                      [](Call&) { throw cdp::Error("Execution context was destroyed."); });
    }
    if (!enabled_) return;
    session_.notify("Runtime.executionContextDestroyed", [&](cdp::JsonWriter& json) {
      json.member("executionContextId", execution_context_id);
      json.member("executionContextUniqueId", target_.isolate_id());
    });
    announce_context();
  }

 private:
  struct Awaited {
    cdp::RequestId id;
    std::shared_ptr<Handle> watch;
    bool has_settled = false;
  };

  /// CPU samples of a request go to "(program)", except while it runs script.
  Completion as_script(const std::function<Completion()>& run) {
    const CpuSampler::StateScope running(target_.instruments.cpu(), VmState::Running);
    return run();
  }

  void announce_context() {
    session_.notify("Runtime.executionContextCreated", [&](cdp::JsonWriter& json) {
      json.begin_object("context");
      json.member("id", execution_context_id);
      json.member("origin", "");
      json.member("name", target_.options.title);
      json.key("auxData");
      json.raw(R"({"isDefault":true})");
      json.end_object();
    });
  }

  void limit_time(double milliseconds) {
    constexpr double one_year = 365 * 24 * 3600e3;
    if (milliseconds < 0) throw cdp::Error::invalid_params("timeout: must not be negative");
    const auto limit = static_cast<std::int64_t>(std::ceil(std::min(milliseconds, one_year)));
    if (target_.evaluator().can_terminate()) {
      session_.dispatcher().limit_time(std::chrono::milliseconds(limit));
    }
  }

  std::vector<Binding> console_bindings(std::string_view source) const {
    std::vector<Binding> bindings = objects_.inspected(source);
    if (source.find("$_") != std::string_view::npos) bindings.push_back({"$_", last_result_});
    return bindings;
  }

  Value read_argument(cdp::JsonValue json) const {
    if (json.kind() != cdp::JsonKind::Object) {
      throw cdp::Error::invalid_params("arguments: objects expected");
    }
    if (const auto id = json.find("objectId")) return objects_.find(id->string()).value;
    if (const auto value = json.find("value")) return read_value(*value, target_.evaluator());
    if (const auto text = json.find("unserializableValue")) {
      return read_unserializable(text->string());
    }
    return {};
  }

  void complete(Call& call, const Completion& completion, const Wrapping& wrapping,
                bool await_promise) {
    const bool returned_promise =
        completion.outcome == Outcome::Returned && completion.value.subtype == Subtype::Promise;
    if (completion.outcome == Outcome::Suspended || (returned_promise && await_promise)) {
      await(call, completion.value, wrapping);
    } else {
      write_completion(call, completion, wrapping);
    }
  }

  void await(Call& call, const Value& promise, const Wrapping& wrapping) {
    if (awaited_.size() >= target_.options.limits.waiting_requests) {
      throw cdp::Error("Too many promises are being awaited");
    }
    const cdp::RequestId id = call.defer();
    const std::uint64_t key = ++last_await_;
    Awaited& awaited = awaited_.emplace(key, Awaited{id}).first->second;
    const auto settled = [=, this, &awaited](const Completion& completion) {
      session_.resume(id, [=, this](Call& resumed) {
        awaited_.erase(key);
        write_completion(resumed, completion, wrapping, "Uncaught (in promise)");
      });
      awaited.has_settled = true;
    };
    try {
      awaited.watch = target_.evaluator().await(promise, settled);
    } catch (...) {
      awaited_.erase(key);
      throw;
    }
  }

  void write_completion(Call& call, const Completion& completion, const Wrapping& wrapping,
                        std::string_view exception_text = "Uncaught") {
    if (completion.outcome == Outcome::Terminated) throw cdp::Error("Execution was terminated");
    cdp::JsonWriter& json = call.result();
    json.key("result");
    if (completion.outcome == Outcome::Returned) {
      objects_.write(json, completion.value, wrapping);
      if (wrapping.group == console_group) last_result_ = completion.value;
      return;
    }
    Value exception =
        completion.outcome == Outcome::Refused ? side_effect_error() : completion.value;
    // An error has no properties that JSON would show, so it never goes by value.
    const bool by_value = wrapping.form == Wrapping::Form::ByValue;
    objects_.write(json, exception, by_value ? Wrapping{wrapping.group} : wrapping);
    console_.write_exception(json, exception_text, exception, completion.stack,
                             {wrapping.group, Wrapping::Form::Preview});
  }

  void release_group(std::string_view group) {
    objects_.release_group(group);
    if (group == console_group) last_result_ = {};
  }

  Session& session_;
  Target& target_ = session_.target();
  RemoteObjects& objects_ = session_.objects();
  ConsoleFeed console_{session_};
  bool enabled_ = false;
  Value last_result_;
  std::uint64_t last_await_ = 0;
  std::map<std::uint64_t, Awaited> awaited_;
};

}  // namespace

DomainDefinition runtime_domain() {
  using enum cdp::Type;
  using cdp::optional, cdp::required;
  using Self = RuntimeDomain;
  const std::vector completion = {required("result", Object), optional("exceptionDetails", Object)};
  return define_domain<Self>({
      .name = "Runtime",
      .methods =
          {
              {"enable", &Self::enable},
              {"disable", &Self::disable},
              {"evaluate",
               &Self::evaluate,
               {required("expression", String), optional("objectGroup", String),
                optional("includeCommandLineAPI", Boolean), optional("contextId", Integer),
                optional("returnByValue", Boolean), optional("generatePreview", Boolean),
                optional("awaitPromise", Boolean), optional("throwOnSideEffect", Boolean),
                optional("timeout", Number), optional("replMode", Boolean)},
               completion},
              {"callFunctionOn",
               &Self::call_function_on,
               {required("functionDeclaration", String), optional("objectId", String),
                optional("arguments", Array), optional("returnByValue", Boolean),
                optional("generatePreview", Boolean), optional("awaitPromise", Boolean),
                optional("executionContextId", Integer), optional("objectGroup", String),
                optional("throwOnSideEffect", Boolean)},
               completion},
              {"awaitPromise",
               &Self::await_promise,
               {required("promiseObjectId", String), optional("returnByValue", Boolean),
                optional("generatePreview", Boolean)},
               completion},
              {"compileScript",
               &Self::compile_script,
               {required("expression", String), required("sourceURL", String),
                required("persistScript", Boolean), optional("executionContextId", Integer)},
               {optional("exceptionDetails", Object)}},
              {"getProperties",
               &Self::get_properties,
               {required("objectId", String), optional("ownProperties", Boolean),
                optional("accessorPropertiesOnly", Boolean), optional("generatePreview", Boolean),
                optional("nonIndexedPropertiesOnly", Boolean)},
               {required("result", Array), optional("internalProperties", Array),
                optional("privateProperties", Array)}},
              {"queryObjects",
               &Self::query_objects,
               {required("prototypeObjectId", String), optional("objectGroup", String)},
               {required("objects", Object)}},
              {"globalLexicalScopeNames",
               &Self::global_lexical_scope_names,
               {optional("executionContextId", Integer)},
               {required("names", Array)}},
              {"releaseObject", &Self::release_object, {required("objectId", String)}},
              {"releaseObjectGroup",
               &Self::release_object_group,
               {required("objectGroup", String)}},
              {"discardConsoleEntries", &Self::discard_console_entries},
              {"terminateExecution", &Self::terminate_execution},
              {"getHeapUsage",
               &Self::get_heap_usage,
               {},
               {required("usedSize", Number), required("totalSize", Number),
                required("embedderHeapUsedSize", Number), required("backingStorageSize", Number)}},
              {"getIsolateId", &Self::get_isolate_id, {}, {required("id", String)}},
              {"runIfWaitingForDebugger", &Self::run_if_waiting_for_debugger},
          },
      .events =
          {
              {"executionContextCreated", {required("context", Object)}},
              {"executionContextDestroyed",
               {required("executionContextId", Integer),
                required("executionContextUniqueId", String)}},
              {"consoleAPICalled",
               {required("type", String), required("args", Array),
                required("executionContextId", Integer), required("timestamp", Number),
                optional("stackTrace", Object)}},
              {"exceptionThrown",
               {required("timestamp", Number), required("exceptionDetails", Object)}},
          },
  });
}

}  // namespace porthole
