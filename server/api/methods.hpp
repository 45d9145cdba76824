// The table of methods, read from the Request and Reply messages, and that of the other routes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "proto/pb.hpp"
#include "server/json.hpp"

namespace statescope::api {

struct Method {
  // Such as "machines": the last part of its HTTP path.
  std::string name;
  // Its fields in Request and Reply. Their message_type() describes its own request and reply.
  const google::protobuf::FieldDescriptor* request = nullptr;
  const google::protobuf::FieldDescriptor* reply = nullptr;
  pb::Role role = pb::ROLE_ADMIN;
};

inline constexpr const char* json_type = "application/json";
inline constexpr std::string_view api_prefix = "/api/v1/";
inline constexpr std::string_view game_path = "/api/v1/game";

// A path of the API that is no method.
struct Route {
  enum class Kind { game, viewer, exports, upload, download, login, logout, openapi, health, metrics };

  Kind kind{};
  std::string_view verb;
  // What follows the prefix, or a whole path that starts with "/". A last part in braces stands for any text.
  std::string_view name;
  // Unspecified if anyone may.
  pb::Role role = pb::ROLE_UNSPECIFIED;

  [[nodiscard]] std::string path() const {
    return std::string(name.starts_with('/') ? "" : api_prefix).append(name);
  }
};

// The server answers these, its methods and the dashboard's files, and nothing else.
[[nodiscard]] std::span<const Route> routes();
// Null if there is none.
[[nodiscard]] const Route* find_route(std::string_view path);

[[nodiscard]] std::span<const Method> methods();
// Null if there is none.
[[nodiscard]] const Method* find_method(std::string_view name);
[[nodiscard]] const Method* method_of(const pb::Request& request);

// The `recording` field of the request's method; empty if it has none.
[[nodiscard]] std::string recording_of(const pb::Request& request);

[[nodiscard]] int http_status(pb::Error::Code code);

}  // namespace statescope::api
