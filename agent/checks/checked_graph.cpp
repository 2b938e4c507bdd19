#include "checks/checked_graph.h"

#include <porthole/value.h>

#include <algorithm>

namespace porthole {
namespace {

bool is_numbered(Label label) {
  return label.type == EdgeType::Element || label.type == EdgeType::Hidden;
}

}  // namespace

std::vector<CheckedGraph::Node> CheckedGraph::finish() {
  std::vector<Node> objects = nodes_;
  std::erase_if(objects, [](const Node& node) { return node.address == Address::Null; });
  std::ranges::sort(objects, {}, &Node::address);
  check_extents(objects);

  const auto is_reported = [&](Address address) {
    return std::ranges::binary_search(objects, address, {}, &Node::address);
  };
  for (const Reference& reference : references_) {
    if (is_reported(reference.target)) continue;
    mistakes_.report("edge-to-unreported-object", [&] {
      const std::uint32_t label = reference.label.name_or_index;
      const std::string edge =
          is_numbered(reference.label) ? std::to_string(label) : find(NameId{label}).text;
      return "edge '" + edge + "' of " + describe(nodes_[reference.from]) + " leads to " +
             to_text(reference.target);
    });
  }
  for (const Address global : globals_) {
    if (is_reported(global)) continue;
    mistakes_.report("edge-to-unreported-object", [&] { return "global " + to_text(global); });
  }
  return objects;
}

bool CheckedGraph::has_roots() const {
  return !globals_.empty() || std::ranges::any_of(references_, [&](const Reference& reference) {
    return nodes_[reference.from].address == Address::Null;
  });
}

std::string CheckedGraph::describe(const Node& node) const {
  const std::string& name = find(node.name).text;
  if (node.address == Address::Null) return name;
  return name + " at " + to_text(node.address) + " (" + std::to_string(node.size) + " bytes)";
}

NameId CheckedGraph::name(Text text) { return add_name(sink_.name(text), to_wtf8(text)); }

// The log is no place for a program's data.
NameId CheckedGraph::data(Text text) { return add_name(sink_.data(text), "(data)"); }

ClassId CheckedGraph::define_class(NodeType type, NameId name, Location definition) {
  name = known(name);
  classes_.push_back({sink_.define_class(type, find(name).real, definition), name, type});
  return static_cast<ClassId>(classes_.size());
}

void CheckedGraph::object(Address address, ClassId class_id, std::size_t size) {
  const std::size_t index = static_cast<std::size_t>(class_id) - 1;
  if (index >= classes_.size()) {
    dropped_node_ = true;
    return mistakes_.report("unknown-id", [&] {
      return "the class of the object at " + to_text(address) + " was not defined in this snapshot";
    });
  }
  const Class& kind = classes_[index];
  if (start_node({address, size, kind.name, kind.type != NodeType::Native}, "GraphSink::object")) {
    sink_.object(address, kind.real, size);
  }
}

void CheckedGraph::string(Address address, Text contents, std::size_t size) {
  if (start_node({address, size, string_name_, true}, "GraphSink::string")) {
    sink_.string(address, contents, size);
  }
}

void CheckedGraph::roots(NameId name, RootKind kind) {
  name = known(name);
  dropped_node_ = false;
  nodes_.push_back({.name = name});
  sink_.roots(find(name).real, kind);
}

void CheckedGraph::global(Address address) {
  if (!mistakes_.is_well_formed(address, "GraphSink::global")) return;
  globals_.push_back(address);
  sink_.global(address);
}

void CheckedGraph::edge(Label label, Address target) {
  label = known(label);
  if (add_reference(label, target, "GraphSink::edge")) sink_.edge(real_label(label), target);
}

void CheckedGraph::number(Label label, double value) {
  if (has_node("GraphSink::number")) sink_.number(real_label(known(label)), value);
}

void CheckedGraph::ephemeron(Address key, Address value) {
  const Label label = Label::internal(entry_name_);
  const char* call = "GraphSink::ephemeron";
  if (add_reference(label, key, call) && add_reference(label, value, call))
    sink_.ephemeron(key, value);
}

NameId CheckedGraph::add_name(NameId real, std::string text) {
  names_.push_back({real, std::move(text)});
  return static_cast<NameId>(names_.size());
}

NameId CheckedGraph::known(NameId name) {
  if (static_cast<std::size_t>(name) - 1 < names_.size()) return name;
  mistakes_.report("unknown-id", [&] {
    return "name " + std::to_string(static_cast<std::uint32_t>(name)) +
           " was not given out in this snapshot";
  });
  return unknown_name_;
}

Label CheckedGraph::known(Label label) {
  return is_numbered(label) ? label : Label::named(label.type, known(NameId{label.name_or_index}));
}

Label CheckedGraph::real_label(Label label) const {
  return is_numbered(label) ? label
                            : Label::named(label.type, find(NameId{label.name_or_index}).real);
}

bool CheckedGraph::start_node(const Node& node, const char* call) {
  dropped_node_ = !mistakes_.on_vm_thread(call) || !mistakes_.is_well_formed(node.address, call);
  if (!dropped_node_) nodes_.push_back(node);
  return !dropped_node_;
}

bool CheckedGraph::has_node(const char* call) {
  if (nodes_.empty() && !dropped_node_) {
    mistakes_.report("edge-without-node",
                     [&] { return std::string(call) + " came before any object or roots"; });
  }
  return !nodes_.empty() && !dropped_node_;
}

bool CheckedGraph::add_reference(Label label, Address target, const char* call) {
  if (!has_node(call) || !mistakes_.is_well_formed(target, call)) return false;
  references_.push_back({nodes_.size() - 1, label, target});
  return true;
}

// A native object's address is only a key, so it may lie anywhere.
void CheckedGraph::check_extents(const std::vector<Node>& objects) {
  const Node* previous = nullptr;
  const Node* last_whole = nullptr;
  for (const Node& node : objects) {
    if (previous != nullptr && previous->address == node.address) {
      mistakes_.report("object-reported-twice",
                       [&] { return describe(*previous) + " and " + describe(node); });
    } else if (node.is_observed && last_whole != nullptr &&
               reaches(last_whole->address, last_whole->size, node.address)) {
      mistakes_.report("overlapping-objects",
                       [&] { return describe(*last_whole) + " and " + describe(node); });
    } else if (node.is_observed) {
      last_whole = &node;
    }
    previous = &node;
  }
}

}  // namespace porthole
