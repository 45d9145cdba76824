// stats: time in state, transition counts and population.
#include <ranges>

#include "clients/cli/commands.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

using exports::JsonObject;
using Stay = pb::ChartStats::TimeInState;
using Count = pb::ChartStats::Transitions;

void add_stays(Table& table, const pb::ChartStats& chart) {
  const auto json = [&](const Stay& stay) {
    return JsonObject()
        .text("kind", "state")
        .text("chart", chart.chart())
        .text("state", stay.state())
        .integer("count", stay.count())
        .seconds("mean", stay.mean())
        .seconds("p50", stay.p50())
        .seconds("p99", stay.p99())
        .seconds("longest", stay.longest())
        .text("longest_machine", stay.longest_machine())
        .integer("longest_machine_id", stay.longest_machine_id())
        .seconds("longest_start", stay.longest_start())
        .str();
  };
  const auto cells = [&](const Stay& stay) -> std::vector<Cell> {
    return {
        {chart.chart()},
        {stay.state()},
        {std::to_string(stay.count())},
        {short_seconds(stay.mean())},
        {short_seconds(stay.p50())},
        {short_seconds(stay.p99())},
        {short_seconds(stay.longest())},
        {stay.count() == 0 ? "" : stay.longest_machine() + " from " + short_seconds(stay.longest_start())}};
  };
  for (const Stay& stay : chart.states()) table.add(stay, json, cells);
}

void add_counts(Table& table, const pb::ChartStats& chart) {
  const auto json = [&](const Count& count) {
    return JsonObject()
        .text("kind", "transition")
        .text("chart", chart.chart())
        .text("from", count.from())
        .text("to", count.to())
        .text("event", count.event())
        .integer("count", count.count())
        .str();
  };
  const auto cells = [&](const Count& count) -> std::vector<Cell> {
    return {{chart.chart()}, {count.from()}, {count.to()}, {count.event()}, {std::to_string(count.count())}};
  };
  for (const Count& count : chart.transitions()) table.add(count, json, cells);
}

Exit population(const Options& options) {
  if (options.match.chart().empty())
    throw Failure("--population needs a chart: statescope stats CHART --population 20");
  pb::Request request;
  pb::PopulationRequest& asked = *request.mutable_population();
  asked.set_chart(options.match.chart());
  *asked.mutable_range() = options.range;
  asked.set_pixels(options.population_points);
  const pb::PopulationReply reply = Source(options.recording).call(request).population();

  std::vector<Column> columns{{"TIME", true}};
  for (const auto& series : reply.series()) columns.push_back({series.path(), true});
  const auto json = [&](int point) {
    JsonObject counts;
    for (const auto& series : reply.series()) counts.integer(series.path(), series.machines(point));
    return JsonObject().seconds("time", reply.times(point)).json("machines", counts.str()).str();
  };
  const auto cells = [&](int point) {
    std::vector<Cell> row{{short_seconds(reply.times(point))}};
    for (const auto& series : reply.series()) row.push_back({std::to_string(series.machines(point))});
    return row;
  };
  Table(options.json, columns).print(std::views::iota(0, reply.times_size()), json, cells);
  return Exit::yes;
}

}  // namespace

Exit stats(const Options& options) {
  if (options.population_points != 0) return population(options);
  pb::Request request;
  request.mutable_stats()->set_chart(options.match.chart());
  *request.mutable_stats()->mutable_range() = options.range;
  const pb::StatsReply reply = Source(options.recording).call(request).stats();

  Table stays(options.json, {{"CHART"},
                             {"STATE"},
                             {"STAYS", true},
                             {"MEAN", true},
                             {"P50", true},
                             {"P99", true},
                             {"LONGEST", true},
                             {"WHOSE"}});
  Table counts(options.json, {{"CHART"}, {"FROM"}, {"TO"}, {"EVENT"}, {"COUNT", true}});
  for (const pb::ChartStats& chart : reply.charts()) {
    add_stays(stays, chart);
    add_counts(counts, chart);
  }
  stays.flush();
  if (!options.json && !stays.blank() && !counts.blank()) print("\n");
  counts.flush();
  if (stays.blank() && counts.blank()) tell("no machine left a state in this range");
  return Exit::yes;
}

}  // namespace statescope::cli
