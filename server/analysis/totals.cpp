// Time in each leaf, added up over recordings.
#include <cmath>
#include <map>

#include "server/analysis/analyses.hpp"
#include "server/query/queries.hpp"

namespace statescope::analysis {
namespace {

void add(const pb::ChartStats::TimeInState& stays, const std::string& recording, pb::StateTotal& sum) {
  if (sum.count() == 0 || stays.longest() > sum.longest()) {
    sum.set_longest(stays.longest());
    sum.set_longest_machine(stays.longest_machine());
    sum.set_longest_recording(recording);
  }
  const auto before = static_cast<double>(sum.count());
  const auto added = static_cast<double>(stays.count());
  // In a normal distribution the two percentiles are 2.3 deviations apart. For longer tails this errs high.
  const double spread = (stays.p99() - stays.p50()) / 2.3;
  const double shift = stays.mean() - sum.mean();
  const double squares = before * sum.spread() * sum.spread() + added * spread * spread +
                         shift * shift * before * added / (before + added);
  sum.set_count(sum.count() + stays.count());
  sum.set_total(sum.total() + added * stays.mean());
  sum.set_mean(sum.total() / (before + added));
  sum.set_spread(std::sqrt(squares / (before + added)));
}

}  // namespace

pb::TotalsReply totals(const Recordings& recordings, const std::string& chart) {
  pb::TotalsReply reply;
  std::map<std::pair<std::string, std::string>, pb::StateTotal*> sums;
  recordings.each([&](const std::string& id, const Reader& reader) {
    reply.add_recordings(id);
    pb::StatsReply stats;
    query::stats(reader, {}, stats);
    for (const pb::ChartStats& each : stats.charts()) {
      if (!chart_wanted(chart, each.chart())) continue;
      for (const pb::ChartStats::TimeInState& stays : each.states()) {
        pb::StateTotal*& sum = sums[{each.chart(), stays.state()}];
        if (sum == nullptr) {
          sum = reply.add_states();
          sum->set_chart(each.chart());
          sum->set_state(stays.state());
        }
        add(stays, id, *sum);
      }
    }
  });
  return reply;
}

}  // namespace statescope::analysis
