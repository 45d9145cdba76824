// Machines and charts at any moment, against a plain replay.
#include <gmock/gmock.h>

#include <set>

#include "tests/query/story.hpp"

namespace statescope::test {
namespace {

class Moments : public Story {
 protected:
  struct At {
    std::string text;
    Position position = 0;
    Micros time{};
    bool in_gap = false;
  };

  At some_moment() {
    const Fact& fact = world.facts[below(world.facts.size())];
    if (one_in(2)) {
      const Micros time = some_time();
      return {"time: " + seconds(time), position_after(time), time, gap_at(time) != nullptr};
    }
    const bool by_frame = one_in(2);
    Position next = fact.position + 1;
    while (next < world.facts.size() &&
           (by_frame ? world.facts[next].frame == fact.frame : world.facts[next].step.joined)) {
      ++next;
    }
    const std::string text =
        by_frame ? "frame: " + std::to_string(fact.frame) : "position: " + std::to_string(fact.position);
    for (const store::Gap& gap : world.gaps) {
      const bool inside = by_frame ? gap.first <= next && next < gap.end
                                   : gap.first <= fact.position && fact.position < gap.end;
      if (inside) return {text, gap.first, gap.start_time, true};
    }
    return {text, next, world.facts[next - 1].time};
  }

  std::string line(std::uint64_t id, const Actor& actor, bool in_gap) {
    std::set<std::string> parts;
    if (!in_gap) {
      for (const Stay& stay : actor.stays)
        parts.insert(path(actor.chart, stay.state) + "@" + seconds(stay.since));
      for (const auto& [name, value] : actor.values) parts.insert(name + "=" + std::to_string(value));
    }
    return std::to_string(id) + actor.name + testing::PrintToString(parts) + (actor.paused ? " paused" : "");
  }

  static std::string line(const pb::MachineInfo& machine) {
    std::set<std::string> parts;
    for (const auto& leaf : machine.states()) parts.insert(leaf.path() + "@" + seconds(micros(leaf.since())));
    for (const auto& value : machine.values())
      parts.insert(value.name() + "=" + std::to_string(value.value().number()));
    return std::to_string(machine.id()) + machine.name() + testing::PrintToString(parts) +
           (machine.paused() ? " paused" : "");
  }

  bool is_in(const Actor& actor, const std::string& outer) {
    return std::ranges::any_of(actor.stays, [&](const Stay& stay) {
      return (path(actor.chart, stay.state) + "/").starts_with(outer + "/");
    });
  }
};

TEST_P(Moments, MachinesAreFilteredSortedAndPaged) {
  play([&](const store::View& view) {
    for (int round = 0; round < 40; ++round) {
      const At at = some_moment();
      const bool by_state = one_in(4);
      const bool by_name = one_in(4);
      const bool descending = one_in(2);
      const std::size_t offset = below(3);
      const std::size_t limit = 1 + below(9);
      const std::string request =
          "machines { values: true at { " + at.text + " } offset: " + std::to_string(offset) +
          " limit: " + std::to_string(limit) + (by_state ? " state: 'arms'" : "") +
          (by_name ? " machines: ['unit/?', '#2']" : "") + (descending ? " descending: true }" : "}");
      SCOPED_TRACE(request);

      std::map<std::tuple<ChartId, int, int>, std::string> sorted;
      for (const auto& [id, actor] : cast_before(at.position)) {
        const int number = std::stoi(actor.name.substr(5));
        if (by_state && (at.in_gap || !is_in(actor, "Alive/Arms"))) continue;
        if (by_name && number > 9 && id != 2) continue;
        const int sign = descending ? -1 : 1;
        sorted[{actor.chart, sign * number, sign * static_cast<int>(id)}] = line(id, actor, at.in_gap);
      }
      std::vector<std::string> expected;
      std::size_t place = 0;
      for (const auto& [key, text] : sorted) {
        if (place++ >= offset && expected.size() < limit) expected.push_back(text);
      }

      const pb::MachinesReply reply = ask(view, request).machines();
      std::vector<std::string> lines;
      for (const pb::MachineInfo& machine : reply.machines()) lines.push_back(line(machine));
      ASSERT_EQ(reply.position(), at.position);
      ASSERT_EQ(reply.has_gap(), at.in_gap);
      ASSERT_EQ(micros(reply.time()), at.time);
      ASSERT_EQ(lines, expected);
      ASSERT_EQ(reply.total(), sorted.size());
    }
  });
}

TEST_P(Moments, ChartsCountMachinesAndTraffic) {
  using Counts = std::map<std::string, std::uint64_t>;
  play([&](const store::View& view) {
    for (int round = 0; round < 20; ++round) {
      const At at = some_moment();
      SCOPED_TRACE(at.text);
      const Cast cast = at.in_gap ? Cast() : cast_before(at.position);
      const pb::ChartsReply reply = ask(view, "charts { at { " + at.text + " } }").charts();
      ASSERT_EQ(reply.charts_size(), 2);
      for (const pb::ChartInfo& info : reply.charts()) {
        const ChartId chart{info.id()};
        const model::ChartDef& def = world.catalog.chart(chart);
        Counts expected;
        for (std::size_t state = 0; state < def.states.size(); ++state) {
          if (def.states[state].added > at.time) continue;
          expected[def.paths[state]] = std::ranges::count_if(cast, [&](const auto& entry) {
            return entry.second.chart == chart && is_in(entry.second, def.paths[state]);
          });
        }
        if (!def.edges.empty()) expected["declared"] = 0;
        for (const Fact& fact : std::span(world.facts).first(at.position)) {
          const Step& step = fact.step;
          if (fact.lost || step.chart != chart || step.kind != Kind::transition) continue;
          if (raw(step.from) == 0 || raw(step.to) == 0) continue;
          ++expected[raw(step.edge) != 0 ? "declared"
                                         : path(chart, step.from) + ">" + path(chart, step.to) +
                                               std::string(def.event(step.event))];
        }

        Counts counts;
        for (const auto& state : info.states()) counts[state.path()] = state.machines();
        for (const auto& edge : info.edges()) {
          counts[edge.id() != 0 ? "declared"
                                : path(chart, StateId{edge.from()}) + ">" + path(chart, StateId{edge.to(0)}) +
                                      edge.event()] = edge.taken();
        }
        ASSERT_THAT(counts, testing::ContainerEq(expected));
      }
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Seeds, Moments, testing::Range(1, 9));

}  // namespace
}  // namespace statescope::test
