// How a host describes its objects and their references for a snapshot.
#pragma once

#include <porthole/types.h>

namespace porthole {

/// Decides how DevTools groups and counts an object.
enum class NodeType : std::uint8_t {
  Hidden,  // "(system)". With a single owner, its size goes to that owner.
  Array,   // A backing store, not a script's array. Its size goes to its owner, too.
  String,
  Object,  // Grouped by name.
  Code,
  Closure,
  RegExp,
  Number,
  // Memory outside the collected heap, such as a buffer's bytes. A host may report its
  // allocation and death to the HeapObserver, which gives it an allocation stack. If not, it keeps
  // its id for as long as each snapshot has a native object at its address.
  Native,
  Synthetic,
  ConcatenatedString,
  SlicedString,
  Symbol,
  BigInt,
  Shape,
};

enum class EdgeType : std::uint8_t {
  Variable,
  Element,
  Property,
  Internal,
  Hidden,
  Shortcut,
  Weak,
};

/// Text that the sink has stored. Valid within one snapshot.
enum class NameId : std::uint32_t {};

/// What many objects have in common: type, name and definition. Valid within one snapshot.
enum class ClassId : std::uint32_t {};

/// How a reference reads in a retainer path.
struct Label {
  static Label property(NameId name) { return named(EdgeType::Property, name); }
  static Label variable(NameId name) { return named(EdgeType::Variable, name); }
  static Label internal(NameId name) { return named(EdgeType::Internal, name); }
  static Label weak(NameId name) { return named(EdgeType::Weak, name); }
  static Label element(std::uint32_t index) { return {EdgeType::Element, index}; }
  static Label named(EdgeType type, NameId name) {
    return {type, static_cast<std::uint32_t>(name)};
  }

  EdgeType type;
  std::uint32_t name_or_index;  // An index for Element and Hidden, else a NameId.
};

enum class RootKind : std::uint8_t {
  Program,  // What the program holds: stacks, modules, timers. Distances count from these.
  Engine,   // What the VM holds for itself.
};

struct GraphRequest {
  /// False when only addresses and sizes will be read, so a host may skip edges and text.
  bool edges = true;
  /// Whether edges to immediate numbers are wanted. If not, the sink drops them.
  bool numbers = false;
  /// Whether the client asked to see the engine's own references.
  bool internals = false;
  /// The sink hides text and numbers itself, but cannot tell which indices came from data.
  bool redacted = false;
};

/// Receives the graph on the VM's thread, while the VM stands still. It copies what it is given
/// and never calls the host. Any call may throw std::bad_alloc or std::length_error, which the
/// host lets pass.
///
/// `object`, `string` and `roots` each start a node, and the edges that follow leave that node.
/// Nodes may come in any order, and an edge may come before its target.
class GraphSink {
 public:
  /// Stores a name from the program's source or from the VM. It hashes the text, so call it once
  /// per shape or function, not per object.
  virtual NameId name(Text text) = 0;
  /// Stores a name that came from data, such as a dictionary's key. It only copies, and a
  /// redacted snapshot leaves the text out.
  virtual NameId data(Text text) = 0;
  /// `definition` becomes the source link of each object of the class.
  virtual ClassId define_class(NodeType type, NameId name, Location definition) = 0;

  /// Report every live object once, with the size that the heap counts for it.
  virtual void object(Address address, ClassId class_id, std::size_t size) = 0;
  virtual void string(Address address, Text contents, std::size_t size) = 0;
  /// Starts a named group of roots, such as "(timers)".
  virtual void roots(NameId name, RootKind kind) = 0;
  /// Makes an object that is also reported as usual, such as the global one, a program root.
  virtual void global(Address address) = 0;

  virtual void edge(Label label, Address target) = 0;
  virtual void number(Label label, double value) = 0;
  /// An entry of the current node, a weak table: `value` lives as long as both it and `key` do.
  virtual void ephemeron(Address key, Address value) = 0;

 protected:
  ~GraphSink() = default;
};

}  // namespace porthole
