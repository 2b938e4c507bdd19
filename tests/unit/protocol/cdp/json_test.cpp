// JSON in and out, with the text and numbers that RapidJSON alone gets wrong.
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "cdp/json_document.h"
#include "cdp/json_writer.h"
#include "cdp/wtf8.h"

namespace porthole::cdp {
namespace {

using namespace std::string_literals;

std::string written(const auto& value) {
  std::string text;
  JsonWriter(text).value(value);
  return text;
}

std::string read_string(std::string_view json) {
  return std::string(JsonDocument(json, 1).root().string());
}

double read_number(std::string_view json) { return JsonDocument(json, 1).root().number(); }

TEST_CASE("a byte is escaped in the same way wherever it stands in a long text") {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string special(1, static_cast<char>(byte));
    std::string alone;
    append_escaped(alone, special);
    for (std::size_t before = 0; before < 18; ++before) {
      std::string escaped;
      append_escaped(escaped, std::string(before, 'a') + special + "0123456789");
      REQUIRE(escaped == std::string(before, 'a') + alone + "0123456789");
    }
  }
}

TEST_CASE("strings are escaped only where JSON or UTF-8 demands it") {
  CHECK(written("a\"b\\c\n\x01\0z"s) == R"("a\"b\\c\n\u0001\u0000z")");
  CHECK(written("é😀") == "\"é😀\"");
  CHECK(written("\xED\xA0\x80") == R"("\ud800")");
}

TEST_CASE("bytes that are not text become U+FFFD") {
  CHECK(written("a\xFFz") == "\"a\uFFFDz\"");
  CHECK(written("\xC0\xA2") == "\"\uFFFD\uFFFD\"");                      // An overlong quote.
  CHECK(written("\xF4\x90\x80\x80") == "\"\uFFFD\uFFFD\uFFFD\uFFFD\"");  // Beyond U+10FFFF.
  CHECK(written("\xE2\x82") == "\"\uFFFD\uFFFD\"");                      // Cut short.
}

TEST_CASE("any bytes are written as JSON that a strict reader takes") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes(random() % 12, ' ');
    for (char& byte : bytes) byte = static_cast<char>(random());
    REQUIRE_NOTHROW(read_string(written(bytes)));
  }
}

TEST_CASE("any UTF-16 survives the trip through JSON, lone surrogates included") {
  const std::u16string alphabet = {0, '"', '\\', 'u', 0xE9, 0x20AC, 0xD800, 0xDBFF, 0xDC00, 0xFFFF};
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::u16string utf16(random() % 6, u' ');
    for (char16_t& unit : utf16) unit = alphabet[random() % alphabet.size()];
    std::string wtf8;
    append_utf16(wtf8, utf16);
    REQUIRE((to_utf16(read_string(written(wtf8))) == utf16));
  }
}

TEST_CASE("escaped surrogates are joined only when they form a pair") {
  CHECK(read_string(R"("\uD83D\uDE00")") == "😀");
  CHECK(read_string(R"("\ud83d\u0041")") == "\xED\xA0\xBD"s + 'A');
  CHECK(read_string(R"("\\ud83d")") == R"(\ud83d)");
}

TEST_CASE("text is cut between characters") {
  CHECK(whole_characters("a😀b", 4) == "a");
  CHECK(whole_characters("a😀b", 5) == "a😀");
  CHECK(whole_characters("😀", 0).empty());
}

TEST_CASE("numbers are written exactly, and whole ones as integers") {
  CHECK(written(1e6) == "1000000");
  CHECK(written(0.1) == "0.1");
  CHECK(written(1e300) == "1e+300");
  CHECK(written(std::nan("")) == "null");
  CHECK(written(UINT64_MAX) == "18446744073709551615");
}

TEST_CASE("numbers are read exactly") {
  CHECK(read_number("0e100") == 0);
  CHECK(read_number("2.2250738585072011e-308") == 2.2250738585072011e-308);
  CHECK(read_number("1.0e-324") == 0);
  CHECK(read_number("1e-99999999999") == 0);
  CHECK(std::isinf(read_number("9e308")));
  CHECK_FALSE(JsonDocument("1.5", 1).root().integer());
  CHECK_FALSE(JsonDocument("1e30", 1).root().integer());
}

TEST_CASE("what is not JSON is refused") {
  const std::string text =
      GENERATE(""s, "{"s, "[1,]"s, "{} x"s, "{}\0 x"s, "\"\xFF\""s, "\"\xED\xA0\x80\""s, "NaN"s,
               R"("\ud83)"s, R"(\ud800)"s, R"({"a"})"s, R"("\)"s);
  CHECK_THROWS_AS(JsonDocument(text, 10), JsonError);
}

TEST_CASE("nesting is refused at the limit, however deep it goes") {
  CHECK_NOTHROW(JsonDocument("[[[]]]", 3));
  CHECK_THROWS_WITH(JsonDocument("[[[{}]]]", 3), Catch::Contains("more than 3 deep"));
  CHECK_THROWS_AS(JsonDocument(std::string(200'000, '['), 256), JsonError);
}

TEST_CASE("a value is found, and written back as it was") {
  const std::string inner = R"([{},[],{"k":[null,true,false,-1.50e3]},"s"])";
  const JsonDocument document(R"({"k":1,"a":{"b":2},"k":)" + inner + R"(,"z":0})", 10);
  CHECK_FALSE(document.root().find("b"));
  CHECK(document.root().find("k")->children().size() == 4);
  std::string text;
  JsonWriter json(text);
  document.root().find("k")->write(json);
  CHECK(text == inner);
}

}  // namespace
}  // namespace porthole::cdp
