// The table of methods, read from the Request and Reply messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "proto/pb.hpp"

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

// Protobuf's JSON mapping as the server writes it: with false, zero and empty fields.
[[nodiscard]] std::string to_json(const google::protobuf::Message& message);
// Blank text is an empty message. Throws Error for wrong JSON or an unknown field.
void from_json(std::string_view json, google::protobuf::Message& into);

}  // namespace statescope::api
