// The queues between a transport and its session: order, backpressure and limits.
#include "session/channel.h"

#include "agent/test_client.h"
#include "session/doorbell.h"

namespace porthole::test {
namespace {

struct ChannelTest {
  /// Makes "1", "2", "3", and then ends or throws.
  struct Counter final : cdp::MessageSource {
    Counter(std::shared_ptr<int> made, bool fails) : made(std::move(made)), fails(fails) {}
    bool next(std::string& message) override {
      if (*made == 3 && fails) throw std::bad_alloc();
      if (*made == 3) return false;
      message += std::to_string(++*made);
      return true;
    }
    std::shared_ptr<int> made;
    bool fails;
  };

  void send_stream(bool fails = false) {
    channel.send(cdp::Reply{cdp::RequestId{9}, "reply", std::make_unique<Counter>(made, fails)});
  }

  std::string drain() {
    std::string all;
    for (std::string message; channel.next(message);) all += message + ' ';
    return all;
  }

  std::string log;
  AgentOptions options{.limits = {.message_bytes = 2000,
                                  .waiting_requests = 3,
                                  .waiting_request_bytes = 1000,
                                  .backlog_bytes = 1000,
                                  .unsent_bytes = 3000},
                       .log = [this](std::string_view line) { log += line; }};
  Doorbell doorbell{nullptr};
  int wakes = 0;
  Channel channel{options, doorbell, [this] { ++wakes; }};
  std::shared_ptr<int> made = std::make_shared<int>();
};

TEST_CASE_METHOD(ChannelTest, "a stream is made as it is read, in order, and its reply follows") {
  channel.send("before");
  send_stream();
  channel.send("after");
  CHECK(wakes == 1);
  std::string message;
  channel.next(message);
  channel.next(message);
  CHECK(*made == 1);
  CHECK(channel.streams() == 1);
  CHECK(drain() == "2 3 reply after ");
  CHECK(channel.streams() == 0);
  CHECK(made.use_count() == 1);
}

TEST_CASE_METHOD(ChannelTest, "a stream that runs out of memory ends in an error and a log line") {
  send_stream(true);
  CHECK_THAT(drain(), Catch::StartsWith(R"(1 2 3 {"id":9,"error")") && Contains("Out of memory"));
  CHECK_THAT(log, Contains("Out of memory"));
}

TEST_CASE_METHOD(ChannelTest, "leaving cancels a stream") {
  send_stream();
  channel.leave();
  CHECK(made.use_count() == 1);
  CHECK(*made == 0);
  CHECK(channel.streams() == 0);
  CHECK(channel.finished());
}

TEST_CASE_METHOD(ChannelTest, "ending keeps whole messages, but no reply to a cancelled stream") {
  channel.send("before");
  send_stream();
  channel.end("why");
  channel.send("late");
  CHECK(drain() == "before ");
  CHECK(channel.end_reason() == "why");
}

TEST_CASE_METHOD(ChannelTest, "requests past a limit are refused at once") {
  SECTION("by number") {
    for (int id = 1; id <= 4; ++id)
      channel.receive(R"({"method":"","id":)" + std::to_string(id) + '}');
    CHECK_THAT(drain(), Contains(R"("id":4,"error")") && Contains("Too many requests"));
  }
  SECTION("by their size together") {
    for (int id = 1; id <= 2; ++id) channel.receive(request(id, std::string(1000, 'x')));
    CHECK_THAT(drain(), Contains(R"("id":2,"error")"));
  }
  SECTION("by the size of one") {
    channel.receive(request(1, std::string(2000, 'x')));
    CHECK_THAT(drain(), Contains("exceeds 2000 bytes"));
  }
}

TEST_CASE_METHOD(ChannelTest, "requests wait while replies lie unread") {
  channel.receive(request(1, "A.b"));
  channel.send(std::string(100'000, 'x'));
  channel.send("one large reply is not a stall");
  doorbell.answer();
  CHECK_FALSE(channel.take_request());
  CHECK_THAT(drain(), Contains("not a stall"));
  CHECK(doorbell.answer());
  CHECK(channel.take_request());
}

TEST_CASE_METHOD(ChannelTest, "a client that floods and never reads is dropped") {
  for (int i = 0; i < 100; ++i) channel.receive("nonsense");
  CHECK(channel.end_reason());
  CHECK(drain().empty());
  CHECK_THAT(log, Contains("stopped reading"));
}

}  // namespace
}  // namespace porthole::test
