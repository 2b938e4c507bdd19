// The errors that a request can be answered with. A handler throws one.
#pragma once

#include <stdexcept>
#include <string>

namespace porthole::cdp {

enum class ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerError = -32000,
};

class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  Error(ErrorCode code, const std::string& message, std::string detail = {})
      : std::runtime_error(message), code_(code), detail_(std::move(detail)) {}

  static Error invalid_params(std::string detail) {
    return {ErrorCode::InvalidParams, "Invalid parameters", std::move(detail)};
  }

  ErrorCode code() const { return code_; }
  const std::string& detail() const { return detail_; }

 private:
  ErrorCode code_ = ErrorCode::ServerError;
  std::string detail_;
};

}  // namespace porthole::cdp
