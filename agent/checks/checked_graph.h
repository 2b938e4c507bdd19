// Checks a heap's description on its way to the real sink.
#pragma once

#include <porthole/heap_graph.h>

#include <vector>

#include "checks/mistakes.h"

namespace porthole {

/// It drops the calls that the real sink could not survive. Its ids are its own, from 1, so that
/// one which the host made up or kept from an earlier snapshot is likely to stand out.
class CheckedGraph final : public GraphSink {
 public:
  struct Node {
    Address address;  // Null for a group of roots.
    std::size_t size;
    NameId name;
    bool is_observed;
  };

  CheckedGraph(GraphSink& sink, Mistakes& mistakes) : sink_(sink), mistakes_(mistakes) {}

  /// Call it after the host's last report. Returns the objects, by address.
  std::vector<Node> finish();
  /// Whether the host gave any way into the graph.
  bool has_roots() const;
  std::string describe(const Node& node) const;

  NameId name(Text text) override;
  NameId data(Text text) override;
  ClassId define_class(NodeType type, NameId name, Location definition) override;
  void object(Address address, ClassId class_id, std::size_t size) override;
  void string(Address address, Text contents, std::size_t size) override;
  void roots(NameId name, RootKind kind) override;
  void global(Address address) override;
  void edge(Label label, Address target) override;
  void number(Label label, double value) override;
  void ephemeron(Address key, Address value) override;

 private:
  struct Name {
    NameId real;
    std::string text;
  };
  struct Class {
    ClassId real;
    NameId name;
    NodeType type;
  };
  struct Reference {
    std::size_t from;
    Label label;
    Address target;
  };

  NameId add_name(NameId real, std::string text);
  /// These two put a stand-in for a name that was not given out.
  NameId known(NameId name);
  Label known(Label label);
  const Name& find(NameId name) const { return names_[static_cast<std::size_t>(name) - 1]; }
  Label real_label(Label label) const;
  bool start_node(const Node& node, const char* call);
  bool has_node(const char* call);
  bool add_reference(Label label, Address target, const char* call);
  void check_extents(const std::vector<Node>& objects);

  GraphSink& sink_;
  Mistakes& mistakes_;
  std::vector<Name> names_;
  const NameId unknown_name_ = name("(unknown name)");
  const NameId string_name_ = name("string");
  const NameId entry_name_ = name("ephemeron");
  std::vector<Class> classes_;
  std::vector<Node> nodes_;
  std::vector<Reference> references_;
  std::vector<Address> globals_;
  bool dropped_node_ = false;  // Then so are its edges.
};

}  // namespace porthole
