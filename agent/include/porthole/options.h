// How an Agent is set up: its name, its limits, and where it listens.
#pragma once

#include <porthole/recording.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace porthole {

/// Bounds on what clients can make the host's process hold. docs/protocol.md says what happens at
/// each of them.
struct Limits {
  static constexpr std::size_t mib = std::size_t{1} << 20;

  std::size_t clients = 64;
  std::size_t handshakes = 128;
  std::chrono::milliseconds handshake_time{10'000};
  std::size_t message_bytes = 16 * mib;
  std::size_t json_depth = 256;
  std::size_t captures = 16;
  std::size_t console_messages = 1000;
  std::size_t console_bytes = 8 * mib;

  // For each client:
  std::size_t waiting_requests = 10'000;
  std::size_t waiting_request_bytes = 32 * mib;
  std::size_t backlog_bytes = 8 * mib;
  std::size_t unsent_bytes = 64 * mib;
  std::size_t client_captures = 4;
  std::size_t remote_objects = 1'000'000;
  std::size_t logged_objects = 10'000;
  std::size_t value_bytes = 128 * mib;
};

struct AgentOptions {
  /// How chrome://inspect lists the program: its name, and its main file.
  std::string title = "porthole";
  std::string url;
  Limits limits;
  RecordingLimits recording_limits;
  /// Redacts every snapshot, whatever was asked for. See SnapshotOptions::redact.
  bool redact_snapshots = false;
  /// Checks what the host reports, and logs each kind of mistake by name. It is slow, and takes
  /// the thread that makes the Agent for the VM's. docs/embedding.md lists the checks.
  bool check_host = false;
  /// Takes a line about a fault that the program survives, on any thread. By default, stderr does.
  std::function<void(std::string_view)> log;
};

struct ListenOptions {
  /// PORT, HOST, HOST:PORT, [IPV6]:PORT or unix:PATH. What is left out comes from 127.0.0.1:9229,
  /// and port 0 picks a free one.
  std::string address;
  /// Web origins to admit besides DevTools, such as "http://localhost:3000".
  std::vector<std::string> allowed_origins;
  /// Who may read the secret id from /json/list.
  enum class Discovery : unsigned char { Nobody, ThisMachine, Everyone };
  Discovery discovery = Discovery::ThisMachine;
};

struct Endpoint {
  std::string url;     // ws://HOST:PORT/ID, or ws+unix://PATH:/ID.
  std::string banner;  // Lines for the host to print, Node's "Debugger listening on" first.
};

}  // namespace porthole
