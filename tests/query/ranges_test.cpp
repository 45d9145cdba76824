// Lanes, population and stats, against a plain replay.
#include <gmock/gmock.h>

#include "tests/query/story.hpp"

namespace statescope::test {
namespace {

class Ranges : public Story {
 protected:
  struct Piece {
    StateId state{};
    Micros start{};
    Micros end{};
    Position position = 0;
  };

  // A machine's stays that touch the range, cut at gaps, by the region of their row.
  std::map<std::string, std::vector<Piece>> pieces(std::uint64_t id, Times times) {
    std::map<std::string, std::vector<Piece>> rows{{"", {}}};
    std::map<StateId, Piece> open;
    ChartId chart{};
    const auto finish = [&](StateId state, Micros time) {
      Piece piece = open.extract(state).mapped();
      piece.end = std::min(time, times.end);
      const bool arms = path(chart, state).starts_with("Alive/Arms");
      if (piece.start <= times.end && time >= times.start) rows[arms ? "Alive/Arms" : ""].push_back(piece);
    };
    for (const Fact& fact : world.facts) {
      for (const store::Gap& gap : world.gaps) {
        if (gap.first != fact.position) continue;
        while (!open.empty()) finish(open.begin()->first, gap.start_time);
        const Cast cast = cast_before(gap.end);
        if (!cast.contains(id)) continue;
        chart = cast.at(id).chart;
        for (const Stay& stay : cast.at(id).stays)
          open[stay.state] = {stay.state, gap.end_time, {}, gap.first};
      }
      if (fact.lost || fact.machine != id) continue;
      chart = fact.step.chart;
      for (const Stay& stay : fact.left) finish(stay.state, fact.time);
      if (raw(fact.step.to) != 0) open[fact.step.to] = {fact.step.to, fact.time, {}, fact.position};
    }
    while (!open.empty()) finish(open.begin()->first, world.facts.back().time);
    return rows;
  }

  // Each span must stand for exactly the next stays, and only for several if all are too short to draw.
  static void check_row(const pb::Lane::Row& row, std::span<const Piece> rest, Times times, Micros pixel) {
    for (const pb::Lane::Span& span : row.spans()) {
      ASSERT_LT(span.hidden(), rest.size());
      const std::span<const Piece> merged = rest.first(span.hidden() + 1);
      rest = rest.subspan(merged.size());
      ASSERT_EQ(micros(span.start()), merged.front().start);
      ASSERT_EQ(micros(span.end()), merged.back().end);
      std::map<StateId, Micros> held;
      for (const Piece& piece : merged) {
        const Micros shown = piece.end - std::max(piece.start, times.start);
        ASSERT_TRUE(merged.size() == 1 || shown < pixel);
        held[piece.state] += shown;
      }
      for (const auto& [state, time] : held) ASSERT_LE(time, held.at(StateId{span.state()}));
      ASSERT_EQ(span.position(), std::ranges::find(merged, StateId{span.state()}, &Piece::state)->position);
    }
    ASSERT_EQ(rest.size(), 0);
  }

  void check_marks(const pb::Lane& lane, Times times, int pixels) {
    std::map<int, std::uint32_t> expected;
    for (const Fact& fact : world.facts) {
      if (fact.lost || fact.machine != lane.machine_id() || !times.holds(fact.time) || fact.step.joined)
        continue;
      const Kind kind = fact.extra.by.empty() ? fact.step.kind : Kind::command;
      if (kind != Kind::began && kind != Kind::transition && kind != Kind::ended && kind != Kind::value)
        ++expected[raw(kind)];
    }
    std::map<int, std::uint32_t> counts;
    std::map<int, int> marks;
    for (const pb::Lane::Mark& mark : lane.marks()) {
      counts[mark.kind()] += mark.count();
      ASSERT_LE(++marks[mark.kind()], pixels);
      ASSERT_EQ(world.facts[mark.position()].time, micros(mark.time()));
    }
    ASSERT_EQ(counts, expected);
  }

  // The lowest, highest and last of each value.
  void check_plots(const pb::Lane& lane, Times times, int pixels) {
    std::map<std::string, std::array<double, 3>> expected;
    const auto see = [&](const std::string& name, double value) {
      auto& seen = expected.try_emplace(name, std::array{value, value, value}).first->second;
      seen = {std::min(seen[0], value), std::max(seen[1], value), value};
    };
    const auto see_all = [&](Position position) {
      const Cast cast = cast_before(position);
      if (!cast.contains(lane.machine_id())) return;
      for (const auto& [name, value] : cast.at(lane.machine_id()).values) see(name, value);
    };
    const store::Gap* const gap_at_start = gap_at(times.start - Micros(1));
    if (gap_at_start == nullptr) see_all(position_after(times.start - Micros(1)));
    for (const Fact& fact : world.facts) {
      if (!fact.lost && fact.machine == lane.machine_id() && fact.step.kind == Kind::value &&
          times.holds(fact.time)) {
        see(world.catalog.value(fact.step.value).name, *fact.extra.value);
      }
      for (const store::Gap& gap : world.gaps) {
        if (gap.end == fact.position + 1 && times.holds(gap.end_time)) see_all(gap.end);
      }
    }
    std::map<std::string, std::array<double, 3>> plotted;
    for (const pb::Lane::Plot& plot : lane.plots()) {
      ASSERT_LE(plot.times_size(), pixels + 1);
      plotted[plot.name()] = {std::ranges::min(plot.lows()), std::ranges::max(plot.highs()),
                              *plot.lasts().rbegin()};
    }
    ASSERT_EQ(plotted, expected);
  }

  int some_pixels() { return one_in(3) ? 8'192 : 1 + static_cast<int>(below(one_in(2) ? 10 : 1'500)); }

  int gaps_in(Times times) {
    return static_cast<int>(
        std::ranges::count_if(world.gaps, [&](const store::Gap& gap) { return times.meets(gap); }));
  }
};

TEST_P(Ranges, LanesAccountForEveryStayWithinThePixels) {
  play([&](const store::View& view) {
    for (int round = 0; round < 15 && !HasFailure(); ++round) {
      const Times times = some_times();
      const int pixels = some_pixels();
      std::string request = "lanes { values: true pixels: " + std::to_string(pixels) + times.text();
      const int lanes = 1 + static_cast<int>(below(5));
      for (int lane = 0; lane < lanes; ++lane) request += " machines: " + std::to_string(some_machine());
      SCOPED_TRACE(request);
      const pb::LanesReply reply = ask(view, request + "}").lanes();
      ASSERT_EQ(reply.lanes_size(), lanes);
      ASSERT_EQ(reply.gaps_size(), gaps_in(times));
      const Micros pixel = pixels == 1 ? Micros::max() : (times.end - times.start) / (pixels - 1) + Micros(1);
      for (const pb::Lane& lane : reply.lanes()) {
        SCOPED_TRACE(lane.ShortDebugString());
        auto expected = pieces(lane.machine_id(), times);
        ASSERT_EQ(lane.rows_size(), std::ssize(expected));
        for (const pb::Lane::Row& row : lane.rows()) {
          ASSERT_LE(row.spans_size(), 2 * pixels + reply.gaps_size());
          check_row(row, expected[row.region()], times, pixel);
        }
        check_marks(lane, times, pixels);
        check_plots(lane, times, pixels);
      }
    }
  });
}

TEST_P(Ranges, PopulationIsExactAtEachTime) {
  play([&](const store::View& view) {
    for (int round = 0; round < 15; ++round) {
      const Times times = some_times();
      const int pixels = some_pixels();
      const ChartId chart{one_in(2) ? 1U : 2U};
      const std::string request = "population { chart: '" + world.catalog.chart(chart).name +
                                  "' pixels: " + std::to_string(pixels) + times.text() + "}";
      SCOPED_TRACE(request);
      const pb::PopulationReply reply = ask(view, request).population();
      ASSERT_LE(reply.times_size(), pixels);
      ASSERT_EQ(reply.gaps_size(), gaps_in(times));
      if (reply.gaps().empty()) {
        ASSERT_GE(reply.times_size(),
                  std::min<std::int64_t>(pixels, (times.end - times.start).count()) / 2 - 1);
        ASSERT_EQ(micros(*reply.times().rbegin()), times.end);
      }
      for (int point = 0; point < reply.times_size(); point += 1 + reply.times_size() / 150) {
        const Micros time = micros(reply.times(point));
        ASSERT_TRUE(times.holds(time) && gap_at(time) == nullptr);
        std::map<std::string, std::uint32_t> expected;
        for (const auto& [id, actor] : cast_before(position_after(time))) {
          for (const Stay& stay : actor.stays) {
            if (actor.chart == chart) ++expected[path(chart, stay.state)];
          }
        }
        std::map<std::string, std::uint32_t> counts;
        for (const auto& series : reply.series()) {
          if (series.machines(point) != 0) counts[series.path()] = series.machines(point);
        }
        ASSERT_EQ(counts, expected) << "at " << seconds(time);
      }
    }
  });
}

TEST_P(Ranges, StatsCoverTheStaysThatEndedInTheRange) {
  struct Length {
    double seconds = 0;
    const Fact* ender = nullptr;
  };
  play([&](const store::View& view) {
    for (int round = 0; round < 10; ++round) {
      const Times times = some_times();
      SCOPED_TRACE(times.text());
      std::map<std::string, std::vector<Length>> stays;
      std::map<std::string, std::uint64_t> expected_transitions;
      Micros gap_end(-1);
      for (const Fact& fact : world.facts) {
        if (fact.lost) gap_end = fact.time;
        if (fact.lost || !times.holds(fact.time) || fact.step.kind == Kind::rewind) continue;
        const Step& step = fact.step;
        const model::ChartDef& chart = world.catalog.chart(step.chart);
        for (const Stay& stay : fact.left) {
          if (stay.since <= gap_end) continue;
          stays[chart.name + path(step.chart, stay.state)].push_back(
              {store::to_seconds(fact.time - stay.since), &fact});
        }
        if (step.kind != Kind::transition) continue;
        ++expected_transitions[chart.name + path(step.chart, step.from) + ">" + path(step.chart, step.to) +
                               std::string(chart.event(step.event))];
      }

      const pb::StatsReply reply = ask(view, "stats {" + times.text() + "}").stats();
      std::map<std::string, std::uint64_t> transitions;
      for (const pb::ChartStats& chart : reply.charts()) {
        for (const auto& taken : chart.transitions()) {
          transitions[chart.chart() + taken.from() + ">" + taken.to() + taken.event()] = taken.count();
        }
        for (const auto& state : chart.states()) {
          std::vector<Length> lengths = stays[chart.chart() + state.state()];
          stays.erase(chart.chart() + state.state());
          ASSERT_EQ(state.count(), lengths.size());
          const Length longest = *std::ranges::max_element(lengths, {}, &Length::seconds);
          ASSERT_EQ(state.longest(), longest.seconds);
          ASSERT_EQ(state.longest_machine_id(), longest.ender->machine);
          ASSERT_EQ(state.longest_machine(), longest.ender->name);
          ASSERT_EQ(micros(state.longest_start() + state.longest()), longest.ender->time);
          double total = 0;
          for (const Length& length : lengths) total += length.seconds;
          ASSERT_NEAR(state.mean(), total / static_cast<double>(lengths.size()), 1e-9);
          std::ranges::sort(lengths, {}, &Length::seconds);
          for (const auto& [percent, given] : {std::pair{50, state.p50()}, {99, state.p99()}}) {
            const double exact = lengths[(lengths.size() * percent + 99) / 100 - 1].seconds;
            ASSERT_NEAR(given, exact, exact / 100);
          }
        }
      }
      ASSERT_TRUE(stays.empty());
      ASSERT_THAT(transitions, testing::ContainerEq(expected_transitions));
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Seeds, Ranges, testing::Range(1, 9));

}  // namespace
}  // namespace statescope::test
