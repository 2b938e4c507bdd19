// Strings in every representation, held against std::u16string.
#include <catch2/catch.hpp>
#include <random>

#include "runtime/atoms.h"
#include "runtime/vm.h"

using namespace demovm;

TEST_CASE("concatenating and slicing give the right text, hash and key") {
  const unsigned seed = GENERATE(range(0, 4));
  CAPTURE(seed);
  std::mt19937 random(seed);
  Vm vm({{.stress = seed == 0}});
  std::vector<std::pair<Local<String>, std::u16string>> pool;
  for (const std::u16string text :
       {u"", u"a", u"12", u"caf\u00e9 au lait", u"\u65e5\u672c \U0001f600"}) {
    pool.emplace_back(new_string(vm, text), text);
  }

  for (int step = 0; step < 300; ++step) {
    const auto [left, left_text] = pool[random() % pool.size()];
    const auto [right, right_text] = pool[random() % pool.size()];
    if (left_text.size() < 1000 && random() % 4 != 0) {
      pool.emplace_back(concat(vm, left, right), left_text + right_text);
    } else {
      const size_t start = random() % (left_text.size() + 1);
      const size_t count = random() % (left_text.size() - start + 1);
      pool.emplace_back(substring(vm, left, start, start + count), left_text.substr(start, count));
    }
  }
  for (const auto& [string, text] : pool) {
    REQUIRE(string->to_utf16() == text);
    REQUIRE(string->to_utf16(7) == text.substr(0, 7));
    REQUIRE(strings_equal(vm, string, new_string(vm, text)));
    REQUIRE(string->hash() == TextView(text).hash());
    const auto key = string_key(vm, string);
    const auto same_key = text_key(vm, TextView(text));
    REQUIRE(key->is_identical(same_key));
  }
}

TEST_CASE("a deep rope flattens, whichever way it leans") {
  const bool leans_left = GENERATE(true, false);
  Vm vm;
  const auto piece = new_string(vm, "ab");
  auto rope = new_string(vm, "");
  for (int i = 0; i < 200'000; ++i)
    rope = leans_left ? concat(vm, rope, piece) : concat(vm, piece, rope);
  flatten(vm, rope);
  CHECK(rope->view().substr(399'996).to_utf8() == "abab");
}

TEST_CASE("UTF-8 goes both ways, and what is malformed is replaced") {
  const std::u16string text = u"a\u00e9\u07ff\u0800\uffff\U00010000\U0010ffff";
  const std::string bytes = "a\u00e9\u07ff\u0800\uffff\U00010000\U0010ffff";
  CHECK(TextView(text).to_utf8() == bytes);
  CHECK(decode_utf8(bytes) == text);

  CHECK(TextView(std::u16string(1, 0xd800)).to_utf8() == "\ufffd");
  CHECK(decode_utf8("\xe2\x82 \xc0\xaf") == u"\ufffd \ufffd\ufffd");
  CHECK(decode_utf8("\xed\xa0\x80") == u"\ufffd\ufffd\ufffd");
  CHECK(decode_utf8("\xf0\x9f\x98") == u"\ufffd");
}

TEST_CASE("only the canonical spelling of an index is one") {
  CHECK(parse_array_index(TextView("0")) == 0U);
  CHECK(parse_array_index(TextView("4294967294")) == 4294967294U);
  for (const char* text : {"", "00", "01", "-1", "1.0", "1e3", " 1", "4294967295", "99999999999"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_array_index(TextView(text)));
  }
}
