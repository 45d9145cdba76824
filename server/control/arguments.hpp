// Reads the arguments that commands and `wait` share. Each throws Error for a wrong one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/changes.hpp"

namespace statescope::control {

// In seconds.
inline constexpr double default_timeout = 5;

[[nodiscard]] Clock::time_point deadline_in(double seconds);

// A number, boolean or text is itself, a list of two to four numbers is a vector, and null is no value.
[[nodiscard]] pb::Value value_from_json(std::string_view json);

// `field` is what the message calls it.
void expect_short(std::string_view text, const std::string& field);

// For a request that could mean any of these games.
[[nodiscard]] Error ambiguous(const std::vector<pb::RecordingInfo>& games,
                              const std::string& chosen_by = R"(-r ID, or "recording")");

// For a game that has not opted in.
inline constexpr const char* how_to_allow_control =
    "this game does not allow control; create its scope with: statescope::Scope scope({.allow_control = "
    "true}); or in Godot turn on allow_control under Project Settings > Statescope";

}  // namespace statescope::control
