// The interpreter as an embedder meets it: scripts, frames, interrupts and guarded evaluation.
#include "interpreter/interpreter.h"

#include <catch2/catch.hpp>
#include <thread>

#include "builtins/builder.h"
#include "interpreter/generator.h"

namespace demovm {
namespace {

using syntax::Goal;

struct Engine : InterruptHandler {
  Engine() {
    vm.interpreter().set_interrupt_handler(this);
    Builder(vm, vm.global).impure("interrupt", 0, [](Vm& vm, const CallArgs&) -> Value {
      vm.interpreter().request_interrupt();
      return Value::undefined();
    });
  }

  Local<Value> evaluate(const std::string& source, Goal goal = Goal::Script) {
    return run_script(vm, decode_utf8(source), {.goal = goal});
  }

  /// The result, or what was thrown, as text.
  std::string run(const std::string& source, Goal goal = Goal::Script) {
    try {
      return to_utf8(vm, evaluate(source, goal));
    } catch (const ScriptException&) {
      return to_utf8(vm, vm.take_exception());
    }
  }

  std::string stack() {
    std::string text;
    for (const Frame* frame = vm.interpreter().frame(); frame; frame = frame->caller) {
      text += function_name(vm, frame->callee().as<Object>());
      text += frame->is_native() ? " " : ':' + std::to_string(frame->line()) + ' ';
    }
    return text;
  }

  size_t count_dates() {
    vm.heap.collect(Collection::Full);
    size_t count = 0;
    vm.heap.for_each_cell([&](const Cell* cell) { count += cell->is<Date>(); });
    return count;
  }

  void on_interrupt() override { when_interrupted(); }
  void on_native_sample() override { native_samples.push_back(stack()); }

  Vm vm;
  std::function<void()> when_interrupted = [] {};
  std::vector<std::string> native_samples;
};

}  // namespace

TEST_CASE_METHOD(Engine, "scripts share their top-level variables") {
  run("let a = 1; const b = 2; var c = 3; function read() { return later; }");
  CHECK(run("[a + b + c, globalThis.a, globalThis.c]") == "6,,3");
  CHECK(run("b = 0") == "TypeError: Assignment to constant variable.");
  CHECK(run("var d; let c") == "SyntaxError: Identifier 'c' has already been declared");
  CHECK(run("d") == "ReferenceError: d is not defined");
  CHECK(run("globalThis.later = 'property'; read(); read()") == "property");
  CHECK(run("let later = 'variable'; read()") == "variable");
}

TEST_CASE_METHOD(Engine, "console input may declare a name again, and may await") {
  run("const a = missing", Goal::ConsoleInput);
  CHECK(run("a") == "ReferenceError: Cannot access 'a' before initialization");
  CHECK(run("let a = 2; a", Goal::ConsoleInput) == "2");
  CHECK(run("const a = await 3", Goal::ConsoleInput) == "[object Promise]");
  vm.run_microtasks();
  CHECK(run("a") == "3");
}

TEST_CASE_METHOD(Engine, "an error names what failed, and where") {
  CHECK(run("var o = {a: {}}; o.a.b(1)") == "TypeError: o.a.b is not a function");
  CHECK(run("new o.a") == "TypeError: o.a is not a constructor");
  CHECK(run("for (const x of o.a);") == "TypeError: o.a is not iterable");
  CHECK_THAT(run("eval('1')"), Catch::Contains("Direct eval is not supported"));
  CHECK(run("var s = async function* () {}; typeof s.constructor") == "function");
  CHECK(run("s()") == "TypeError: async generators are not supported");
  CHECK(run("class P { constructor() { this.m(); } m() { s = Error().stack; } }\n[0].map(() => new "
            "P); s") ==
        "Error\n    at P.m (<anonymous>:1:49)\n    at new P (<anonymous>:1:32)\n"
        "    at <anonymous>:2:15\n    at Array.map (<anonymous>)\n    at <anonymous>:2:5");

  run("try {\n  [0].map(() => { throw 1; });\n} finally {}");
  const ThrowSite& site = vm.interpreter().throw_site();
  CHECK(site.script->source.locate(site.range.start).line == 1);
}

TEST_CASE_METHOD(Engine, "an interrupt comes before the next instruction, and sees whole stacks") {
  std::string seen;
  when_interrupted = [&] { seen = stack(); };
  run(R"(function* inner() { interrupt();
           return 1; }
         function outer() { inner().next(); }
         Reflect.apply(outer.call, outer.bind(null), []);)");
  CHECK(native_samples ==
        std::vector<std::string>{"interrupt inner:1 next outer:3 :4 ", "inner:1 next outer:3 :4 "});
  CHECK(seen == "inner:2 next outer:3 :4 ");
}

TEST_CASE_METHOD(Engine, "a script may be interrupted and collected at every instruction") {
  when_interrupted = [&] {
    vm.heap.collect(Collection::Full);
    vm.interpreter().request_interrupt();
  };
  vm.interpreter().request_interrupt();
  CHECK(run(R"(function* g(...r) { try { for (const [a, {b = [a]}] of r) yield `${a}${b}`; }
                                   finally { yield {k: 'end'}.k; } }
               class A extends Array { #x = [1]; constructor() { super(...g([1, {}], [2, {b: 3}])); } }
               new A().join())") == "11,23,end");
}

TEST_CASE_METHOD(Engine, "another thread can end an endless script, skipping its handlers") {
  const auto spin = evaluate(R"(var handled = false, g = (function* () { for (;;); })();
                                () => { try { g.next(); } finally { handled = true; } })");
  when_interrupted = [&] {
    if (stack().find("next") != std::string::npos) throw Termination{};
    vm.interpreter().request_interrupt();
  };
  std::jthread requester([&] { vm.interpreter().request_interrupt(); });
  CHECK_THROWS_AS(call(vm, spin, Value::undefined()), Termination);
  CHECK(vm.interpreter().frame() == nullptr);
  CHECK(run("[handled, g.next().done]") == "false,true");
}

TEST_CASE_METHOD(Engine, "a built-in that runs no script can still be interrupted and ended") {
  run(R"(var endless = {length: 2 ** 53 - 1}, holes = Array(2 ** 32 - 1), text = 'a'.repeat(1e6);
         var shared = [], numbers = Array(1000).fill(1), heir = {};
         for (let i = 0; i < 60; i++) shared = [shared, shared];
         for (let i = 0; i < 1000; i++) heir = {__proto__: heir, key: i};)");
  std::vector<std::string> sources{"[...holes]",
                                   "new Set(holes)",
                                   "new Uint8Array({length: 1e6})",
                                   "Math.max.apply(null, {length: 1e5})",
                                   "Array.from(holes.keys())",
                                   "String.raw({raw: endless})",
                                   "numbers.map(Math.abs)",
                                   "new Uint8Array(1000).sort()",
                                   "shared.flat(Infinity)",
                                   "String(shared)",
                                   "JSON.stringify(shared)",
                                   "JSON.stringify(holes)",
                                   "for (const key in heir);",
                                   "/[bc]/.test(text)",
                                   "text.replace(/a/g, '')"};
  for (const char* call :
       {"copyWithin(0, 1)", "every(Object)", "fill(0)", "find(Number.isNaN)", "forEach(Object)",
        "includes(1)", "includes(NaN)", "indexOf(1)", "join('')", "lastIndexOf(1)",
        "reduceRight(Object)", "reverse()", "shift()", "sort()", "splice(0, 1)", "flat()"}) {
    sources.push_back(std::string("({__proto__: Array.prototype, ...endless}).") + call);
  }

  // Far more than the instructions of any one source.
  constexpr int patience = 100;
  int interrupts = 0;
  when_interrupted = [&] {
    if (++interrupts == patience) throw Termination{};
    vm.heap.collect(Collection::Minor);
    vm.interpreter().request_interrupt();
  };
  for (const std::string& source : sources) {
    CAPTURE(source);
    interrupts = 0;
    vm.interpreter().request_interrupt();
    CHECK_THROWS_AS(evaluate(source), Termination);
  }
}

TEST_CASE_METHOD(Engine, "a search survives an interrupt that moves its subject and searches too") {
  run(R"(var text = ('é😀'.repeat(5000) + 'key=7 ').repeat(2), pattern = /(?<name>k\w+)=(\d)/gu)");
  const auto meddle = evaluate(R"(() => /(x)|y/u.exec('\ud800y'))");
  when_interrupted = [&] {
    call(vm, meddle, Value::undefined());
    vm.heap.collect(Collection::Full);
    vm.interpreter().request_interrupt();
  };
  vm.interpreter().request_interrupt();
  CHECK(run("[...text.matchAll(pattern)].map((m) => [m.index, m.groups.name, m[2]])") ==
        "15000,key,7,30006,key,7");
}

TEST_CASE_METHOD(Engine, "only variables in scope and values still needed stay alive") {
  const auto [body, expected] = GENERATE(table<std::string, size_t>({
      {"const kept = new Date; interrupt();", 1},
      {"[new Date, interrupt()];", 1},
      {"[1, 2, 3, new Date]; interrupt();", 0},
      {"{ let a, b, c = new Date; } interrupt();", 0},
      {"let a = [1, 2, new Date]; a = null; [1, 2, interrupt()];", 0},
      {"for (const a of [new Date]); interrupt();", 0},
      {"try { throw new Date; } catch {} interrupt();", 0},
      {"const g = (function* () { [1, new Date]; yield new Date; })(); g.next(); interrupt();", 0},
      {"const g = (function* () { const a = new Date; yield; })(); g.next(); interrupt();", 1},
  }));
  CAPTURE(body);
  size_t alive = SIZE_MAX;
  when_interrupted = [&] { alive = count_dates(); };
  run("(function () {" + body + "})()");
  CHECK(alive == expected);
  CHECK(count_dates() == 0);
}

TEST_CASE_METHOD(Engine, "a suspended generator names its variables") {
  const auto generator =
      evaluate("g = (function* (a) { { let gone = 2; } { let b = 3; yield; } })(1); g.next(); g")
          .as<Generator>();
  std::string described;
  const auto names = generator->register_names();
  for (size_t i = 0; i < names.size(); ++i) {
    const Value value = generator->registers->at(i);
    if (value.is_int32()) described += TextView(names[i]).to_utf8() + describe(value);
  }
  CHECK(described == "a1b3");
}

TEST_CASE_METHOD(Engine, "guarded evaluation may change only what it made") {
  run(R"(var o = {x: 1}, a = [1], t = new Int8Array(1), g = (function* () {})(), v = 0;
         let count = (() => { let n = 0; return () => ++n; })();
         function put(o) { o.x = 2; o[0] = 2; v = v; }
         function fill(o) { o.x = 2; o[0] = 2; return o; }
         class P { #p = 1; bump() { return ++this.#p; } }
         var p = new P; fill({x: 1}); fill({x: 1}); put({x: 1});)");
  vm.forbid_side_effects(true);
  for (const char* harmless : {"fill({x: 1}).x", "[...a, 1].map((n) => n * 2)[1]", "new P().bump()",
                               "(() => { let n = 1; (() => n++)(); return n; })()"}) {
    CHECK(run(harmless) == "2");
  }
  for (const char* harmful :
       {"fill(o)", "a[0] = 2", "t[0] = 2", "new Int8Array(t.buffer)[0] = 2", "v = 1", "put({})",
        "count()", "p.bump()", "g.next()", "delete o.x", "var fresh", "let fresh", "interrupt()",
        "try { a.push(1); } catch {}", "(async () => { await 0; v = 1; })()"}) {
    CAPTURE(harmful);
    CHECK_THROWS_AS(evaluate(harmful), Termination);
  }
  vm.forbid_side_effects(false);
  vm.run_microtasks();
  CHECK(run("[o.x, a, t, v, count(), p.bump(), typeof fresh]") == "1,1,0,0,1,2,undefined");
}

TEST_CASE_METHOD(Engine, "a script without a URL lasts as long as its functions") {
  ScriptRegistry& scripts = vm.interpreter().scripts();
  run_script(vm, u"function unused() {}", {.url = "/kept.js"});
  run("1");
  run("var f = () => {}; f(); f()");
  vm.heap.collect(Collection::Full);
  CHECK(scripts.ids() == std::vector<uint32_t>{1, 3});
  CHECK(scripts.find(1)->functions[1].call_count == 0);
  CHECK(scripts.find(3)->functions[1].call_count == 2);
}

}  // namespace demovm
