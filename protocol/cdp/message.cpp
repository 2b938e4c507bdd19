// Checks and writes CDP's envelopes. The error texts are V8's, because clients match on them.
#include "cdp/message.h"

namespace porthole::cdp {
namespace {

/// What is wrong with a message that has an id, or null.
const char* find_fault(JsonValue message) {
  const auto method = message.find("method");
  if (!method || method->kind() != JsonKind::String) {
    return "Message must have string 'method' property";
  }
  const std::vector<JsonValue> members = message.children();
  for (std::size_t i = 0; i < members.size(); i += 2) {
    const std::string_view key = members[i].string();
    const JsonValue value = members[i + 1];
    if (key == "params") {
      if (value.kind() != JsonKind::Object && value.kind() != JsonKind::Null) {
        return "Message may have object 'params' property";
      }
    } else if (key == "sessionId") {
      if (!value.string().empty()) return "Session with given id not found.";
    } else if (key != "id" && key != "method") {
      return "Message has property other than 'id', 'method', 'sessionId', 'params'";
    }
  }
  return nullptr;
}

std::variant<Request, Rejection> to_request(JsonDocument document) {
  const auto invalid = [](std::optional<RequestId> id, const char* fault) {
    return Rejection{id, Error(ErrorCode::InvalidRequest, fault)};
  };
  const JsonValue message = document.root();
  if (message.kind() != JsonKind::Object) return invalid({}, "Message must be an object");
  const auto id_member = message.find("id");
  if (!id_member || !id_member->integer()) {
    return invalid({}, "Message must have integer 'id' property");
  }
  const RequestId id{*id_member->integer()};
  if (const char* fault = find_fault(message)) return invalid(id, fault);
  return Request{id, std::string(message.find("method")->string()), std::move(document)};
}

}  // namespace

std::variant<Request, Rejection> parse_request(std::string_view message, std::size_t max_depth) {
  try {
    return to_request(JsonDocument(message, max_depth));
  } catch (const JsonError& error) {
    return Rejection{{}, {ErrorCode::ParseError, "Message must be a valid JSON", error.what()}};
  }
}

std::string event_message(std::string_view method, const MemberWriter& write_params) {
  std::string message;
  JsonWriter json(message);
  json.begin_object();
  json.member("method", method);
  json.begin_object("params");
  write_params(json);
  json.end_object();
  json.end_object();
  return message;
}

std::string error_message(std::optional<RequestId> id, const Error& error) {
  std::string message;
  JsonWriter json(message);
  json.begin_object();
  if (id) json.member("id", static_cast<std::int64_t>(*id));
  json.begin_object("error");
  json.member("code", static_cast<int>(error.code()));
  json.member("message", error.what());
  if (!error.detail().empty()) json.member("data", error.detail());
  json.end_object();
  json.end_object();
  return message;
}

}  // namespace porthole::cdp
