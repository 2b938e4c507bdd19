// The evaluation part of the host interface: the Console, and looking into objects.
// Everything here runs on the VM's thread, and may allocate in the VM's heap.
//
// `evaluate` alone gives a working Console, and `properties` makes its objects expandable. The
// agent builds remote objects, previews and JSON from what these return. An exception derived
// from std::exception becomes the client's error.
#pragma once

#include <porthole/value.h>

#include <functional>
#include <optional>
#include <span>

namespace porthole {

/// A name that only this evaluation sees, such as $0. The program's own names come first.
struct Binding {
  std::string name;
  Value value;
};

struct RunOptions {
  /// End with Outcome::Refused rather than change anything that the program could notice. It is
  /// set only for a host that `guards_side_effects`.
  bool side_effect_free = false;
  /// The source was typed at a prompt, so it may redeclare variables.
  bool repl = false;
  /// The source was typed in the Console, so it may use the host's helper functions.
  bool console_helpers = false;
  std::span<const Binding> bindings;
};

enum class Outcome : std::uint8_t {
  Returned,
  Threw,
  Suspended,  // The value is a promise of the result, as after a top-level `await`.
  Refused,
  Terminated,
};

struct Completion {
  Outcome outcome = Outcome::Returned;
  Value value;
  StackTrace stack;  // Where it threw, if known.
};

enum class PropertyKind : std::uint8_t {
  Named,
  Indexed,
  Private,
  Internal,  // State that no script can name, such as [[PromiseState]].
};

struct Property {
  std::string name;
  Value value;
  PropertyKind kind = PropertyKind::Named;
  bool writable = true;
  bool enumerable = true;
  bool configurable = true;
  /// An accessor has both of these, a missing half being undefined, and no value.
  std::optional<Value> getter;
  std::optional<Value> setter;
  std::optional<Value> symbol;  // The key, if it is one.
};

/// What will be read. A host may save work by leaving out the rest.
struct PropertyQuery {
  bool indexed = true;
  bool internal = true;
  /// It is for a preview, which shows only the start of a string and no [[Entries]].
  bool brief = false;
};

/// These return false once they need no more, and never call the host.
using PropertyVisitor = std::function<bool(Property)>;
using EntryVisitor = std::function<bool(std::optional<Value> key, Value value)>;

using Settled = std::function<void(const Completion&)>;

/// Each `object` below is a value with a handle that this host made.
class Evaluator {
 public:
  /// Runs source in the global scope. Agent::safepoint may be called meanwhile.
  virtual Completion evaluate(std::string_view source, const RunOptions& options) = 0;
  /// DevTools evaluates half-typed input. Unless this is true, the agent refuses it unseen.
  virtual bool guards_side_effects() { return false; }
  /// What `evaluate` would throw before running anything. The Console uses it to tell whether
  /// Enter ends the input.
  virtual std::optional<Completion> syntax_error(std::string_view source);
  /// Called from a safepoint. Once that returns, the innermost `evaluate` or `call` is to end as
  /// Terminated; if there is none, the program's running script is to end, if there is one.
  virtual void terminate();
  /// Unless this is true, a request to terminate is refused and a timeout has no effect.
  virtual bool can_terminate() { return false; }

  /// Lists own properties, indexed ones in ascending order. It runs no script.
  virtual void properties(const Value& object, const PropertyQuery& query,
                          const PropertyVisitor& visit);
  /// Lists a map's or a set's contents for a preview. It runs no script.
  virtual void entries(const Value& object, const EntryVisitor& visit);
  /// Where the object inherits properties from.
  virtual std::optional<Value> prototype(const Value& object);
  /// Global variables that are not properties of the global object, for completion.
  virtual std::vector<std::string> global_names();

  /// An undefined receiver stands for the global object.
  virtual Completion call(const Value& function, const Value& receiver,
                          std::span<const Value> arguments, const RunOptions& options);
  /// Makes the array or object that valid JSON describes.
  virtual Value from_json(std::string_view json);
  /// Calls `settled` once a Subtype::Promise has settled, unless the handle was dropped by then.
  virtual std::shared_ptr<Handle> await(const Value& promise, const Settled& settled);
  /// An array of the live objects that inherit from `object`.
  virtual Value instances(const Value& object);

  /// Where the object is now, as HeapHost reports it. These two tie the Console to snapshots.
  virtual Address address(const Value& object);
  /// Takes the address of a live object. Returns nothing for one that no script may see.
  virtual std::optional<Value> value_at(Address address);

 protected:
  ~Evaluator() = default;
};

}  // namespace porthole
