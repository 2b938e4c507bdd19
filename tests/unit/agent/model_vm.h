// A VM that exists only as bookkeeping: a map of objects and a list of frames, moved about by
// tests.
#pragma once

#include <porthole/host.h>

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "heap/address_map.h"

namespace porthole::test {

class ModelStack final : public StackHost {
 public:
  /// A line of 0 makes a built-in.
  void push(std::string name, std::uint32_t line = 1) {
    frames_.push_back({std::move(name), line});
  }
  void pop() { frames_.pop_back(); }
  void go_to(std::uint32_t line) { frames_.back().line = line; }
  std::size_t depth() const { return frames_.size(); }

  /// Outermost first, as in "main>work".
  std::string path() const {
    std::string text;
    for (const Frame& frame : frames_) text += (text.empty() ? "" : ">") + frame.name;
    return text;
  }

  void walk(StackSink& sink) override {
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
      ++frames_walked;
      const FunctionId function = sink.function({frame->name, "/main.js", {ScriptId{1}, 1, 1}});
      if (!sink.frame({function, frame->line, caches ? &frame->cache : nullptr})) return;
    }
  }

  bool caches = true;
  std::size_t frames_walked = 0;

 private:
  struct Frame {
    std::string name;
    std::uint32_t line;
    std::uint32_t cache = 0;
  };

  std::deque<Frame> frames_;
};

class ModelHeap final : public HeapHost {
 public:
  struct Object {
    std::string name;
    std::size_t size;
  };

  void allocate(Address address, std::string name, std::size_t size) {
    objects[address] = {std::move(name), size};
    if (observer == nullptr) return;
    budget = size > budget ? observer->on_allocation(address, size) : budget - size;
  }

  void fill(std::size_t count) {
    for (std::uintptr_t i = 1; i <= count; ++i) allocate(Address{16 * i}, "Thing", 16);
  }

  void free(Address address) {
    objects.erase(address);
    if (observer != nullptr) observer->on_death(address);
  }

  void move(Address from, Address to) {
    objects[to] = objects.extract(from).mapped();
    if (observer != nullptr) observer->on_move(from, to);
  }

  void resize(Address address, std::size_t size) {
    objects.at(address).size = size;
    if (observer != nullptr) observer->on_resize(address, size);
  }

  /// Objects in `condemned` go where `moves` says, or die.
  void trace(Collection collection, const std::vector<AddressRange>& condemned,
             const std::map<Address, Address>& moves) {
    struct Moves final : Forwarder {
      explicit Moves(const std::map<Address, Address>& moves) : moves(moves) {}
      void forward(std::span<Address> addresses) override {
        for (Address& at : addresses) at = moves.contains(at) ? moves.at(at) : Address::Null;
      }
      const std::map<Address, Address>& moves;
    } forwarder(moves);

    for (const auto& [address, object] : std::exchange(objects, {})) {
      if (!any_contains(condemned, address)) {
        objects[address] = object;
      } else if (moves.contains(address)) {
        objects[moves.at(address)] = object;
      }
    }
    if (observer != nullptr) observer->on_collection(collection, condemned, forwarder);
  }

  HeapUsage usage() override { return {}; }
  void collect(Collection) override {}  // Tests say what dies.

  void describe(const GraphRequest&, GraphSink& sink) override {
    for (const auto& [address, object] : objects) {
      const NameId name = sink.name(std::string_view(object.name));
      sink.object(address, sink.define_class(NodeType::Object, name, {}), object.size);
    }
  }

  void observe(HeapObserver* new_observer, AllocationBudget new_budget) override {
    observer = new_observer;
    budget = new_budget;
  }

  std::map<Address, Object> objects;
  HeapObserver* observer = nullptr;
  AllocationBudget budget = report_no_allocation;
};

}  // namespace porthole::test
