// How the references from outside the heap are listed, for the collector and for snapshots.
#pragma once

#include <span>

#include "heap/value.h"

namespace demovm {

enum class RootGroup : uint8_t {
  Stack,
  Handles,
  Globals,  // The global object and top-level variables.
  Intrinsics,
  Scripts,
  Timers,
  Modules,
  Microtasks,
  Inspector,
};
inline constexpr size_t root_group_count = static_cast<size_t>(RootGroup::Inspector) + 1;

const char* root_group_name(RootGroup group);

class RootVisitor {
 public:
  // `name` is static text, or null. The values may be of any type. The collector rewrites them,
  // so no slot may be listed twice.
  virtual void visit(RootGroup group, const char* name, std::span<Value> slots) = 0;
  void visit_one(RootGroup group, const char* name, Value& slot) { visit(group, name, {&slot, 1}); }

 protected:
  ~RootVisitor() = default;
};

// GCC cannot see that a link on the stack leaves its ring when it goes out of scope.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

// Membership of a ring of roots. Links come and go in any order, in constant time.
class RootLink {
 public:
  RootLink() : previous_(this), next_(this) {}
  // Joins the ring that `neighbour` is in.
  RootLink(const RootLink& neighbour)
      : previous_(const_cast<RootLink*>(&neighbour)), next_(neighbour.next_) {
    next_->previous_ = this;
    neighbour.next_ = this;
  }
  RootLink& operator=(const RootLink&) = delete;
  ~RootLink() {
    previous_->next_ = next_;
    next_->previous_ = previous_;
  }

  RootLink* next() const { return next_; }

 private:
  mutable RootLink* previous_;
  mutable RootLink* next_;
};

struct RootedValue : RootLink {
  RootedValue(const RootLink& ring, Value initial) : RootLink(ring), value(initial) {}
  Value value;
};

}  // namespace demovm
