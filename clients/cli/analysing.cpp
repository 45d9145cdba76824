// coverage, totals and diff.
#include <array>
#include <cmath>

#include "clients/cli/commands.hpp"
#include "clients/cli/shelf.hpp"
#include "clients/cli/table.hpp"
#include "clients/cli/terminal.hpp"
#include "model/names.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

using exports::JsonObject;
using Cells = std::vector<Cell>;

// Rounded down, so that only everything is 100%.
std::string percent_text(double percent) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), "%.1f%%", std::floor(percent * 10 + 1e-9) / 10);
  return text.data();
}

struct Hole {
  const char* kind;
  std::string name;
};

std::vector<Hole> holes_in(const pb::ChartCoverage& chart) {
  std::vector<Hole> holes;
  for (const auto& state : chart.states()) {
    if (state.entered() == 0) holes.push_back({"state", state.path()});
  }
  for (const auto& edge : chart.edges()) {
    if (edge.id() == 0) continue;
    if (edge.taken() == 0) holes.push_back({"transition", edge.label()});
    if (edge.guard().empty()) continue;
    if (edge.passed() == 0) holes.push_back({"guard passing", edge.label()});
    if (edge.refused() == 0 && (!edge.event().empty() || edge.has_after()))
      holes.push_back({"guard refusing", edge.label()});
  }
  return holes;
}

std::string coverage_json(const pb::ChartCoverage& chart) {
  JsonObject json;
  json.text("chart", chart.chart()).json("percent", exports::json_value(chart.percent()));
  for (const auto& [name, part] : {std::pair<std::string, pb::Covered>{"states", chart.of_states()},
                                   {"transitions", chart.of_edges()},
                                   {"guard_outcomes", chart.of_guards()}}) {
    json.integer(name, part.total()).integer(name + "_covered", part.covered());
  }
  const auto spell = [](const Hole& hole) {
    return JsonObject().text("kind", hole.kind).text("name", hole.name).str();
  };
  return json.list("missed", holes_in(chart), spell).str();
}

Cells coverage_cells(const pb::ChartCoverage& chart) {
  const auto part = [](const pb::Covered& sum) -> Cell {
    return {std::to_string(sum.covered()) + '/' + std::to_string(sum.total()),
            sum.covered() == sum.total() ? Colour::plain : Colour::notice};
  };
  return {{chart.chart()},
          part(chart.of_states()),
          part(chart.of_edges()),
          part(chart.of_guards()),
          {percent_text(chart.percent())}};
}

std::string difference_json(const pb::Difference& difference) {
  JsonObject json;
  json.text("kind", difference.kind())
      .text("chart", difference.chart())
      .text("subject", difference.subject())
      .text("a", difference.a())
      .text("b", difference.b())
      .text("message", difference.message());
  if (difference.kind() == "parting") {
    json.text("machine", difference.subject())
        .integer("agreed", difference.agreed())
        .seconds("time_a", difference.time_a())
        .seconds("time_b", difference.time_b());
  }
  return json.str();
}

}  // namespace

Exit coverage(const Options& options) {
  const pb::CoverageReply reply = Shelf(options).ask(&pb::Request::mutable_coverage).coverage();
  Table(options.json,
        {{"CHART"}, {"STATES", true}, {"TRANSITIONS", true}, {"GUARD OUTCOMES", true}, {"COVERED", true}})
      .print(reply.charts(), coverage_json, coverage_cells);
  if (!options.json) {
    Table holes(false, {{"CHART"}, {"MISSED"}, {"NAME"}});
    for (const pb::ChartCoverage& chart : reply.charts()) {
      for (const Hole& hole : holes_in(chart)) {
        holes.add(
            hole, [](const Hole&) { return ""; },
            [&](const Hole&) -> Cells { return {{chart.chart()}, {hole.kind}, {hole.name}}; });
      }
    }
    if (!holes.blank()) print("\n");
    holes.flush();
    print('\n' + percent_text(reply.percent()) + " covered, in " + std::to_string(reply.recordings_size()) +
          (reply.recordings_size() == 1 ? " recording\n" : " recordings\n"));
  }
  if (reply.dropped() != 0)
    tell(std::to_string(reply.dropped()) + " records were dropped, and may have covered more");
  if (reply.percent() >= options.fail_under.value_or(0)) return Exit::yes;
  tell("coverage is " + percent_text(reply.percent()) + ", under " +
       exports::json_value(*options.fail_under) + '%');
  return Exit::no;
}

Exit totals(const Options& options) {
  const auto json = [](const pb::StateTotal& sum) {
    return JsonObject()
        .text("chart", sum.chart())
        .text("state", sum.state())
        .integer("count", sum.count())
        .seconds("total", sum.total())
        .seconds("mean", sum.mean())
        .seconds("longest", sum.longest())
        .text("longest_machine", sum.longest_machine())
        .text("longest_recording", sum.longest_recording())
        .str();
  };
  const auto cells = [](const pb::StateTotal& sum) -> Cells {
    return {{sum.chart()},
            {sum.state()},
            {std::to_string(sum.count())},
            {short_seconds(sum.total())},
            {short_seconds(sum.mean())},
            {short_seconds(sum.longest())},
            {sum.longest_machine() + " in " + sum.longest_recording()}};
  };
  Table table(
      options.json,
      {{"CHART"}, {"STATE"}, {"STAYS", true}, {"TOTAL", true}, {"MEAN", true}, {"LONGEST", true}, {"WHOSE"}});
  table.print(Shelf(options).ask(&pb::Request::mutable_totals).totals().states(), json, cells);
  if (table.blank()) tell("no machine left a state");
  return Exit::yes;
}

Exit diff(const Options& options) {
  Shelf shelf(options);
  const auto side = [&](const std::string& name) {
    constexpr std::string_view prefix = "build=";
    if (!name.starts_with(prefix)) return shelf.selection({name});
    if (name == prefix) throw Failure("build= needs a name, as in: statescope diff build=1.4 build=1.5");
    pb::Selection selection = shelf.selection();
    selection.set_build(model::repaired(name.substr(prefix.size())));
    return selection;
  };
  pb::Request request;
  *request.mutable_diff()->mutable_a() = side(options.subject);
  *request.mutable_diff()->mutable_b() = side(options.setting);
  request.mutable_diff()->set_chart(options.match.chart());
  const pb::DiffReply reply = shelf.call(request).diff();

  Table table(options.json, {{"KIND"}, {"CHART"}, {"DIFFERENCE"}});
  table.print(reply.differences(), difference_json, [](const pb::Difference& each) -> Cells {
    return {{each.kind()}, {each.chart()}, {each.message()}};
  });
  for (const std::string& note : reply.notes()) tell(note);
  if (options.json) return Exit::yes;
  tell((table.blank() ? "no differences; " : "") + std::to_string(reply.parted()) + " of " +
       std::to_string(reply.matched()) + " matching machines parted");
  return Exit::yes;
}

}  // namespace statescope::cli
