// The runtime: a code cache that fills and is compacted, and the host that tells Porthole of it.
#pragma once

#include <porthole/code.h>

#include <csignal>
#include <list>

#include "compiler.h"

namespace jit {

class Jit final : public porthole::CodeHost {
 public:
  /// With `withhold_no_frame_ranges`, the profile shows the wrong stacks that they prevent.
  Jit(Program program, std::string url, bool withhold_no_frame_ranges);
  Jit(const Jit&) = delete;
  Jit& operator=(const Jit&) = delete;
  ~Jit();

  void compile_all();
  /// An image holds machine code, and is valid only for the program that it was saved from.
  void load_image(std::istream& image);
  void save_image(std::ostream& image) const;

  /// Calls the program's first function.
  std::int64_t run(std::int64_t n);
  /// Between runs: drops one function back to the first tier, as a failed speculation would,
  /// frees the code that has been replaced, and moves all the rest.
  void collect();

  int sampling_signal() override { return SIGPROF; }
  void list_code(porthole::CodeObserver& observer) override;
  void observe(porthole::CodeObserver* observer) override { observer_ = observer; }

 private:
  struct Installed {
    std::size_t function;
    std::uint8_t* start;
    Code code;
  };

  static void on_hot(std::size_t function, Slot* slots) noexcept;
  void install(std::size_t function, Code code);
  void report(const Installed& installed, porthole::CodeObserver& observer) const;
  bool is_current(const Installed& code) const { return slots_[code.function].entry == code.start; }

  Program program_;
  std::string url_;
  bool withhold_no_frame_ranges_;
  porthole::CodeObserver* observer_ = nullptr;

  std::vector<Slot> table_;  // This object's address, and then the slots.
  Slot* slots_;
  std::uint8_t* cache_;
  std::size_t cache_used_ = 0;
  std::list<Installed> installed_;  // In address order.
  std::size_t collections_ = 0;
};

}  // namespace jit
