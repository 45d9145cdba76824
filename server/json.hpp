// The JSON spelling of messages.
#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <string_view>

namespace statescope {

// Protobuf's JSON mapping as the server writes it: with false, zero and empty fields.
[[nodiscard]] std::string to_json(const google::protobuf::Message& message);
// Blank text is an empty message. Throws Error for wrong JSON or an unknown field.
void from_json(std::string_view json, google::protobuf::Message& into);

}  // namespace statescope
