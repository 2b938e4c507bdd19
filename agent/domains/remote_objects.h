// The objects that one client holds by id, in groups that it can release.
#pragma once

#include <porthole/evaluator.h>

#include <deque>
#include <map>
#include <set>

namespace porthole {

namespace cdp {
class JsonWriter;
}
class Target;

enum class RemoteId : std::uint64_t {};

inline RemoteId successor(RemoteId id) { return RemoteId{static_cast<std::uint64_t>(id) + 1}; }

/// How a value goes to the client.
struct Wrapping {
  enum class Form : std::uint8_t { Reference, Preview, Table, ByValue };

  std::string group;
  Form form = Form::Reference;
  bool side_effect_free = false;  // For the getters that ByValue runs.
};

class RemoteObjects {
 public:
  struct Held {
    Value value;
    std::string group;
  };

  explicit RemoteObjects(Target& target) : target_(target) {}

  /// Writes a Runtime.RemoteObject, and holds the value if that gives it an id.
  void write(cdp::JsonWriter& json, const Value& value, const Wrapping& wrapping);
  /// The same for the live object at an address, which may be null. Throws "Object is not
  /// available" if no script may see it.
  void write(cdp::JsonWriter& json, Address address, std::string_view group);

  // These throw for an id that is malformed or unknown.
  static RemoteId parse_id(std::string_view object_id);
  const Held& find(std::string_view object_id) const;
  Address address(std::string_view object_id) const;

  void release(RemoteId id);
  void release_group(std::string_view group);
  /// Releases all that was made since `mark`, which no client has heard of if its request failed.
  void release_since(RemoteId mark);
  RemoteId mark() const { return next_id_; }

  /// Makes an object $0. It must not be kept alive by being looked at, so `locate` finds it anew
  /// for each use, or returns null.
  void inspect(std::function<Address()> locate);
  /// Those of $0 to $4 that `source` mentions.
  std::vector<Binding> inspected(std::string_view source) const;

 private:
  RemoteId hold(const Value& value, const std::string& group);
  std::optional<Value> value_at(Address address) const;

  Target& target_;
  RemoteId next_id_{1};
  std::map<RemoteId, Held> held_;
  std::map<std::string, std::set<RemoteId>, std::less<>> groups_;
  std::deque<std::function<Address()>> inspected_;  // The latest first.
};

}  // namespace porthole
