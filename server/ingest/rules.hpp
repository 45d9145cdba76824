// The rules that every Archive keeps: what an id means, and who may resume or remove a recording.
#pragma once

#include <algorithm>

#include "model/limits.hpp"
#include "model/names.hpp"
#include "server/error.hpp"
#include "server/ingest/builder.hpp"

namespace statescope::ingest {

[[nodiscard]] inline bool newer(const pb::RecordingInfo& a, const pb::RecordingInfo& b) {
  return a.started() != b.started() ? a.started() > b.started() : a.id() < b.id();
}

// The value of a map by id that `typed` means. `info_of` gives a value's RecordingInfo.
template <class Map, class InfoOf>
[[nodiscard]] auto& pick(Map& by_id, std::string_view typed, InfoOf info_of) {
  if (by_id.empty()) throw Error::not_found("there is no recording yet; run a game that uses Statescope");
  if (typed.empty()) {
    return std::ranges::min_element(by_id, newer,
                                    [&](const auto& row) -> auto& { return info_of(row.second); })
        ->second;
  }
  const std::string id = model::lower_case(typed);
  const auto found = by_id.lower_bound(id);
  if (found == by_id.end() || !found->first.starts_with(id)) {
    throw Error::not_found("no recording \"" + model::repaired(typed, 80) +
                           "\"; list them with: statescope ls");
  }
  const auto next = std::next(found);
  if (found->first != id && next != by_id.end() && next->first.starts_with(id)) {
    throw Error::conflict("\"" + id + "\" could mean " + found->first + " or " + next->first +
                          "; give more of the id");
  }
  return found->second;
}

// Two files may hold one recording, such as a download taken early and one taken late.
template <class IsTaken>
[[nodiscard]] std::string free_id(const std::string& wanted, IsTaken is_taken) {
  const std::string base = is_recording_id(wanted) ? wanted : "recording";
  std::string id = base;
  for (int copy = 2; is_taken(id); ++copy) id = base.substr(0, 56) + "-" + std::to_string(copy);
  return id;
}

[[nodiscard]] inline model::Malformed anothers_recording() {
  return model::Malformed("that recording id is another game's; give each run a new, random one");
}

inline void expect_named(std::string_view id_to_remove) {
  if (id_to_remove.empty())
    throw Error::invalid("name the recording to remove; list them with: statescope ls");
}

inline void expect_removable(const pb::RecordingInfo& info, bool live) {
  if (live) throw Error::conflict("recording " + info.id() + " is live; stop its game first");
  if (!info.pinned()) return;
  throw Error::conflict("recording " + info.id() + " is pinned; let it go first with: statescope unpin " +
                        info.id());
}

}  // namespace statescope::ingest
