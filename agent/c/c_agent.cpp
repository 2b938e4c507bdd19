// The C functions of the agent, its recordings and its connections.
#include <porthole/agent.h>

#include "c/callback_host.h"

using namespace porthole;
using namespace porthole::c;

namespace {

AgentOptions agent_options(const porthole_options& given, void* vm) {
  AgentOptions options{.url = std::string(text_of(given.url)),
                       .redact_snapshots = given.redact_snapshots,
                       .check_host = given.check_host};
  if (given.title != nullptr) options.title = given.title;
  if (given.log != nullptr) {
    options.log = [log = given.log, vm](std::string_view line) {
      log(vm, std::string(line).c_str());
    };
  }
  return options;
}

ListenOptions listen_options(const char* address, const porthole_listen_options& given) {
  ListenOptions options{.address = std::string(text_of(address))};
  for (auto* origin = given.allowed_origins; origin != nullptr && *origin != nullptr; ++origin) {
    options.allowed_origins.emplace_back(*origin);
  }
  if (given.discovery == PORTHOLE_DISCOVERY_NOBODY)
    options.discovery = ListenOptions::Discovery::Nobody;
  if (given.discovery == PORTHOLE_DISCOVERY_EVERYONE)
    options.discovery = ListenOptions::Discovery::Everyone;
  return options;
}

SnapshotOptions snapshot_options(const porthole_snapshot_options* options) {
  const porthole_snapshot_options given = or_zeros(options);
  return {given.numbers, given.internals, given.redact};
}

template <typename Field>
void set_unless_zero(Field& field, auto given) {
  if (given != 0) field = Field(given);
}

bool waited(bool to_the_end) {
  if (!to_the_end) set_error("The wait was broken off");
  return to_the_end;
}

}  // namespace

struct porthole_agent {
  porthole_agent(const porthole_host& callbacks, const porthole_options& options)
      : host(callbacks), agent(host.parts(), agent_options(options, callbacks.vm)) {}

  CallbackHost host;
  Agent agent;
  Endpoint endpoint;
  porthole_endpoint endpoint_view{};
};

struct porthole_recording {
  std::unique_ptr<Recording> recording;
};

struct porthole_tick_log {
  std::unique_ptr<TickLog> log;
};

struct porthole_connection {
  std::string message;
  std::optional<std::string> end_reason;
  std::unique_ptr<Connection> connection;
};

porthole_agent* porthole_create(const porthole_host* host, const porthole_options* options) {
  return attempt([&] { return new porthole_agent(or_zeros(host), or_zeros(options)); });
}

void porthole_destroy(porthole_agent* self) { delete self; }

const porthole_endpoint* porthole_listen(porthole_agent* self, const char* address,
                                         const porthole_listen_options* options) {
  return attempt([&] {
    self->endpoint = self->agent.listen(listen_options(address, or_zeros(options)));
    self->endpoint_view = {self->endpoint.url.c_str(), self->endpoint.banner.c_str()};
    return &self->endpoint_view;
  });
}

bool porthole_has_clients(porthole_agent* self) {
  return attempt([&] { return self->agent.has_clients(); });
}

void porthole_safepoint(porthole_agent* self) { self->agent.safepoint(); }
void porthole_sample_point(porthole_agent* self) { self->agent.sample_point(); }

porthole_vm_state porthole_set_state(porthole_agent* self, porthole_vm_state state) {
  static_assert(static_cast<int>(VmState::Other) == PORTHOLE_OTHER);
  return static_cast<porthole_vm_state>(self->agent.set_state(static_cast<VmState>(state)));
}

void porthole_script_loaded(porthole_agent* self, uint32_t id) {
  self->agent.script_loaded(ScriptId{id});
}

bool porthole_console_log(porthole_agent* self, const porthole_value* values, size_t count) {
  std::size_t adopted = 0;
  const bool logged = attempt([&] {
    ConsoleMessage message;
    while (adopted < count) message.arguments.push_back(self->host.adopt(values[adopted++]));
    self->agent.console(std::move(message));
  });
  while (adopted < count) self->host.release(values[adopted++].handle);
  return logged;
}

bool porthole_wait_for_debugger(porthole_agent* self) {
  return attempt([&] { return waited(self->agent.wait_for_debugger()); });
}

bool porthole_wait_for_disconnect(porthole_agent* self) {
  return attempt([&] { return waited(self->agent.wait_for_disconnect()); });
}

void porthole_stop_waiting(porthole_agent* self) { self->agent.stop_waiting(); }

void porthole_crossing_enter(porthole_agent* self, porthole_crossing* crossing,
                             const void* native_frame) {
  static_assert(sizeof(Crossing) <= sizeof(porthole_crossing));
  new (crossing) Crossing(self->host, native_frame);
}

void porthole_crossing_leave(porthole_crossing* crossing) {
  std::destroy_at(std::launder(reinterpret_cast<Crossing*>(crossing)));
}

uint64_t porthole_dropped_samples(porthole_agent* self) { return self->agent.dropped_samples(); }

bool porthole_save_snapshot(porthole_agent* self, const char* path,
                            const porthole_snapshot_options* options) {
  return attempt([&] {
    self->agent.take_snapshot(snapshot_options(options))->save(std::string(text_of(path)));
  });
}

porthole_recording* porthole_record_allocations(porthole_agent* self,
                                                const porthole_snapshot_options* options) {
  return attempt([&] {
    return new porthole_recording{self->agent.record_allocations(snapshot_options(options))};
  });
}

porthole_recording* porthole_record_heap_samples(porthole_agent* self,
                                                 const porthole_sampling_options* options) {
  const porthole_sampling_options given = or_zeros(options);
  HeapSamplingOptions sampling{.include_freed_by_minor = given.include_freed_by_minor,
                               .include_freed_by_full = given.include_freed_by_full};
  set_unless_zero(sampling.interval, given.interval);
  set_unless_zero(sampling.stack_depth, given.stack_depth);
  return attempt([&] { return new porthole_recording{self->agent.record_heap_samples(sampling)}; });
}

porthole_recording* porthole_record_cpu(porthole_agent* self, uint32_t interval_us) {
  CpuProfileOptions options;
  set_unless_zero(options.interval, interval_us);
  return attempt([&] { return new porthole_recording{self->agent.record_cpu(options)}; });
}

bool porthole_recording_save(porthole_recording* self, const char* path) {
  return attempt([&] { self->recording->profile()->save(std::string(text_of(path))); });
}

void porthole_recording_destroy(porthole_recording* self) { delete self; }

porthole_tick_log* porthole_log_ticks(porthole_agent* self, const char* path,
                                      const porthole_tick_log_options* options) {
  return attempt([&] {
    const porthole_tick_log_options given = or_zeros(options);
    TickLogOptions log{.path = std::string(text_of(path)), .producers = given.producers};
    set_unless_zero(log.interval, given.interval_us);
    set_unless_zero(log.producer_interval, given.producer_interval);
    return new porthole_tick_log{self->agent.log_ticks(log)};
  });
}

bool porthole_tick_log_producers(porthole_tick_log* self) {
  return attempt([&] { self->log->log_producers(); });
}

bool porthole_tick_log_stop(porthole_tick_log* self) {
  const std::unique_ptr<porthole_tick_log> owned(self);
  return self == nullptr || attempt([&] { self->log->stop(); });
}

porthole_connection* porthole_connect(porthole_agent* self, void (*on_output)(void*),
                                      void* context) {
  const auto notify = [=] {
    if (on_output != nullptr) on_output(context);
  };
  return attempt(
      [&] { return new porthole_connection{.connection = self->agent.connect(notify)}; });
}

bool porthole_connection_receive(porthole_connection* self, const char* message, size_t length) {
  return attempt([&] { self->connection->receive({message, length}); });
}

const char* porthole_connection_next(porthole_connection* self, size_t* length) {
  if (!attempt([&] { return self->connection->next(self->message); })) return nullptr;
  if (length != nullptr) *length = self->message.size();
  return self->message.c_str();
}

const char* porthole_connection_end_reason(porthole_connection* self) {
  if (!self->end_reason) attempt([&] { self->end_reason = self->connection->end_reason(); });
  return self->end_reason ? self->end_reason->c_str() : nullptr;
}

void porthole_connection_destroy(porthole_connection* self) { delete self; }
