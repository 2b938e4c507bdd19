// What the compiler records about functions for profilers and the collector.
#include "compiler/compiler.h"

#include <catch2/catch.hpp>
#include <set>

#include "runtime/string.h"

namespace demovm {
namespace {

struct Compiled : CompiledScript {
  explicit Compiled(const std::string& text) : CompiledScript(decode_utf8(text)) {
    compile(*this, {});
  }
};

}  // namespace

TEST_CASE("every function is listed, under the name that a profile shows") {
  const Compiled script(R"(
    function declared() { return () => {}; }
    Point.prototype.move = function () {};
    this.handler = function own() {};
    const table = { get size() {}, run: () => {} };
    class Shape { #area() {} field = 1; })");
  std::vector<std::string> names;
  names.reserve(script.functions.size());
  for (const Bytecode& function : script.functions) {
    names.push_back(TextView(function.display_name()).to_utf8());
  }
  CHECK(names == std::vector<std::string>{"", "declared", "", "Point.move", "own", "get size",
                                          "run", "Shape", "#area",
                                          "<instance_members_initializer>"});
  CHECK(script.strings[script.functions[3].name].empty());
}

TEST_CASE("a function knows its text, its place and the line of each instruction") {
  const Compiled script("\nfunction f(a) {\n  a.x =\n    g(a);\n\n  return -a;\n}");
  const Bytecode& function = script.functions[1];
  CHECK(script.source.text(function.range) == script.source.text().substr(1));
  CHECK(function.location().line == 1);
  CHECK(function.location().column == 10);

  std::set<uint32_t> lines;
  for (CodeOffset offset = 0; offset < function.instructions.size(); ++offset) {
    CHECK(function.line_at(offset) == script.source.locate(function.position_at(offset)).line + 1);
    lines.insert(function.line_at(offset));
  }
  CHECK(lines == std::set<uint32_t>{3, 4, 6, 7});
}

TEST_CASE("a constructor expects each field and each distinct property of `this`") {
  const Compiled script(
      "class A { a; #b; constructor() { this.c = this.c = 1; () => this.d = 1; } }");
  CHECK(script.functions[1].expected_properties == 4);
}

TEST_CASE("frames stay small however long a function is") {
  std::string text = "function f() {";
  for (int i = 0; i < 5000; ++i) text += "var v" + std::to_string(i) + " = a.b.c(d + e * f, [g]);";
  CHECK(Compiled(text + "}").functions[1].register_count < 1020);
  CHECK(Compiled("function f(a) { return a.b.c.d().e.f + 1; }").functions[1].register_count <= 7);
}

}  // namespace demovm
