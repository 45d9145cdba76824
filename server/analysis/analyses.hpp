// The analyses behind `answer`. Each reads the recordings that it is given one at a time.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/query/reader.hpp"

namespace statescope::analysis {

using query::Reader;

// The recordings that a Selection picked, newest first. There is at least one.
struct Recordings {
  std::vector<std::string> ids;
  std::function<store::View(const std::string& id)> open;
  std::stop_token stop;

  template <class Visit>
  void each(Visit&& visit) const {
    for (const std::string& id : ids) {
      const store::View view = open(id);
      visit(id, Reader(view, stop));
    }
  }
};

// Of one recording, by time. It goes on from where the last call for that recording stopped.
[[nodiscard]] std::vector<pb::Finding> findings_in(const Reader& reader);

// In these, an empty `chart` means every chart.
[[nodiscard]] pb::FindingsReply findings(const Recordings& recordings, const std::string& chart);
[[nodiscard]] pb::CoverageReply coverage(const Recordings& recordings, const std::string& chart);
[[nodiscard]] pb::TotalsReply totals(const Recordings& recordings, const std::string& chart);
[[nodiscard]] pb::DiffReply diff(const Recordings& a, const Recordings& b, const std::string& chart);
// The part of a diff that is about matching machines.
[[nodiscard]] pb::DiffReply partings(const Reader& a, const Reader& b, const std::string& chart);

[[nodiscard]] pb::CheckReply check(const Recordings& recordings, const std::string& rules);

[[nodiscard]] bool chart_wanted(const std::string& wanted, const std::string& chart);

}  // namespace statescope::analysis
