// setTimeout, setInterval and setImmediate, with Node's Timeout objects.
#pragma once

#include <map>
#include <unordered_map>

#include "runtime/object.h"
#include "shell/sleeper.h"

namespace demovm {

class Timers {
 public:
  // Defines the globals.
  explicit Timers(Vm& vm);

  bool keep_program_alive() const { return referenced_count_ > 0; }
  std::optional<Clock::time_point> next_deadline() const;
  // Calls the first timer, if it is due. Returns whether it was.
  bool run_next();

 private:
  friend struct TimerFunctions;

  // What a Timeout object holds. Only the first two are properties that script can see.
  enum Part : uint8_t { Callback, Delay, Arguments, Id, Repeats, IsReferenced, PartCount };

  using Queue = std::multimap<Clock::time_point, uint64_t>;
  struct Pending {
    Local<Object> timeout;
    Queue::iterator place;
    bool is_referenced;
  };

  Local<Object> create(Handle<Value> callback, double delay, bool repeats,
                       std::span<const Value> arguments);
  Value part(Object* timeout, Part part) const;
  void set_part(Handle<Object> timeout, Part part, Handle<Value> value);
  uint64_t id_of(Object* timeout) const { return part(timeout, Id).as_number(); }

  void schedule(Handle<Object> timeout, Clock::time_point from = Clock::now());
  void unschedule(uint64_t id);
  void clear(Handle<Object> timeout);
  void set_referenced(Handle<Object> timeout, bool is_referenced);

  Vm& vm_;
  Local<Object> prototype_;
  LocalList keys_;  // By Part.
  Queue queue_;
  std::unordered_map<uint64_t, Pending> pending_;
  size_t referenced_count_ = 0;
  uint64_t last_id_ = 0;
};

}  // namespace demovm
