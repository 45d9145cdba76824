// What a recording's catalog holds. See proto/statescope/v1/catalog.proto for the meaning of each field.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "statescope/types.hpp"

namespace statescope {

// Recorded times are whole microseconds.
using Micros = std::chrono::microseconds;

struct StateDef {
  StateId parent{};
  std::string name;
  StateKind kind = StateKind::plain;
  bool initial = false;
  Micros added{};
  // A longer stay is a finding. Zero for none.
  Micros limit{};
  // No stay is too long.
  bool resting = false;
};

struct EdgeDef {
  StateId from{};
  std::vector<StateId> to;
  EventId event{};
  std::optional<Micros> after;
  std::string guard;
};

struct ValueDef {
  ChartId chart{};
  std::string name;
  ValueType type = ValueType::number;
  bool tunable = false;
  std::optional<double> min;
  std::optional<double> max;
  std::vector<std::string> choices;
  EdgeId edge{};
};

struct GuardResult {
  EdgeId edge{};
  bool passed = false;

  friend bool operator==(const GuardResult&, const GuardResult&) = default;
};

// All that many records have in common.
struct Step {
  ChartId chart{};
  Kind kind = Kind::transition;
  StateId from{};
  StateId to{};
  EventId event{};
  EdgeId edge{};
  Cause cause = Cause::none;
  Reason reason = Reason::none;
  bool joined = false;
  // The innermost state that stayed active. If absent, the nearest above both `from` and `to`.
  std::optional<StateId> kept;
  std::vector<GuardResult> guards;
  std::string file;
  std::uint32_t line = 0;
  ValueId value{};

  friend bool operator==(const Step&, const Step&) = default;
};

}  // namespace statescope
