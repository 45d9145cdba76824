// Turns a client's requests into the bytes of their replies, within its share of the server's memory.
#pragma once

#include "server/api/commons.hpp"

namespace statescope::api {

struct Answer {
  std::string bytes;
  int status = 200;
  std::uint64_t version = 0;
  // To be kept until the bytes are written. Null if the client has no room left for them.
  Ticket room;
};

// For one connection. Safe from any thread.
class Answerer {
 public:
  // The last is the method's own reply, or else a Reply with its error, and ends a line.
  enum class Spelling { binary, json, json_result };

  Answerer(Commons& commons, Caller caller) : commons_(commons), caller_(std::move(caller)) {}

  [[nodiscard]] const Caller& caller() const noexcept { return caller_; }

  // May wait for long. After a stop, the answer means nothing.
  [[nodiscard]] Answer answer(const pb::Request& request, Spelling spelling, const std::stop_token& stop);
  [[nodiscard]] Answer refuse(std::uint32_t id, const Error& why, Spelling spelling);

 private:
  static constexpr std::uint64_t own_bytes = std::uint64_t{4} << 20U;

  [[nodiscard]] Answer spell(const pb::Reply& reply, Spelling spelling);

  Commons& commons_;
  Caller caller_;
  // Used first, so that a connection that reads its replies is untouched by those that do not.
  Quota own_room_{{own_bytes, own_bytes}};
};

}  // namespace statescope::api
