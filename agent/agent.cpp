// Ties the parts of the agent together, and keeps a forked child away from its parent's.
#include <porthole/agent.h>

#include <utility>

#include "checks/checked_host.h"
#include "host_recordings.h"
#include "server/server.h"
#include "session/dispatcher.h"
#include "session/failure.h"

namespace porthole {
namespace {

AgentOptions with_safe_log(AgentOptions options) {
  options.log = safe_log(std::move(options.log));
  return options;
}

/// All that has threads, locks or sockets for the sake of clients.
struct Service {
  Service(Target& target, Doorbell& doorbell) : dispatcher(target, doorbell) {}
  ~Service() { dispatcher.end_all(); }

  Dispatcher dispatcher;
  std::unique_ptr<Server> server;
};

}  // namespace

struct Agent::Impl {
  Impl(const Host& host, AgentOptions options)
      : checked(options.check_host ? std::make_unique<CheckedHost>(host, options.log) : nullptr),
        doorbell(host.interrupts),
        target(checked ? checked->host() : host, std::move(options)) {}

  /// Always true unless the host is being checked.
  bool on_vm_thread(const char* call) const { return !checked || checked->on_vm_thread(call); }

  HostRecordings& recordings_for(const char* call) {
    if (!on_vm_thread(call)) throw std::logic_error(std::string(call) + " needs the VM's thread");
    return recordings;
  }

  /// A forked child has none of its parent's threads, and their locks may be held for ever. So it
  /// can neither use nor destroy what it inherited, and starts afresh.
  Service& service() {
    if (own_service->dispatcher.is_inherited()) {
      auto fresh = std::make_unique<Service>(target, doorbell);
      inherited.push_back(own_service.get());
      std::ignore = std::exchange(own_service, std::move(fresh)).release();
    }
    return *own_service;
  }

  /// Their recordings would otherwise slow the child down, for nobody.
  void end_inherited_sessions() {
    for (Service* parents : inherited) parents->dispatcher.end_sessions_in_child();
    if (own_service->dispatcher.is_inherited()) own_service->dispatcher.end_sessions_in_child();
  }

  void settle_in_child() noexcept {
    settled_process = {};
    end_inherited_sessions();
    logging_failure(target.options.log,
                    [&] { recordings.schedule_marks(service().dispatcher.timers()); });
  }

  void tell_domains(const auto& tell) noexcept {
    logging_failure(target.options.log, [&] { service().dispatcher.for_each_domain(tell); });
  }

  bool serve_until(Agent& agent, const auto& done) {
    while (true) {
      agent.safepoint();
      if (done()) return true;
      if (doorbell.take_break()) return false;
      const CpuSampler::StateScope idle(target.instruments.cpu(), VmState::Idle);
      doorbell.wait();
    }
  }

  const ProcessStamp process;
  ProcessStamp settled_process;
  const std::unique_ptr<CheckedHost> checked;
  Doorbell doorbell;
  Target target;
  HostRecordings recordings{target};
  bool program_ended = false;
  std::vector<Service*> inherited;
  std::unique_ptr<Service> own_service = std::make_unique<Service>(target, doorbell);
};

Agent::Agent(const Host& host, AgentOptions options)
    : impl_(std::make_unique<Impl>(host, with_safe_log(std::move(options)))) {}

Agent::~Agent() {
  if (!impl_->process.is_inherited()) return;
  impl_->end_inherited_sessions();
  // The instruments may have had threads in the parent, too, so the child leaves them be.
  if (!impl_->own_service->dispatcher.is_inherited()) impl_->own_service.reset();
  std::ignore = impl_.release();
}

Endpoint Agent::listen(const ListenOptions& options) {
  Service& service = impl_->service();
  if (service.server) throw std::runtime_error("The agent is already listening");
  service.server = std::make_unique<Server>(service.dispatcher, options);
  return service.server->endpoint();
}

bool Agent::listening() { return impl_->service().server != nullptr; }

std::unique_ptr<Connection> Agent::connect(std::function<void()> on_output) {
  return impl_->service().dispatcher.connect(std::move(on_output));
}

bool Agent::has_clients() { return impl_->service().dispatcher.has_clients(); }

void Agent::safepoint() noexcept {
  if (!impl_->on_vm_thread("Agent::safepoint")) return;
  if (impl_->settled_process.is_inherited()) impl_->settle_in_child();
  sample_point();
  if (!impl_->doorbell.answer()) return;
  const CpuSampler::StateScope serving(impl_->target.instruments.cpu(), VmState::Other);
  logging_failure(impl_->target.options.log, [&] { impl_->service().dispatcher.serve(); });
}

void Agent::sample_point() noexcept {
  if (impl_->on_vm_thread("Agent::sample_point")) impl_->target.instruments.cpu().take_samples();
}

VmState Agent::set_state(VmState state) noexcept {
  return impl_->target.instruments.cpu().set_state(state);
}

std::unique_ptr<Profile> Agent::take_snapshot(const SnapshotOptions& options) {
  return impl_->recordings_for("Agent::take_snapshot").take_snapshot(options);
}

std::unique_ptr<Recording> Agent::record_allocations(const SnapshotOptions& options) {
  return impl_->recordings_for("Agent::record_allocations")
      .record_allocations(options, impl_->service().dispatcher.timers());
}

std::unique_ptr<Recording> Agent::record_heap_samples(const HeapSamplingOptions& options) {
  return impl_->recordings_for("Agent::record_heap_samples").record_heap_samples(options);
}

std::unique_ptr<Recording> Agent::record_cpu(const CpuProfileOptions& options) {
  return impl_->recordings_for("Agent::record_cpu").record_cpu(options);
}

std::unique_ptr<TickLog> Agent::log_ticks(const TickLogOptions& options) {
  return impl_->target.instruments.log_ticks(options);
}

std::uint64_t Agent::dropped_samples() const noexcept {
  return impl_->target.instruments.cpu().dropped();
}

bool Agent::wait_for_debugger() {
  return impl_->serve_until(*this, [&] { return std::exchange(impl_->target.may_run, false); });
}

bool Agent::wait_for_disconnect() {
  if (!std::exchange(impl_->program_ended, true)) {
    impl_->tell_domains([](Domain& domain) { domain.on_program_end(); });
  }
  return impl_->serve_until(*this, [&] { return !has_clients(); });
}

void Agent::stop_waiting() noexcept { impl_->doorbell.break_wait(); }

void Agent::script_loaded(ScriptId id) noexcept {
  if (!impl_->on_vm_thread("Agent::script_loaded")) return;
  impl_->tell_domains([&](Domain& domain) { domain.on_script_loaded(id); });
}

void Agent::console(ConsoleMessage message) noexcept {
  if (!impl_->on_vm_thread("Agent::console")) return;
  LoggedMessage logged(std::move(message));
  impl_->tell_domains([&](Domain& domain) { domain.on_console(logged); });
  logging_failure(impl_->target.options.log,
                  [&] { impl_->target.console_history.add(std::move(logged)); });
}

void Agent::console_profile(std::string_view title, Location where) noexcept {
  impl_->tell_domains([&](Domain& domain) { domain.on_console_profile(title, where); });
}

void Agent::console_profile_end(std::string_view title, Location where) noexcept {
  impl_->tell_domains([&](Domain& domain) { domain.on_console_profile_end(title, where); });
}

}  // namespace porthole
