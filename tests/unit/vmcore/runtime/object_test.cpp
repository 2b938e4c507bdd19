// Objects, held against a plain model through every change of representation.
#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "interpreter/scripts.h"
#include "runtime/atoms.h"
#include "runtime/describe.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

using namespace demovm;

namespace {

using Properties = std::vector<std::pair<std::string, int>>;

Properties properties_of(Vm& vm, Handle<Object> object) {
  Properties properties;
  const LocalList keys = own_keys(vm, object);
  for (size_t i = 0; i < keys.size(); ++i) {
    const int value = get(vm, object, keys.key(i))->as_int32();
    properties.emplace_back(describe_key(keys.key(i)), value);
  }
  return properties;
}

// Indices come first, in order; the rest stay as they were added.
Properties in_key_order(Properties properties) {
  std::ranges::stable_sort(properties, {}, [](const auto& property) {
    return property.first[0] == 'p' ? UINT64_MAX : std::stoull(property.first);
  });
  return properties;
}

Local<Object> evaluate(Vm& vm, const char16_t* source) {
  return run_script(vm, source, {}).as<Object>();
}

}  // namespace

TEST_CASE("properties keep their values and order, and the object its hash") {
  const unsigned seed = GENERATE(range(0, 8));
  CAPTURE(seed);
  std::mt19937 random(seed);
  Vm vm({{.stress = seed == 0}});
  const auto object = new_plain_object(vm);
  const uint32_t hash = identity_hash(vm, object);
  const unsigned key_count = 4U << seed % 6;
  Properties model;

  for (int step = 0; step < 600; ++step) {
    const unsigned number = random() % key_count;
    const std::string name = random() % 2 == 0
                                 ? "p" + std::to_string(number)
                                 : std::to_string(number * (random() % 100 == 0 ? 1000 : 1));
    const auto key = seed % 2 == 0 ? source_key(vm, name) : text_key(vm, TextView(name));
    const auto known = std::ranges::find(model, name, &Properties::value_type::first);
    if (step > 200 && random() % 3 != 0) {
      delete_property(vm, object, key);
      if (known != model.end()) model.erase(known);
    } else {
      set(vm, object, key, Value::int32(step));
      (known != model.end() ? *known : model.emplace_back(name, 0)).second = step;
    }
    if (step % 25 == 0) REQUIRE(properties_of(vm, object) == in_key_order(model));
  }
  CHECK(identity_hash(vm, object) == hash);
}

TEST_CASE("a cached lookup is right for as long as its shape and the epoch stand") {
  const unsigned seed = GENERATE(range(0, 6));
  CAPTURE(seed);
  std::mt19937 random(seed);
  Vm vm;
  std::vector<Local<Object>> chain{new_object(vm, Value::null())};
  while (chain.size() < 4) chain.push_back(new_object(vm, chain.back(), 2));

  struct Cached {
    Local<Object> receiver;
    Local<PropertyKey> key;
    Local<Shape> shape;
    Local<Object> holder;
    PropertyInfo property;
    uint64_t epoch;
  };
  std::map<unsigned, Cached> caches;
  size_t hits = 0;

  for (int step = 0; step < 400; ++step) {
    const size_t depth = random() % chain.size();
    const auto& object = chain[depth];
    const auto key = source_key(vm, "p" + std::to_string(random() % 12));
    switch (random() % 8) {
      case 0: delete_property(vm, object, key); break;
      case 1: put_own(vm, object, key, Value::int32(step), attribute::hidden); break;
      case 2: put_own(vm, object, key, Value::int32(step)); break;
      case 3:
        set_prototype(vm, object,
                      depth == 0 ? Handle<Value>(Value::null()) : chain[random() % depth]);
        break;
      default:
        if (const CacheableLookup found = lookup_for_cache(vm, object, key); found.is_cacheable) {
          caches.insert_or_assign(
              random() % 16, Cached{object, key, Local(vm, object->shape()),
                                    Local(vm, found.holder), found.property, vm.prototype_epoch});
        }
    }
    for (const auto& [site, cached] : caches) {
      const bool is_own = *cached.holder == *cached.receiver;
      if (cached.receiver->shape() != *cached.shape ||
          (!is_own && cached.epoch != vm.prototype_epoch))
        continue;
      const Value answer =
          cached.property ? cached.holder->slot(cached.property.slot) : Value::undefined();
      REQUIRE(answer.bits() == get(vm, cached.receiver, cached.key)->bits());
      ++hits;
    }
  }
  CHECK(hits > 100);
}

TEST_CASE("shapes and atoms that nothing uses are collected") {
  Vm vm;
  vm.heap.collect(Collection::Full);
  const size_t used = vm.heap.usage().used;
  const size_t atoms = vm.atoms.size();
  for (int i = 0; i < 3000; ++i) {
    put_own(vm, new_plain_object(vm), text_key(vm, TextView("key " + std::to_string(i))),
            Value::null());
  }
  vm.heap.collect(Collection::Full);
  CHECK(vm.heap.usage().used == used);
  CHECK(vm.atoms.size() == atoms);
}

TEST_CASE("an instance is as large as its constructor needs") {
  Vm vm;
  constexpr size_t base = sizeof(Object);
  CHECK(evaluate(vm, u"class P { constructor() { this.x = this.y = 0; } } new P")->size() ==
        base + 16);
  CHECK(evaluate(vm, u"class Q extends P { z = 0; } new Q")->size() == base + 24);
  // What the source does not show is learnt from the first instance.
  CHECK(evaluate(vm, u"function R() { Object.assign(this, {a: 1, b: 2, c: 3}); } new R; new R")
            ->size() == base + 24);
}

TEST_CASE("an object's class is named without running script") {
  const auto [source, name] = GENERATE(table<const char16_t*, std::string>({
      {u"new (class Point {})", "Point"},
      {u"function Old() {} Old.prototype = {}; new Old", "Old"},
      {u"class A {} class B extends A {} B.prototype", "Object"},
      {u"new (class Registry extends Map {})", "Registry"},
      {u"[]", "Array"},
      {u"new Set().values()", "Set Iterator"},
      {u"Object.create(null)", "Object"},
      {u"Object.create({ get constructor() { throw 1; } })", "Object"},
  }));
  Vm vm;
  CHECK(class_name(vm, evaluate(vm, source)->shape()) == name);
}
