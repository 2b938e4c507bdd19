// Writes Runtime.consoleAPICalled and Runtime.exceptionThrown.
#include "domains/console_feed.h"

#include <array>
#include <utility>

#include "domains/source_location.h"

namespace porthole {
namespace {

constexpr std::chrono::milliseconds skip_report_delay{250};

std::string_view type_name(ConsoleType type) {
  constexpr std::array names = {"log",
                                "debug",
                                "info",
                                "warning",
                                "error",
                                "dir",
                                "table",
                                "trace",
                                "clear",
                                "startGroup",
                                "startGroupCollapsed",
                                "endGroup",
                                "assert",
                                "count",
                                "timeEnd"};
  static_assert(names.size() == static_cast<std::size_t>(ConsoleType::Uncaught));
  return names.at(static_cast<std::size_t>(type));
}

void write_stack(cdp::JsonWriter& json, const StackTrace& stack) {
  if (stack.empty()) return;
  json.begin_object("stackTrace");
  json.begin_array("callFrames");
  for (const CallSite& site : stack) {
    json.begin_object();
    json.member("functionName", site.function);
    json.member("url", site.url);
    write_location(json, site.location);
    json.end_object();
  }
  json.end_array();
  json.end_object();
}

}  // namespace

void ConsoleFeed::send(const LoggedMessage& message) {
  if (!session_.backlogged()) return deliver(message);
  if (!skip_report_) {
    skip_report_ = session_.timers().every(skip_report_delay, [this] { report_skipped(); });
  }
  ++skipped_;
}

void ConsoleFeed::report_skipped() {
  if (session_.backlogged()) return;
  skip_report_.reset();
  const std::string text = std::to_string(std::exchange(skipped_, 0)) +
                           " messages were skipped, because this client fell behind.";
  deliver(LoggedMessage({ConsoleType::Warning, {Value::of_string(text)}}));
}

void ConsoleFeed::deliver(const LoggedMessage& message) {
  RemoteObjects& objects = session_.objects();
  const RemoteId first = objects.mark();
  const Wrapping wrapping{std::string(console_group), message.type == ConsoleType::Table
                                                          ? Wrapping::Form::Table
                                                          : Wrapping::Form::Preview};
  const bool uncaught = message.type == ConsoleType::Uncaught;
  const auto* event = uncaught ? "Runtime.exceptionThrown" : "Runtime.consoleAPICalled";
  session_.notify(event, [&](cdp::JsonWriter& json) {
    json.member("timestamp", message.timestamp);
    if (uncaught) {
      return write_exception(json, "Uncaught", message.arguments.at(0), message.stack, wrapping);
    }
    json.member("type", type_name(message.type));
    json.member("executionContextId", execution_context_id);
    json.begin_array("args");
    for (const Value& argument : message.arguments) objects.write(json, argument, wrapping);
    json.end_array();
    write_stack(json, message.stack);
  });

  for (RemoteId id = first; id != objects.mark(); id = successor(id)) logged_.push_back(id);
  for (; logged_.size() > session_.target().options.limits.logged_objects; logged_.pop_front()) {
    objects.release(logged_.front());
  }
}

void ConsoleFeed::write_exception(cdp::JsonWriter& json, std::string_view text,
                                  const Value& exception, const StackTrace& stack,
                                  const Wrapping& wrapping) {
  json.begin_object("exceptionDetails");
  json.member("exceptionId", ++last_exception_id_);
  json.member("text", text);
  write_location(json, stack.empty() ? Location{.line = 1, .column = 1} : stack.front().location);
  if (!stack.empty() && !stack.front().url.empty()) json.member("url", stack.front().url);
  write_stack(json, stack);
  json.key("exception");
  session_.objects().write(json, exception, wrapping);
  json.member("executionContextId", execution_context_id);
  json.end_object();
}

}  // namespace porthole
