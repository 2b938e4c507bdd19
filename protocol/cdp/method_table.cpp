// Looks methods up, and describes them in the form of the protocol's own schema.
#include "cdp/method_table.h"

#include <algorithm>

#include "cdp/wtf8.h"

namespace porthole::cdp {
namespace {

void write_fields(JsonWriter& json, std::string_view key, const std::vector<Field>& fields) {
  if (fields.empty()) return;
  json.begin_array(key);
  for (const Field& field : fields) {
    json.begin_object();
    json.member("name", field.name);
    json.member("type", type_name(field.type));
    if (field.type == Type::Array) {
      json.key("items");
      json.raw(R"({"type":"any"})");
    }
    if (field.optional) json.member("optional", true);
    json.end_object();
  }
  json.end_array();
}

void write_domain(JsonWriter& json, const DomainSchema& domain) {
  json.begin_object();
  json.member("domain", domain.name);
  json.begin_array("commands");
  for (const Method& method : domain.methods) {
    json.begin_object();
    json.member("name", method.name);
    write_fields(json, "parameters", method.parameters);
    write_fields(json, "returns", method.returns);
    json.end_object();
  }
  json.end_array();
  json.begin_array("events");
  for (const Event& event : domain.events) {
    json.begin_object();
    json.member("name", event.name);
    write_fields(json, "parameters", event.parameters);
    json.end_object();
  }
  json.end_array();
  json.end_object();
}

}  // namespace

MethodTable::Entry MethodTable::find(std::string_view qualified_name) const {
  const std::size_t dot = qualified_name.find('.');
  const auto domain =
      std::ranges::find(domains_, qualified_name.substr(0, dot), &DomainSchema::name);
  std::string detail;
  if (dot != std::string_view::npos && domain != domains_.end()) {
    const auto method =
        std::ranges::find(domain->methods, qualified_name.substr(dot + 1), &Method::name);
    if (method != domain->methods.end()) {
      return {static_cast<std::size_t>(domain - domains_.begin()), *method};
    }
    detail = domain->omissions;
  }
  constexpr std::size_t max_echoed_bytes = 200;
  const std::string name(whole_characters(qualified_name, max_echoed_bytes));
  throw Error(ErrorCode::MethodNotFound, "'" + name + "' wasn't found", detail);
}

std::string MethodTable::schema() const {
  std::string text;
  JsonWriter json(text);
  json.begin_object();
  json.begin_object("version");
  json.member("major", "1");
  json.member("minor", "3");
  json.end_object();
  json.begin_array("domains");
  for (const DomainSchema& domain : domains_) write_domain(json, domain);
  json.end_array();
  json.end_object();
  return text;
}

}  // namespace porthole::cdp
