// Turns the names that users type into machines, charts and states. An unknown one throws an Error that
// names the nearest.
#pragma once

#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "model/catalog.hpp"
#include "model/matcher.hpp"
#include "model/records.hpp"
#include "proto/pb.hpp"

namespace statescope::store {
class View;
}

namespace statescope::query {

struct Target {
  MachineId id{};
  std::string name;
  ChartId chart{};
  model::Slot slot = 0;
  bool live = false;
};

// The machines that a MACHINE argument means, by rising id, and never none. A name is the live machine (the
// latest, if several are), else the latest that ended. A glob is every live machine that fits, else the
// latest ended one that does.
[[nodiscard]] std::vector<Target> resolve_machines(const store::View& view, std::string_view pattern);

// The same as it was just before `position`, where `live` tells of that moment.
[[nodiscard]] std::vector<Target> resolve_machines(const store::View& view, std::string_view pattern,
                                                   model::Position position, const std::stop_token& stop);

// Every chart of that name, or the one with that "#id"; for no name, all.
[[nodiscard]] std::vector<ChartId> resolve_charts(const model::Catalog& catalog, std::string_view name);

// The state that a path, or the unique end of one, means.
[[nodiscard]] StateId resolve_state(const model::ChartDef& chart, std::string_view name);

// The same in each of several charts, of which at least one must have it. Indexed by chart id.
[[nodiscard]] std::vector<StateId> resolve_states(const model::Catalog& catalog,
                                                  std::span<const ChartId> charts, std::string_view name);

// Checks that the recording knows the match's chart, states and event. Its machine is not checked.
[[nodiscard]] model::Match resolve_match(const model::Catalog& catalog, const pb::Match& match);

}  // namespace statescope::query
