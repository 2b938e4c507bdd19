// What the front end accepts and refuses, and how it says so.
#include <catch2/catch.hpp>
#include <optional>

#include "compiler/compiler.h"
#include "runtime/string.h"
#include "syntax/syntax_error.h"

namespace demovm {
namespace {

std::optional<syntax::SyntaxError> fault_in(const std::string& source) {
  CompiledScript script(decode_utf8(source));
  try {
    compile(script, {});
    return std::nullopt;
  } catch (const syntax::SyntaxError& fault) {
    return fault;
  }
}

std::string message_for(const std::string& source) {
  const auto fault = fault_in(source);
  return fault ? TextView(fault->message).to_utf8() : "";
}

std::string repeat(const std::string& text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

}  // namespace

TEST_CASE("each early error is told from a near miss") {
  // clang-format off
  const auto [valid, invalid] = GENERATE(table<const char*, const char*>({
      {"var a; var a; function a() {}", "let a; var a"},
      {"{ let a; } var a", "{ { var a; } let a; }"},
      {"{ function f() {} function f() {} }", "{ function f() {} function* f() {} }"},
      {"function f(a) { { let a; } }", "function f(a = 1) { let a; }"},
      {"try {} catch (e) { var e; }", "try {} catch ([e]) { var e; }"},
      {"try {} catch (e) { { let e; } }", "try {} catch (e) { let e; }"},
      {"function f(a, a) {}", "(a, a) => {}"},
      {"function eval(static) {}", "function eval() { 'use strict'; }"},
      {"function f(a) { 'use strict'; }", "function f(a = 1) { 'use strict'; }"},
      {R"('\1'; 'use\x20strict')", R"('\1'; 'use strict')"},
      {"017; delete x", "'use strict'; delete (x)"},
      {"var let; let\nin {}", "let let"},
      {"for (const a of []);", "for (const a;;);"},
      {"for (var a = 1 in {});", "for (var a = 1 of []);"},
      {"for (async of => 1;;);", "for (async of []);"},
      {"a: b: for (;;) continue a", "a: { for (;;) continue a; }"},
      {"a: ; a: ;", "a: { a: ; }"},
      {"a: for (;;) { break a; }", "a: for (;;) (() => { break a; })"},
      {"if (1) function f() {}", "while (1) function f() {}"},
      {"a: function f() {}", "if (1) a: function f() {}"},
      {"({ a = 1 } = {})", "({ a = 1 })"},
      {"({ __proto__: a, __proto__: b } = {})", "({ __proto__: a, '__proto__': b })"},
      {"[(a), (b.c)] = []", "[([a])] = []"},
      {"[...a] = []", "[...a,] = []"},
      {"(a, ...b) => 1", "(a, ...b)"},
      {"async (a) => a", "async\n(a) => a"},
      {"(() => {})()", "() => {}()"},
      {"(-1) ** 2", "-1 ** 2"},
      {"(a || b) ?? c", "a || b ?? c"},
      {"(a?.b).c = 1", "a?.b = 1"},
      {R"(f`\u`)", R"(`\u`)"},
      {"function f() { new.target }", "() => new.target"},
      {"({ m() { () => super.x } })", "({ m: function () { super.x } })"},
      {"class A extends B { constructor() { super(); } }", "class A { constructor() { super(); } }"},
      {"class A { ['constructor']() {} constructor() {} }", "class A { get constructor() {} }"},
      {"class A { get #a() {} set #a(v) {} }", "class A { get #a() {} static set #a(v) {} }"},
      {"class A { m() { this.#a } #a }", "class A extends (class { b = this.#a }) { #a }"},
      {"class A { a = function () { arguments } }", "class A { a = () => arguments }"},
      {"function* g() { (function yield() {}) }", "function* g(a = yield) {}"},
      {"function f(await) { await: await }", "async function f() { (a = await 1) => {} }"},
      {R"(a.\u0069f)", R"(\u0069f (1);)"},
      {"var ℮x·", "var ·x"},
      {"1_0.0_1e1_0", "1__0"},
      {"a\n--> comment", "a; --> b"},
  }));
  // clang-format on
  CAPTURE(valid, invalid);
  CHECK(message_for(valid).empty());
  CHECK(fault_in(invalid));
}

TEST_CASE("features that are left out are refused by name") {
  const auto [source, feature] = GENERATE(table<const char*, const char*>({
      {"import a from 'a'", "ES modules"},
      {"export default 1", "ES modules"},
      {"import('a')", "ES modules"},
      {"with (a) {}", "'with'"},
      {"0x1n", "BigInt"},
      {"async function* g() {}", "async generators"},
      {"(async function* () { yield; })", "async generators"},
      {"({ async *g() {} })", "async generators"},
  }));
  CHECK_THAT(message_for(source), Catch::Contains(feature) && Catch::Contains("not supported"));
}

TEST_CASE("an error is located and underlined whatever ends the lines") {
  const std::string newline = GENERATE("\n", "\r\n", "\r", "\u2028");
  const std::string text = "#!/bin/demovm" + newline + "/*" + newline + "*/\t'😀' wrong" + newline;
  const SourceRange range = fault_in(text).value().range;
  const Source source(decode_utf8(text));
  CHECK(source.locate(range.start).line == 2);
  CHECK(source.locate(range.start).column == 8);
  CHECK(TextView(source.underline(range)).to_utf8() == "*/\t'😀' wrong\n  \t    ^^^^^");
}

TEST_CASE("an underlined line is short and has no control characters") {
  const Source source(decode_utf8(repeat("a", 5000) + "\x1b[2J" + repeat("b", 5000)));
  const std::u16string shown = source.underline({5000, 5001});
  CHECK(shown.size() < 400);
  CHECK(shown.find(u'\x1b') == shown.npos);
}

TEST_CASE("nesting of any kind ends in an error, not a crash") {
  const std::string opener =
      GENERATE("(", "[", "{", "({a:", "!", "a=", "a?a:", "new ", "a=>", "a**", "if(a)", "`${",
               "function f(){", "class A extends ", "a.a().", "do ");
  CAPTURE(opener);
  CHECK(fault_in(repeat(opener, 20000) + "a").value().exceeds_limit);
}

TEST_CASE("long chains of one operator and nested arrow parameters compile") {
  CHECK(message_for("a" + repeat("+a", 20000)).empty());
  CHECK(message_for("if (a" + repeat("||a", 20000) + ");").empty());
  // Parsing each level twice over would take 2^60 steps.
  CHECK(message_for(repeat("(a=", 60) + "1" + repeat(")=>1", 60)).empty());
}

}  // namespace demovm
