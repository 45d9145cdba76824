// What a server prints when it starts. It is not part of the log, since it may hold new tokens.
#pragma once

#include <span>
#include <string>

#include "proto/pb.hpp"

namespace statescope::api {

struct Start {
  std::string url;
  // For other machines.
  std::string shared_url;
  bool in_fleet = false;
  // It needs no tokens.
  bool open = false;
  // Other machines reach it without TLS.
  bool unencrypted = false;
  std::span<const pb::Token> new_tokens;
};

[[nodiscard]] std::string greeting(const Start& start);

}  // namespace statescope::api
