// What each role is called, and which roles include which.
#pragma once

#include <array>
#include <string>

#include "model/names.hpp"
#include "proto/pb.hpp"

namespace statescope::access {

inline constexpr std::array roles{pb::ROLE_REPORT, pb::ROLE_VIEW, pb::ROLE_CONTROL, pb::ROLE_ADMIN};

// Such as "view".
[[nodiscard]] inline std::string role_name(pb::Role role) {
  return pb::Role_IsValid(role) ? model::lower_case(pb::Role_Name(role).substr(sizeof("ROLE"))) : "unknown";
}

// Report and view each stand alone: a game cannot read, and a viewer cannot write.
[[nodiscard]] constexpr bool includes(pb::Role held, pb::Role needed) {
  return held == needed || held == pb::ROLE_ADMIN || (held == pb::ROLE_CONTROL && needed != pb::ROLE_ADMIN);
}

}  // namespace statescope::access
