#include "cpu/tick_writer.h"

#include <link.h>

#include <filesystem>

namespace porthole {
namespace {

namespace tick_log = formats::tick_log;

/// The format is that of this V8, which is Node 20's.
constexpr tick_log::Version format_version{11, 3, 244};

constexpr std::size_t max_frames = std::tuple_size_v<decltype(WalkedStack::pcs)>;
/// Each function gets this much for its code, and as much again for its function address, which
/// V8's reader keeps in the same map.
constexpr std::uint64_t invented_size = 8;
/// Low addresses make short rows, but beside real ones they must lie where no code can.
constexpr std::uint64_t low_addresses = 0x1000;
constexpr std::uint64_t impossible_addresses = std::uint64_t{1} << 48;

tick_log::State state_in_log(VmState state) {
  switch (state) {
    case VmState::Running: return tick_log::State::Js;
    case VmState::Collecting: return tick_log::State::Gc;
    case VmState::Idle: return tick_log::State::Idle;
    default: return tick_log::State::Other;
  }
}

tick_log::Tier tier_in_log(CodeTier tier) {
  switch (tier) {
    case CodeTier::Unoptimized: return tick_log::Tier::Interpreted;
    case CodeTier::Intermediate: return tick_log::Tier::Baseline;
    case CodeTier::Optimized: return tick_log::Tier::Optimized;
    default: return tick_log::Tier::None;
  }
}

struct CodeSegment {
  std::string path;
  std::uint64_t file_start;
  std::uint64_t end;
};

std::vector<CodeSegment> loaded_code_segments() {
  const auto visit = [](dl_phdr_info* object, std::size_t, void* found) noexcept {
    try {
      for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
        if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
        const std::uint64_t start = object->dlpi_addr + segment.p_vaddr;
        static_cast<std::vector<CodeSegment>*>(found)->push_back(
            {*object->dlpi_name != '\0' ? object->dlpi_name : "/proc/self/exe",
             start - segment.p_offset, start + segment.p_memsz});
      }
      return 0;
    } catch (const std::bad_alloc&) {
      return 1;  // The rest stay unnamed until the next look.
    }
  };
  std::vector<CodeSegment> segments;
  dl_iterate_phdr(visit, &segments);
  return segments;
}

}  // namespace

TickWriter::TickWriter(const TickLogOptions& options, const Host& host, FunctionTable& functions)
    : stack_host_(host.stack),
      functions_(functions),
      file_(options),
      pace_(options.interval, start_us_),
      first_invented_address_(host.code != nullptr ? impossible_addresses : low_addresses) {
  write(format_version);
  if (host.code != nullptr) name_new_libraries();
  // Now, because the timer's thread may be the first to need them.
  for (const FunctionId function : pseudo_function::all_but_root) named(function);
}

void TickWriter::read_stack() {
  stack_.clear();
  stack_host_->walk(*this);
}

bool TickWriter::frame(StackFrame frame) {
  const bool has_room = stack_.size() < max_frames;
  stack_.push_back(named(has_room ? frame.function : pseudo_function::truncated));
  return has_room;
}

void TickWriter::write_code(const CodeInfo& code, FunctionId function) {
  write(tick_log::CodeCreation{.type = code.function_address != nullptr ? "JS" : "Stub",
                               .time_us = now(),
                               .start = reinterpret_cast<std::uintptr_t>(code.start),
                               .size = code.size,
                               .name = tick_log::join_name(functions_[function]),
                               .function = reinterpret_cast<std::uintptr_t>(code.function_address),
                               .tier = tier_in_log(code.tier)});
}

void TickWriter::write_producers(const formats::HeapProfile& alive) {
  write(tick_log::ProducersBegin{now()});
  std::vector<Pc> addresses;
  addresses.reserve(alive.frames.size());
  for (const formats::CallFrame& frame : alive.frames) {
    const FunctionId function = functions_.id_of(frame);
    addresses.push_back(function == pseudo_function::root ? 0 : named(function));
  }
  std::vector<Pc> stack;
  for (std::uint32_t leaf = 1; leaf < alive.nodes.size(); ++leaf) {
    if (alive.nodes[leaf].self_size == 0) continue;
    stack.clear();
    for (std::uint32_t node = leaf; node != 0; node = alive.nodes[node].parent) {
      stack.push_back(addresses[alive.nodes[node].frame]);
    }
    write(tick_log::Producer{alive.nodes[leaf].self_size, stack});
  }
  write(tick_log::ProducersEnd{});
}

void TickWriter::write_tick(std::int64_t time_us, VmState state) {
  if (!pace_.takes(time_us)) return;
  const std::array stand_in = {invented_address(pseudo_function::for_state(state))};
  const bool is_in_script = state == VmState::Running && !stack_.empty();
  write(tick_log::Tick{time_us - start_us_, state_in_log(state),
                       is_in_script ? std::span<const Pc>(stack_) : stand_in});
}

void TickWriter::write_tick(std::int64_t time_us, const WalkedStack& stack) {
  if (!pace_.takes(time_us)) return;
  const bool is_native = stack.starts_in_native_code;
  if (is_native && libraries_.find(stack.pcs.front()) == nullptr) name_new_libraries();
  stack_.assign(stack.frames().begin(), stack.frames().end());
  if (stack.is_truncated) stack_.push_back(invented_address(pseudo_function::truncated));
  write(tick_log::Tick{time_us - start_us_,
                       is_native ? tick_log::State::External : tick_log::State::Js, stack_});
}

void TickWriter::write_dropped_tick(std::int64_t time_us) {
  if (pace_.takes(time_us)) write(tick_log::DroppedTick{time_us - start_us_});
}

TickWriter::Pc TickWriter::invented_address(FunctionId function) const {
  return first_invented_address_ + 2 * invented_size * static_cast<Pc>(function);
}

TickWriter::Pc TickWriter::named(FunctionId function) {
  const Pc address = invented_address(function);
  const auto index = static_cast<std::size_t>(function);
  if (index >= is_named_.size()) is_named_.resize(index + 1);
  if (is_named_[index]) return address;

  const formats::CallFrame frame = functions_[function];
  const bool has_source = frame.line >= 0;
  const bool is_pseudo = function <= pseudo_function::all_but_root.back();
  write(tick_log::CodeCreation{.type = is_pseudo    ? tick_log::vm_code_type
                                       : has_source ? "JS"
                                                    : "Builtin",
                               .time_us = now(),
                               .start = address,
                               .size = invented_size,
                               .name = tick_log::join_name(frame),
                               .function = has_source ? address + invented_size : 0});
  is_named_[index] = true;
  return address;
}

void TickWriter::name_new_libraries() {
  for (const auto& [path, file_start, end] : loaded_code_segments()) {
    if (libraries_.find(end - 1) != nullptr) continue;
    libraries_.add(file_start, end - file_start, {});
    // The reader may be in another folder. The kernel's own library has a name but no file.
    std::error_code no_file;
    const std::filesystem::path absolute = std::filesystem::canonical(path, no_file);
    write(tick_log::SharedLibrary{no_file ? path : absolute.native(), file_start, end});
  }
}

}  // namespace porthole
