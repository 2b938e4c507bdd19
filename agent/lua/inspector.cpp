#include "inspector.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace porthole::lua {
namespace {

struct ProfileNames {
  ProfileKind kind;
  const char* description;
  const char* variable;
};

constexpr std::array<ProfileNames, 3> profiles = {
    {{ProfileKind::Cpu, "CPU profile", "PORTHOLE_CPU_PROFILE"},
     {ProfileKind::Heap, "heap profile", "PORTHOLE_HEAP_PROFILE"},
     {ProfileKind::Timeline, "timeline", "PORTHOLE_TIMELINE"}}};

std::string description(ProfileKind kind) {
  return profiles[static_cast<std::size_t>(kind)].description;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Absolute, since the program may change its folder. It is better refused now than at the end.
std::string output_path(const char* name) {
  if (variable(name).empty()) return {};
  const std::filesystem::path path = std::filesystem::absolute(variable(name));
  if (access(path.parent_path().c_str(), W_OK) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            std::string(name) + ": cannot write " + path.string());
  }
  return path;
}

void reporting_failure(const auto& action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "porthole: %s\n", error.what());
  }
}

}  // namespace

Inspector::Inspector(lua_State* service, lua_Hook hook, AgentOptions options)
    : global_(*Thread::of(service).global),
      threads_(global_, hook),
      interrupter_(global_, threads_),
      sources_(global_),
      stack_(global_, threads_, sources_),
      // A kept block would hide its use after free from Valgrind and the sanitizers.
      heap_(service, {threads_, sources_, stack_, interrupter_}, !options.check_host),
      console_(service, sources_, interrupter_),
      agent_({&heap_, &stack_, &sources_, &console_, &interrupter_}, std::move(options)),
      process_(getpid()) {
  threads_.remove(&Thread::of(service));
  lua_sethook(service, nullptr, 0, 0);
}

const std::string& Inspector::listen(const std::string& address) {
  interrupter_.enable();
  Endpoint endpoint = agent_.listen({.address = address});
  std::fputs(endpoint.banner.c_str(), stderr);
  return url_ = std::move(endpoint.url);
}

void Inspector::wait() {
  require_collector();
  if (!agent_.listening()) throw std::runtime_error("call listen before wait");
  agent_.wait_for_debugger();
}

void Inspector::poll() {
  if (can_collect() && interrupter_.take()) serve();
}

void Inspector::write_snapshot(const std::string& path, const SnapshotOptions& options) {
  require_collector();
  agent_.take_snapshot(options)->save(path);
}

void Inspector::start(ProfileKind kind, std::optional<double> interval) {
  require_collector();
  std::unique_ptr<Recording>& recording = running(kind).recording;
  if (recording) throw std::runtime_error("a " + description(kind) + " is already being recorded");
  if (interval && !(*interval >= 1 && *interval <= 1e12)) {
    throw std::invalid_argument("the interval must be between 1 and 1e12");
  }
  interrupter_.enable();
  if (kind == ProfileKind::Cpu) {
    CpuProfileOptions options;
    if (interval)
      options.interval = std::chrono::microseconds(static_cast<std::int64_t>(*interval));
    recording = agent_.record_cpu(options);
  } else if (kind == ProfileKind::Heap) {
    recording = agent_.record_heap_samples({interval.value_or(HeapSamplingOptions().interval)});
  } else {
    recording = agent_.record_allocations();
  }
}

void Inspector::stop(ProfileKind kind, const std::string& path) {
  require_collector();
  Running& profile = running(kind);
  if (!profile.recording)
    throw std::runtime_error("no " + description(kind) + " is being recorded");
  profile.recording->profile()->save(path);
  profile = {};
}

void Inspector::obey_environment() {
  if (const std::string address = variable("PORTHOLE_INSPECT_WAIT"); !address.empty()) {
    listen(address);
    wait();
  } else if (!variable("PORTHOLE_INSPECT").empty()) {
    listen(variable("PORTHOLE_INSPECT"));
  }
  snapshot_at_exit_ = output_path("PORTHOLE_SNAPSHOT");
  for (const ProfileNames& profile : profiles) {
    std::string path = output_path(profile.variable);
    if (path.empty()) continue;
    start(profile.kind, std::nullopt);
    running(profile.kind).path_at_exit = std::move(path);
  }
}

bool Inspector::has_unfinished_work() {
  if (stage_ != Stage::Running) return false;
  const auto has_path = [](const Running& profile) { return !profile.path_at_exit.empty(); };
  // The files are the parent's to write.
  const bool has_files = !snapshot_at_exit_.empty() || std::ranges::any_of(running_, has_path);
  return (has_files && getpid() == process_) || agent_.has_clients();
}

void Inspector::finish() noexcept {
  stage_ = Stage::Finishing;
  if (getpid() == process_) {
    for (const ProfileNames& profile : profiles) {
      const std::string path = std::exchange(running(profile.kind).path_at_exit, {});
      if (!path.empty()) reporting_failure([&] { stop(profile.kind, path); });
    }
    const std::string path = std::exchange(snapshot_at_exit_, {});
    if (!path.empty()) reporting_failure([&] { write_snapshot(path, {}); });
  }
  reporting_failure([&] {
    // A client whose request led to os.exit would wait for its reply, and we for the client.
    if (console_.is_running_script() || !agent_.has_clients()) return;
    std::fflush(stdout);
    std::fputs("Waiting for the debugger to disconnect...\n", stderr);
    agent_.wait_for_disconnect();
  });
  stage_ = Stage::Finished;
}

Inspector::HookResult Inspector::on_hook(lua_State* state, int event) noexcept {
  const auto [program_hook, disarmed] = threads_.on_hook(Thread::of(state), event);
  if (!disarmed) return {program_hook, false};
  if (interrupter_.take()) {
    stack_.set_collecting(interrupter_.take_collecting());
    agent_.sample_point();
    stack_.set_collecting(false);
    // A coroutine that a finalizer resumes has hooks, but requests must wait for the collector.
    can_collect() ? serve() : interrupter_.interrupt_self();
  }
  return {program_hook, console_.take_termination()};
}

int Inspector::call_with_own_hook(lua_State* state, lua_CFunction function) {
  Thread& thread = Thread::of(lua_isthread(state, 1) ? lua_tothread(state, 1) : state);
  const int arguments = lua_gettop(state);
  int results = 0;
  // Both functions can be repeated, so one that a signal got in the way of is called again.
  for (std::uint32_t epoch = ~threads_.epoch(); epoch != threads_.epoch();) {
    epoch = threads_.epoch();
    threads_.disarm(thread);
    lua_settop(state, arguments);
    results = function(state);
  }
  interrupter_.repeat_if_pending();
  return results;
}

void Inspector::require_collector() const {
  if (!can_collect()) throw std::runtime_error("this cannot be done inside a finalizer");
}

void Inspector::serve() noexcept {
  const void* outer = stack_.set_outermost(__builtin_frame_address(0));
  agent_.safepoint();
  stack_.set_outermost(outer);
  reporting_failure([&] {
    for (const ScriptId id : sources_.take_new_scripts()) agent_.script_loaded(id);
  });
}

}  // namespace porthole::lua
