#include "cli/target/message.h"

#include <fmt/core.h>

#include "formats/json_fields.h"
#include "formats/json_scanner.h"

namespace porthole::cli {
namespace {

using formats::JsonScanner;

class MessageParser {
 public:
  explicit MessageParser(std::string_view text) : text_(text), source_(text) {}

  Message parse() && {
    json_.for_each_member([&](std::string_view key) { read_member(key); });
    return std::move(message_);
  }

 private:
  void read_member(std::string_view key) {
    if (key == "id") {
      message_.id = read_number();
    } else if (key == "method") {
      json_.read_string(message_.event);
    } else if (key == "params") {
      json_.for_each_member([&](std::string_view name) { read_parameter(name); });
    } else if (key == "result") {
      message_.result = text_read_by([&] { read_result(); });
    } else if (key == "error") {
      json_.for_each_member([&, &error = message_.error.emplace()](std::string_view name) {
        name == "message" ? json_.read_string(error) : json_.skip_value();
      });
    } else {
      json_.skip_value();
    }
  }

  void read_parameter(std::string_view name) {
    if (name == "chunk") {
      message_.chunk.reserve(text_.size());
      json_.read_string(message_.chunk);
    } else if (name == "done" || name == "total") {
      (name == "done" ? message_.done : message_.total) = read_number();
    } else {
      json_.skip_value();
    }
  }

  void read_result() {
    json_.for_each_member([&](std::string_view name) {
      const std::string_view value = text_read_by([&] { json_.skip_value(); });
      if (name == "profile") message_.profile = value;
    });
  }

  std::int64_t read_number() {
    return json_.number(-formats::max_json_integer, formats::max_json_integer);
  }

  std::string_view text_read_by(const auto& read) {
    const std::uint64_t start = json_.offset();
    read();
    return text_.substr(start, json_.offset() - start);
  }

  std::string_view text_;
  formats::MemorySource source_;
  JsonScanner json_{source_};
  Message message_;
};

}  // namespace

Message Message::parse(std::string_view text) {
  try {
    return MessageParser(text).parse();
  } catch (const formats::FormatError& error) {
    throw std::runtime_error(fmt::format("cannot read the target's message: {}", error.what()));
  }
}

}  // namespace porthole::cli
