// The front door to analysis, shared by HTTP, the viewer socket and the CLI on files.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "server/store/view.hpp"

namespace statescope::analysis {

// The recordings to choose from: a server's, or some files.
struct Shelf {
  // Newest first.
  std::function<std::vector<pb::RecordingInfo>()> list;
  // Takes an id or the start of one; empty means the newest. Throws Error if there is none.
  std::function<store::View(const std::string& id)> open;
  // The whole id of the same.
  std::function<std::string(const std::string& id)> identify;
};

// Whether the method is findings, coverage, totals, diff or check.
[[nodiscard]] bool is_analysis(const pb::Request& request);
// Whether it names one recording, or none, and so can follow it.
[[nodiscard]] bool is_about_one(const pb::Request& request);

// Whether a recording has the game, build and tags that a selection asks for.
[[nodiscard]] bool passes(const pb::Selection& selection, const pb::RecordingInfo& info);

// The reply's `id` and `version` are left to the caller. Several threads may call it at once. Throws Error
// for a wrong request, and Cancelled soon after a stop is asked for.
[[nodiscard]] pb::Reply answer(const Shelf& shelf, const pb::Request& request, const std::stop_token& stop);

}  // namespace statescope::analysis
