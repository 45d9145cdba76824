// Time in each leaf, and counts of transitions.
#include <bit>
#include <map>
#include <tuple>

#include "server/query/histogram.hpp"
#include "server/query/queries.hpp"
#include "server/query/resolve.hpp"
#include "server/query/stays.hpp"
#include "server/query/summary.hpp"

namespace statescope::query {
namespace {

// The stays in one leaf. Times are microseconds.
struct Stays {
  double total = 0;
  std::uint64_t longest = 0;
  std::uint64_t longest_machine = 0;
  std::uint64_t longest_start = 0;
  Histogram lengths;

  [[nodiscard]] std::uint64_t count() const { return lengths.count(); }

  // The shortest length that this percentage of the stays does not exceed.
  [[nodiscard]] double percentile(std::uint64_t percent) const {
    const std::uint64_t rank = (count() * percent + 99) / 100;
    if (rank == count()) return static_cast<double>(longest);
    return std::min(lengths.length_at(rank), static_cast<double>(longest));
  }
};

// Stays by chart and state. As a summary, each leaf that has any is: chart, state, total, the longest's
// length, machine and start, the number of its histogram's entries, and those.
class Table {
 public:
  explicit Table(const model::Catalog& catalog) : catalog_(catalog), charts_(catalog.chart_count() + 1) {}

  Stays& at(ChartId chart, StateId state) {
    std::vector<Stays>& states = charts_.at(raw(chart));
    if (states.empty()) states.resize(catalog_.chart(chart).states.size() + 1);
    return states.at(raw(state));
  }

  [[nodiscard]] Summary summary() const {
    Summary out;
    for (std::uint64_t chart = 0; chart < charts_.size(); ++chart) {
      for (std::uint64_t state = 0; state < charts_[chart].size(); ++state) {
        const Stays& stays = charts_[chart][state];
        if (stays.count() == 0) continue;
        const std::vector<Histogram::Entry> entries = stays.lengths.entries();
        out.insert(out.end(), {chart, state, std::bit_cast<std::uint64_t>(stays.total), stays.longest,
                               stays.longest_machine, stays.longest_start, entries.size()});
        out.insert(out.end(), entries.begin(), entries.end());
      }
    }
    return out;
  }

  // Of two that are equally long, the one added first stays the longest.
  void add(const Summary& summary) {
    for (std::size_t next = 0; next < summary.size();) {
      const auto take = [&] { return summary.at(next++); };
      const auto chart = static_cast<ChartId>(take());
      Stays& stays = at(chart, static_cast<StateId>(take()));
      stays.total += std::bit_cast<double>(take());
      const std::tuple longest{take(), take(), take()};
      if (stays.count() == 0 || std::get<0>(longest) > stays.longest) {
        std::tie(stays.longest, stays.longest_machine, stays.longest_start) = longest;
      }
      for (std::uint64_t left = take(); left > 0; --left) stays.lengths.add(take());
    }
  }

 private:
  const model::Catalog& catalog_;
  std::vector<std::vector<Stays>> charts_;
};

struct StayCounter : Observer {
  const model::Machines& states;
  Table table;
  // A stay from this time or before has a gap in it.
  Micros last_gap_end{-1};

  void left(Slot slot, const model::Move& move, const model::Leaf& leaf, Micros now) {
    if (move.kind == Kind::rewind || leaf.since <= last_gap_end) return;
    Stays& stays = table.at(move.chart, leaf.state);
    const auto length = static_cast<std::uint64_t>(std::max(now - leaf.since, Micros()).count());
    if (length > stays.longest || stays.count() == 0) {
      stays.longest = length;
      stays.longest_machine = raw(states.facts(slot).id);
      stays.longest_start = leaf.since.count();
    }
    stays.total += static_cast<double>(length);
    stays.lengths.add_length(length);
  }

  void skipped(const store::Gap& gap) { last_gap_end = gap.end_time; }
};

Table count_stays(const Reader& reader, Window window) {
  Summaries summaries(reader, window);
  std::optional<std::vector<store::Gap>> gaps;
  const auto count = [&](Window part) {
    model::Machines& states = summaries.states_before(part.first);
    StayCounter counter{.states = states, .table = Table(reader.catalog)};
    if (!gaps) gaps = reader.gaps({0, window.end});
    const auto later = std::ranges::upper_bound(*gaps, part.first, {}, &store::Gap::end);
    if (later != gaps->begin()) counter.skipped(*std::prev(later));
    Walk walk(reader, part, Direction::forward);
    replay(reader, walk, states, counter);
    return counter.table.summary();
  };
  Table table(reader.catalog);
  for (const Stretch& stretch : summaries.stretches()) {
    const Window part = stretch.window.cut_to(window);
    if (stretch.final && part == stretch.window) {
      table.add(
          *summaries.find(stretch, "stays", Summaries::Keep::also_on_disk, [&] { return count(part); }));
    } else {
      table.add(count(part));
    }
  }
  return table;
}

void fill_stays(const Reader& reader, const Stays& stays, pb::ChartStats::TimeInState& out) {
  constexpr double micros = 1e6;
  out.set_count(stays.count());
  out.set_mean(stays.total / static_cast<double>(stays.count()) / micros);
  out.set_p50(stays.percentile(50) / micros);
  out.set_p99(stays.percentile(99) / micros);
  out.set_longest(to_seconds(Micros(stays.longest)));
  out.set_longest_machine_id(stays.longest_machine);
  if (const auto life = reader.view.life(MachineId{stays.longest_machine}))
    out.set_longest_machine(life->name);
  out.set_longest_start(to_seconds(Micros(stays.longest_start)));
}

}  // namespace

void stats(const Reader& reader, const pb::StatsRequest& request, pb::StatsReply& reply) {
  const model::Catalog& catalog = reader.catalog;
  const std::vector<ChartId> charts = resolve_charts(catalog, request.chart());
  const Window window = reader.period(request.range()).window;
  Table table = count_stays(reader, window);

  const std::vector<std::uint64_t> before = steps_before(reader, window.first);
  const std::vector<std::uint64_t> after = steps_before(reader, window.end);
  std::map<ChartId, std::map<std::tuple<StateId, StateId, EventId>, std::uint64_t>> transitions;
  for (std::uint32_t id = 1; id < after.size(); ++id) {
    const Step& step = catalog.step(StepId{id});
    if (step.kind != Kind::transition || after[id] <= before[id]) continue;
    transitions[step.chart][{step.from, step.to, step.event}] += after[id] - before[id];
  }

  for (const ChartId id : charts) {
    const model::ChartDef& chart = catalog.chart(id);
    pb::ChartStats& out = *reply.add_charts();
    out.set_chart(chart.name);
    for (std::uint32_t state = 1; state <= chart.states.size(); ++state) {
      const Stays& stays = table.at(id, StateId{state});
      if (stays.count() == 0) continue;
      reader.check_stop();
      pb::ChartStats::TimeInState& time = *out.add_states();
      time.set_state(std::string(chart.path(StateId{state})));
      fill_stays(reader, stays, time);
    }
    for (const auto& [edge, count] : transitions[id]) {
      pb::ChartStats::Transitions& taken = *out.add_transitions();
      taken.set_from(std::string(chart.path(std::get<0>(edge))));
      taken.set_to(std::string(chart.path(std::get<1>(edge))));
      taken.set_event(std::string(chart.event(std::get<2>(edge))));
      taken.set_count(count);
    }
  }
}

}  // namespace statescope::query
