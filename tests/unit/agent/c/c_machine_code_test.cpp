// The C header's calls for machine code and tick logs.
#include <porthole/porthole.h>

#include <csignal>

#include "agent/saved_files.h"
#include "agent/stand_in_code.h"

#ifdef PORTHOLE_TESTS_MACHINE_CODE
namespace porthole::test {
namespace {

struct Jit {
  Jit() {
    host.list_code = [](void* vm, porthole_code_observer* observer) {
      const auto size = static_cast<uint32_t>(test_stub - test_function);
      const porthole_no_frame_range edges[] = {{0, 1, 0}, {1, 4, 8}, {size - 1, size, 0}};
      const porthole_no_frame_range all = {0, 16, static_cast<Jit*>(vm)->stub_return_address_at};
      const porthole_code_line line = {0, 7};
      const porthole_code function = {test_function,           size,  {"caller"}, vm,
                                      PORTHOLE_TIER_OPTIMIZED, edges, 3};
      const porthole_code stub = {.start = test_stub,
                                  .size = static_cast<size_t>(test_code_end - test_stub),
                                  .function = {"stub"},
                                  .no_frame = &all,
                                  .no_frame_count = 1,
                                  .lines = &line,
                                  .line_count = 1};
      CHECK(porthole_on_code_creation(observer, &function));
      CHECK(porthole_on_code_creation(observer, &stub));
    };
    host.observe_code = [](void* vm, porthole_code_observer* observer) {
      static_cast<Jit*>(vm)->observer = observer;
    };
    agent = porthole_create(&host, nullptr);
  }
  ~Jit() { porthole_destroy(agent); }

  porthole_host host{.vm = this, .sampling_signal = SIGUSR2};
  int32_t stub_return_address_at = 0;
  porthole_code_observer* observer = nullptr;
  porthole_agent* agent = nullptr;
  const TemporaryFolder folder;
  const std::string path = folder.path / "file";
};

TEST_CASE_METHOD(Jit, "C: machine code is sampled with its caller and its line") {
  porthole_recording* recording = porthole_record_cpu(agent, 100);
  std::string caller;
  while (caller.empty()) {
    porthole_crossing crossing;
    porthole_crossing_enter(agent, &crossing, nullptr);
    run_stand_in_code();
    porthole_crossing_leave(&crossing);
    REQUIRE(porthole_recording_save(recording, path.c_str()));
    const auto profile = std::get<formats::CpuProfile>(parse_recording(read_file(path)));
    for (const auto& node : profile.nodes) {
      if (profile.frames[node.frame].function_name != "stub") continue;
      caller = profile.frames[profile.nodes[node.parent].frame].function_name;
      CHECK(node.lines.at(0).line == 7);
    }
  }
  CHECK(caller == "caller");
  porthole_recording_destroy(recording);
  CHECK(observer == nullptr);
}

TEST_CASE_METHOD(Jit, "C: a tick log has each change of the code, and counts what it dropped") {
  stub_return_address_at = -1;
  const porthole_tick_log_options options{.interval_us = 100};
  porthole_tick_log* log = porthole_log_ticks(agent, path.c_str(), &options);
  while (porthole_dropped_samples(agent) == 0) run_stand_in_code();
  const auto at = [](std::uintptr_t address) { return reinterpret_cast<const void*>(address); };
  porthole_on_code_move(observer, at(0x10), at(0x20));
  porthole_on_function_move(observer, at(0x30), at(0x40));
  porthole_on_code_deletion(observer, at(0x50));
  CHECK_FALSE(porthole_tick_log_producers(log));
  CHECK_THAT(porthole_error(), Contains("without producers"));
  CHECK(porthole_tick_log_stop(log));
  CHECK_THAT(read_file(path),
             Contains("caller") && Contains(",*\n") && Contains("code-move,0x10,0x20\n") &&
                 Contains("sfi-move,0x30,0x40\n") && Contains("code-delete,0x50\n"));
}

}  // namespace
}  // namespace porthole::test
#endif
