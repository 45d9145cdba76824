// The table of methods, read from the Request and Reply messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "proto/pb.hpp"
#include "server/ingest/json.hpp"

namespace statescope::api {

struct Method {
  // Such as "machines": the last part of its HTTP path.
  std::string name;
  // Its fields in Request and Reply. Their message_type() describes its own request and reply.
  const google::protobuf::FieldDescriptor* request = nullptr;
  const google::protobuf::FieldDescriptor* reply = nullptr;
};

[[nodiscard]] std::span<const Method> methods();
// Null if there is none.
[[nodiscard]] const Method* find_method(std::string_view name);
[[nodiscard]] const Method* method_of(const pb::Request& request);

// The `recording` field of the request's method; empty if it has none.
[[nodiscard]] std::string recording_of(const pb::Request& request);

[[nodiscard]] int http_status(pb::Error::Code code);

using ingest::from_json;
using ingest::to_json;

}  // namespace statescope::api
