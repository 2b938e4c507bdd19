// Envelopes, typed parameters and the method table.
#include "cdp/message.h"

#include <catch2/catch.hpp>

#include "cdp/method_table.h"

namespace porthole::cdp {
namespace {

using Catch::Contains;
using Catch::StartsWith;

std::string rejection_of(std::string_view message) {
  const auto rejection = std::get<Rejection>(parse_request(message, 10));
  return error_message(rejection.id, rejection.error);
}

TEST_CASE("a request gives its id and method") {
  const auto parsed = parse_request(R"({"method":"A.b","params":null,"id":-7,"sessionId":""})", 10);
  CHECK(std::get<Request>(parsed).id == RequestId{-7});
  CHECK(std::get<Request>(parsed).method == "A.b");
}

TEST_CASE("a message with no usable id is rejected under none") {
  CHECK_THAT(rejection_of(R"({"id":1,"method":)"), StartsWith(R"({"error":{"code":-32700)"));
  for (const char* message : {"[]", "7", R"({"method":"A.b"})", R"({"id":"1"})", R"({"id":1.5})"}) {
    CHECK_THAT(rejection_of(message), StartsWith(R"({"error":{"code":-32600)"));
  }
}

TEST_CASE("any other bad envelope is rejected under its id") {
  for (const char* message :
       {R"({"id":3})", R"({"id":3,"method":1})", R"({"id":3,"method":"A.b","params":[]})",
        R"({"id":3,"method":"A.b","extra":1})", R"({"id":3,"method":"A.b","sessionId":"x"})"}) {
    CHECK_THAT(rejection_of(message), StartsWith(R"({"id":3,"error":{"code":-32600)"));
  }
}

TEST_CASE("parameters are checked against their declarations") {
  const std::vector fields = {required("size", Type::Integer), optional("deep", Type::Boolean)};
  for (const char* bad : {"{}", R"({"size":"1"})", R"({"size":0.5})", R"({"size":1,"deep":0})"}) {
    const JsonDocument document(bad, 10);
    CHECK_THROWS_WITH(Params(document.root(), fields), "Invalid parameters");
  }
  const JsonDocument document(R"({"size":2.0,"deep":null,"unknown":1})", 10);
  const Params params(document.root(), fields);
  CHECK(params.integer("size") == 2);
  CHECK_FALSE(params.boolean("deep"));
  CHECK_THROWS_AS(params.integer("unknown"), std::logic_error);
}

struct Doubler : Receiver {
  void twice(Call& call) { call.result().member("n", 2 * *call.params().integer("n")); }
};

TEST_CASE("one table dispatches and describes") {
  const MethodTable table({{.name = "Math",
                            .methods = {{"twice", &Doubler::twice, {required("n", Type::Integer)}}},
                            .events = {{"done", {optional("why", Type::String)}}}}});
  const Method& method = table.find("Math.twice").method;
  const JsonDocument params(R"({"n":21})", 10);
  Call call(RequestId{5}, {params.root(), method.parameters});
  Doubler doubler;
  method.handler(doubler, call);
  CHECK(call.finish()->message == R"({"id":5,"result":{"n":42}})");

  CHECK_THAT(table.schema(),
             Contains(R"({"name":"twice","parameters":[{"name":"n","type":"integer"}]})") &&
                 Contains(R"({"name":"why","type":"string","optional":true})"));
  for (const std::string name : {"Math.thrice", "Math", "Math.", "Other.twice", ""}) {
    CHECK_THROWS_WITH(table.find(name), "'" + name + "' wasn't found");
  }
}

}  // namespace
}  // namespace porthole::cdp
