// Walks the prototype chain, and sorts what it finds into the protocol's three lists.
#include "domains/properties.h"

#include <algorithm>
#include <unordered_set>

#include "cdp/error.h"
#include "domains/source_location.h"

namespace porthole {
namespace {

/// A Lua table can be its own prototype.
constexpr int max_prototypes = 100;
constexpr std::size_t max_properties = 500'000;

struct Found {
  Property property;
  bool own;
};

std::vector<Found> find_properties(Evaluator& evaluator, const Value& object,
                                   const PropertyFilter& filter) {
  std::vector<Found> found;
  std::unordered_set<std::string> shadowed;
  std::optional<Value> holder = object;
  for (int depth = 0; holder && holder->handle && depth < max_prototypes; ++depth) {
    const bool own = depth == 0;
    const PropertyQuery query{.indexed = !filter.named_only,
                              .internal = own && !filter.accessors_only};
    evaluator.properties(*holder, query, [&](Property property) {
      const bool inheritable = property.kind <= PropertyKind::Indexed;
      if (property.kind == PropertyKind::Indexed && !query.indexed) return true;
      if (property.kind == PropertyKind::Internal && !query.internal) return true;
      if (!inheritable && !own) return true;
      if (inheritable && !filter.own_only && !property.symbol &&
          !shadowed.insert(property.name).second) {
        return true;
      }
      if (property.getter || !filter.accessors_only) found.push_back({std::move(property), own});
      return found.size() <= max_properties;
    });
    if (found.size() > max_properties) throw cdp::Error("Object has too many properties to list");

    holder = evaluator.prototype(*holder);
    if (holder && query.internal) {
      found.push_back({{"[[Prototype]]", *holder, PropertyKind::Internal}, true});
    }
    if (filter.own_only) break;
  }
  return found;
}

void write_descriptor(cdp::JsonWriter& json, RemoteObjects& objects, const Found& found,
                      const Wrapping& wrapping) {
  const auto write_value = [&](std::string_view key, const Value& value) {
    json.key(key);
    objects.write(json, value, wrapping);
  };
  const Property& property = found.property;
  json.begin_object();
  json.member("name", property.name);
  if (property.getter) {
    write_value("get", *property.getter);
    write_value("set", property.setter.value_or(Value{}));
  } else {
    write_value("value", property.value);
  }
  if (property.kind <= PropertyKind::Indexed) {
    if (!property.getter) json.member("writable", property.writable);
    json.member("configurable", property.configurable);
    json.member("enumerable", property.enumerable);
    json.member("isOwn", found.own);
    if (property.symbol) write_value("symbol", *property.symbol);
  }
  json.end_object();
}

void write_definition(cdp::JsonWriter& json, Location definition) {
  json.begin_object();
  json.member("name", "[[FunctionLocation]]");
  json.begin_object("value");
  json.member("type", "object");
  json.member("subtype", "internal#location");
  json.member("description", "Object");
  json.begin_object("value");
  write_location(json, definition);
  json.end_object();
  json.end_object();
  json.end_object();
}

}  // namespace

void write_properties(cdp::JsonWriter& json, Evaluator& evaluator, RemoteObjects& objects,
                      const Value& object, const PropertyFilter& filter, const Wrapping& wrapping) {
  const std::vector<Found> all = find_properties(evaluator, object, filter);
  const auto write_list = [&](std::string_view key, PropertyKind first, PropertyKind last) {
    const auto belongs = [&](const Found& found) {
      return first <= found.property.kind && found.property.kind <= last;
    };
    const bool located = first == PropertyKind::Internal && !filter.accessors_only &&
                         object.definition.script != ScriptId::None;
    if (first != PropertyKind::Named && !located && std::ranges::none_of(all, belongs)) return;
    json.begin_array(key);
    if (located) write_definition(json, object.definition);
    for (const Found& found : all) {
      if (belongs(found)) write_descriptor(json, objects, found, wrapping);
    }
    json.end_array();
  };
  write_list("result", PropertyKind::Named, PropertyKind::Indexed);
  write_list("internalProperties", PropertyKind::Internal, PropertyKind::Internal);
  write_list("privateProperties", PropertyKind::Private, PropertyKind::Private);
}

}  // namespace porthole
