// Gives values their ids, and writes Runtime.RemoteObject.
#include "domains/remote_objects.h"

#include "domains/decimal.h"
#include "domains/preview.h"
#include "domains/value_json.h"
#include "session/target.h"

namespace porthole {
namespace {

constexpr std::size_t max_inspected = 5;

void write_primitive(cdp::JsonWriter& json, const Value& value) {
  if (value.type == ValueType::Undefined) return;
  if (is_unserializable(value)) {
    json.member("unserializableValue", description(value));
  } else {
    json.key("value");
    write_scalar(json, value);
  }
  if (value.type == ValueType::Number || value.type == ValueType::BigInt) {
    json.member("description", description(value));
  }
}

}  // namespace

void RemoteObjects::write(cdp::JsonWriter& json, const Value& value, const Wrapping& wrapping) {
  using enum Wrapping::Form;
  json.begin_object();
  write_type(json, value);
  if (is_primitive(value)) {
    write_primitive(json, value);
  } else if (wrapping.form == ByValue && value.handle) {
    json.key("value");
    write_by_value(json, target_.evaluator(), value,
                   {.side_effect_free = wrapping.side_effect_free}, target_.options.limits);
  } else {
    if (!value.class_name.empty()) json.member("className", value.class_name);
    json.member("description", value.text);
    if (value.handle) json.member("objectId", to_decimal(hold(value, wrapping.group)));
    if (value.handle && value.type == ValueType::Object && wrapping.form != Reference) {
      json.key("preview");
      write_preview(json, target_.evaluator(), value,
                    wrapping.form == Table ? PreviewKind::Table : PreviewKind::Line);
    }
  }
  json.end_object();
}

void RemoteObjects::write(cdp::JsonWriter& json, Address address, std::string_view group) {
  const std::optional<Value> value = value_at(address);
  if (!value) throw cdp::Error("Object is not available");
  write(json, *value, {std::string(group)});
}

std::optional<Value> RemoteObjects::value_at(Address address) const {
  return address == Address::Null ? std::nullopt : target_.evaluator().value_at(address);
}

RemoteId RemoteObjects::hold(const Value& value, const std::string& group) {
  if (held_.size() >= target_.options.limits.remote_objects) {
    throw cdp::Error("This client holds too many remote objects; release some");
  }
  const RemoteId id = next_id_;
  next_id_ = successor(id);
  groups_[group].insert(id);
  held_.emplace_hint(held_.end(), id, Held{value, group});
  return id;
}

RemoteId RemoteObjects::parse_id(std::string_view object_id) {
  const auto id = from_decimal<RemoteId>(object_id);
  if (!id) throw cdp::Error("Invalid remote object id");
  return *id;
}

const RemoteObjects::Held& RemoteObjects::find(std::string_view object_id) const {
  const auto found = held_.find(parse_id(object_id));
  if (found == held_.end()) throw cdp::Error("Could not find object with given id");
  return found->second;
}

Address RemoteObjects::address(std::string_view object_id) const {
  const Value& object = find(object_id).value;
  return target_.evaluator().address(object);
}

void RemoteObjects::release(RemoteId id) {
  const auto found = held_.find(id);
  if (found == held_.end()) return;
  const auto group = groups_.find(found->second.group);
  group->second.erase(id);
  if (group->second.empty()) groups_.erase(group);
  held_.erase(found);
}

void RemoteObjects::release_group(std::string_view group) {
  const auto found = groups_.find(group);
  if (found == groups_.end()) return;
  for (const RemoteId id : found->second) held_.erase(id);
  groups_.erase(found);
}

void RemoteObjects::release_since(RemoteId mark) {
  while (!held_.empty() && held_.rbegin()->first >= mark) release(held_.rbegin()->first);
}

void RemoteObjects::inspect(std::function<Address()> locate) {
  inspected_.push_front(std::move(locate));
  if (inspected_.size() > max_inspected) inspected_.pop_back();
}

std::vector<Binding> RemoteObjects::inspected(std::string_view source) const {
  std::vector<Binding> bindings;
  for (std::size_t i = 0; i < max_inspected; ++i) {
    const std::string name = {'$', static_cast<char>('0' + i)};
    if (source.find(name) == std::string_view::npos) continue;
    const auto value = i < inspected_.size() ? value_at(inspected_[i]()) : std::nullopt;
    bindings.push_back({name, value.value_or(Value{})});
  }
  return bindings;
}

}  // namespace porthole
