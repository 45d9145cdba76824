// The failure that a client is told about.
#pragma once

#include <stdexcept>
#include <string>

#include "proto/pb.hpp"

namespace statescope {

// Its message says what was wrong, and what to do.
class Error : public std::runtime_error {
 public:
  Error(pb::Error::Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] static Error invalid(const std::string& why) { return {pb::Error::CODE_INVALID, why}; }
  [[nodiscard]] static Error not_found(const std::string& why) { return {pb::Error::CODE_NOT_FOUND, why}; }
  [[nodiscard]] static Error conflict(const std::string& why) { return {pb::Error::CODE_CONFLICT, why}; }
  [[nodiscard]] static Error bad_file(const std::string& why) { return {pb::Error::CODE_BAD_FILE, why}; }

  [[nodiscard]] pb::Error::Code code() const noexcept { return code_; }

 private:
  pb::Error::Code code_;
};

// Thrown by work whose client has left. Nobody is told.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace statescope
