#include "server/analysis/stuck.hpp"

#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "server/analysis/wording.hpp"

namespace statescope::analysis {
namespace {

// How many of a leaf's longest stays describe its tail.
constexpr std::size_t tail_size = 34;
constexpr std::uint64_t least_machines = 3;
constexpr std::uint64_t least_stays = 20;
constexpr Micros shortest_stuck = 3s;
constexpr Micros shortest_overdue = 1s;

// How long a stay must be to stand out from `tail`, the longest others, longest first.
//
// If lengths follow a power law, the worst case, then rank times the logarithm of the ratio between
// neighbours is exponential with one mean at every rank. So the ratios in the tail say how large a ratio at
// the top has only this `chance`, and a state with long-tailed waits needs a far larger one.
Micros outlier_length(std::span<const Micros> tail, double chance, double least_ratio) {
  // Stays of no length say nothing about the tail, and would make the ratios infinite.
  const auto log_of = [](Micros length) { return std::log(Duration(length).seconds() + 0.01); };
  double spread = 0;
  for (std::size_t i = 1; i < tail.size(); ++i) {
    spread += static_cast<double>(i + 1) * (log_of(tail[i - 1]) - log_of(tail[i]));
  }
  const double gap = spread * (std::pow(chance, -1.0 / static_cast<double>(tail.size() - 1)) - 1);
  const Duration length(std::exp(log_of(tail.front())) * std::max(least_ratio, std::exp(gap)));
  return std::max(std::chrono::ceil<Micros>(length), shortest_stuck);
}

// The shorter half of a few stays says more about the body than the tail.
std::span<const Micros> tail_of(const std::vector<Micros>& longest, std::uint64_t stays, std::size_t skip) {
  return std::span(longest).subspan(skip, std::min<std::size_t>(longest.size() - 1, stays / 2));
}

}  // namespace

void StuckDetector::learn(const model::Catalog& catalog) {
  charts_.resize(catalog.chart_count() + 1);
  for (std::uint32_t id = 0; id < charts_.size(); ++id) {
    charts_[id].leaves.resize(catalog.chart(ChartId{id}).states.size() + 1);
    charts_[id].tuned.resize(catalog.chart(ChartId{id}).edges.size() + 1);
  }
  exits_.resize(catalog.step_count() + 1);
  for (std::uint32_t id = 1; id < exits_.size(); ++id) {
    const Step& step = catalog.step(StepId{id});
    Chart& chart = charts_[raw(step.chart)];
    exits_[id] = {.chart = &chart,
                  .leaf = &chart.leaves[raw(step.from)],
                  .from = step.from,
                  .own = step.kind == Kind::transition && step.cause != Cause::command};
  }
}

void StuckDetector::end_stay(const Scene& scene, Slot slot, const Exit& exit, Micros stay, Micros now) {
  Chart& chart = *exit.chart;
  if (!exit.own) return cut_short(scene, slot, chart, {exit.from, now - stay}, now);
  if (now != chart.last_move) note_move(chart, now);
  ++exit.leaf->finished;
  if (stay > exit.leaf->floor) finish(scene, slot, chart, {exit.from, now - stay}, now);
}

void StuckDetector::swapped(const Scene& scene, const query::Swaps& swaps) {
  Exit* const exits = exits_.data();
  const auto [begin, size, now, slots, steps, stays] = swaps;
  // One that has moved at this time.
  const Chart* moved = nullptr;
  for (std::size_t i = 0; i < size; ++i) {
    Exit& exit = exits[steps[i]];
    if (stays[i] <= exit.floor && exit.chart == moved) [[likely]] {
      ++exit.leaf->finished;
      continue;
    }
    end_stay(scene, slots[i], exit, stays[i], now);
    if (!exit.own) continue;
    exit.floor = exit.leaf->floor;
    moved = exit.chart;
  }
}

void StuckDetector::left(const Scene& scene, Slot slot, std::uint32_t step, const model::Leaf& leaf,
                         Micros now) {
  if (scene.catalog.moves()[step].kind == Kind::rewind) return;
  Exit exit = exits_[step];
  exit.from = leaf.state;
  exit.leaf = &exit.chart->leaves[raw(leaf.state)];
  end_stay(scene, slot, exit, now - leaf.since, now);
}

void StuckDetector::tuned(const ValueDef& timer, Micros length) {
  Micros& longest = charts_[raw(timer.chart)].tuned[raw(timer.edge)];
  longest = std::max(longest, length);
}

std::uint64_t StuckDetector::Chart::moves() const {
  return std::transform_reduce(leaves.begin(), leaves.end(), std::uint64_t{0}, std::plus(),
                               std::mem_fn(&Leaf::finished));
}

// When a whole chart stands still, as behind a menu, no one machine is to blame.
void StuckDetector::note_move(Chart& chart, Micros now) {
  const Micros lull = now - chart.last_move;
  if (chart.last_move < 0s) {
    chart.first_move = now;
  } else if (lull > 1s && lull / 50 > (chart.last_move - chart.first_move) / chart.moves()) {
    chart.lulls.add(lull, now);
  }
  chart.last_move = last_move_ = now;
}

StuckDetector::Stay StuckDetector::measure(const Scene& scene, Slot slot, const Chart& chart,
                                           const model::Leaf& leaf, Micros now) const {
  const auto until = [&](Micros end) {
    return scene.clocks.ran(slot, leaf.since, std::max(end, leaf.since));
  };
  return {.who = suspect_in(scene, slot, leaf.since),
          .length = until(now),
          .among_peers = std::max(until(chart.last_move) - chart.lulls.after(leaf.since), Micros()),
          .in_play = until(last_move_),
          .never_moved = leaf.since == scene.states->facts(slot).began};
}

void StuckDetector::finish(const Scene& scene, Slot slot, Chart& chart, const model::Leaf& leaf, Micros now) {
  Leaf& stays = chart.leaves[raw(leaf.state)];
  // The whole length, though a lull took some of it: others may rightly stay as long.
  const Micros length = scene.clocks.ran(slot, leaf.since, now);
  const auto place = std::ranges::upper_bound(stays.longest, length, std::greater());
  if (place == stays.longest.begin()) stays.record = measure(scene, slot, chart, leaf, now);
  stays.longest.insert(place, length);
  if (stays.longest.size() < tail_size) return;
  stays.longest.resize(tail_size);
  stays.floor = stays.longest.back();
}

void StuckDetector::cut_short(const Scene& scene, Slot slot, Chart& chart, const model::Leaf& leaf,
                              Micros now) {
  Leaf& stays = chart.leaves[raw(leaf.state)];
  if (now - leaf.since <= std::max(shortest_overdue, stays.record.length)) return;
  if (stays.cut.size() > Suspects::most && now - leaf.since <= stays.cut.front().length) return;
  stays.cut.push_back(measure(scene, slot, chart, leaf, now));
  stays.cut.back().cut = now;
  std::ranges::push_heap(stays.cut, std::greater(), &Stay::length);
  if (stays.cut.size() <= Suspects::most + 1) return;
  std::ranges::pop_heap(stays.cut, std::greater(), &Stay::length);
  stays.cut.pop_back();
}

std::vector<Micros> StuckDetector::timers(const model::ChartDef& definition, const Chart& chart) {
  std::vector<Micros> shortest(definition.states.size() + 1);
  const auto offer = [&](std::uint32_t state, Micros length) {
    if (length > 0s && (shortest[state] == 0s || length < shortest[state])) shortest[state] = length;
  };
  for (std::uint32_t id = 1; id <= definition.edges.size(); ++id) {
    const EdgeDef& edge = definition.edge(EdgeId{id});
    if (!edge.after || !edge.guard.empty() || edge.to.empty() || raw(edge.from) == 0) continue;
    // One that leads to a descendant may leave other regions as they are.
    if (definition.within(edge.to.front(), edge.from)) continue;
    offer(raw(edge.from), std::max(*edge.after, chart.tuned[id]));
  }
  for (std::uint32_t id = 1; id < shortest.size(); ++id) {
    offer(id, shortest[raw(definition.state(StateId{id}).parent)]);
  }
  return shortest;
}

void StuckDetector::judge_by_peers(const Chart& chart, const Leaf& leaf, const std::vector<Stay>& unfinished,
                                   std::uint64_t machines, Finding& finding) {
  if (machines < least_machines || leaf.finished < least_stays) return;
  const auto charge = [&](const Stay& stay, const char* verb, std::uint64_t others, Micros longest) {
    accuse(finding, stay.who, [&] {
      return verb + finding.subject + " for " + in_seconds(stay.length) + "; the longest of " +
             counted(others, "finished stay") + " there took " + in_seconds(longest);
    });
  };

  const Micros usual = leaf.longest.front();
  std::size_t lingering = 0;
  std::size_t ended_in_play = 0;
  for (const Stay& stay : unfinished) {
    if (stay.length <= 2 * usual) continue;
    // Some machines just wait where they began.
    if (stay.never_moved) return;
    ++lingering;
    ended_in_play += stay.cut && *stay.cut + 1s < chart.last_move ? 1 : 0;
  }
  // What many do is a way of life, above all in the state that machines start from.
  const std::uint64_t few = std::clamp<std::uint64_t>(machines / (leaf.home ? 50 : 3), 1, Suspects::most);
  if (lingering > few || ended_in_play > 2) return;

  const Micros too_long = outlier_length(tail_of(leaf.longest, leaf.finished, 0), 1e-3, 4);
  for (const Stay& stay : unfinished) {
    if (stay.among_peers >= too_long)
      charge(stay, stay.cut ? "was in " : "has been in ", leaf.finished, usual);
  }
  // One that got out by itself was more likely waiting, so it takes more.
  if (finding.all.size() == 0 && lingering == 0 && !leaf.home &&
      leaf.record.among_peers >= outlier_length(tail_of(leaf.longest, leaf.finished, 1), 1e-7, 20)) {
    charge(leaf.record, "was in ", leaf.finished - 1, leaf.longest[1]);
  }
}

void StuckDetector::report(const Scene& scene, Micros now, std::vector<Finding>& findings) const {
  std::map<std::pair<ChartId, StateId>, std::vector<Stay>> unfinished;
  for (std::uint32_t id = 1; id < charts_.size(); ++id) {
    for (std::uint32_t state = 1; state < charts_[id].leaves.size(); ++state) {
      const Leaf& leaf = charts_[id].leaves[state];
      if (leaf.finished != 0 || !leaf.cut.empty()) unfinished[{ChartId{id}, StateId{state}}] = leaf.cut;
    }
  }
  std::vector<model::Leaf> leaves;
  for (Slot slot = 1; slot < scene.states->slot_count(); ++slot) {
    const ChartId id = scene.states->cells()[slot].chart;
    const Chart& chart = charts_[raw(id)];
    leaves.clear();
    scene.states->add_leaves(slot, leaves);
    for (const model::Leaf& leaf : leaves) {
      if (now - leaf.since <= std::max(shortest_overdue, chart.leaves[raw(leaf.state)].record.length))
        continue;
      unfinished[{id, leaf.state}].push_back(measure(scene, slot, chart, leaf, now));
    }
  }

  std::vector<std::vector<Micros>> timer_of(charts_.size());
  for (std::uint32_t id = 1; id < charts_.size(); ++id) {
    timer_of[id] = timers(scene.catalog.chart(ChartId{id}), charts_[id]);
  }
  // Timers run on the game's own steps, which slow motion stretches, so earlier stays count as well.
  const auto deadline = [&](ChartId id, StateId state) {
    const Micros timer = timer_of[raw(id)][raw(state)];
    const Micros usual = std::max(timer, charts_[raw(id)].leaves[raw(state)].record.length);
    return timer == 0s || usual > 24h * 365 ? Micros::max() : 3 * usual + shortest_overdue;
  };
  std::size_t overdue = 0;
  for (const auto& [key, stays] : unfinished) {
    for (const Stay& stay : stays) overdue += stay.length > deadline(key.first, key.second) ? 1 : 0;
  }

  for (auto& [key, stays] : unfinished) {
    const auto [id, state] = key;
    const model::ChartDef& definition = scene.catalog.chart(id);
    // A limit is the game's own word on what is too long.
    if (at_rest(definition, state) || definition.state(state).limit > 0s) continue;
    std::ranges::sort(stays, {}, [](const Stay& stay) { return std::pair(stay.who.time, stay.who.id); });
    Finding finding{.kind = "stuck", .chart = id, .subject = std::string(definition.path(state))};
    for (const Stay& stay : stays) {
      // If several timers stopped and nothing else moved, the game has stopped updating.
      if ((overdue == 1 ? stay.length : stay.in_play) <= deadline(key.first, key.second)) continue;
      accuse(finding, stay.who, [&] {
        return (stay.cut ? "was in " : "has been in ") + finding.subject + " for " + in_seconds(stay.length) +
               ", though a timer should end that after " +
               in_seconds(timer_of[raw(key.first)][raw(key.second)]);
      });
    }
    const Chart& chart = charts_[raw(id)];
    if (timer_of[raw(id)][raw(state)] == 0s) {
      judge_by_peers(chart, chart.leaves[raw(state)], stays, scene.populations[raw(id)].peak, finding);
    }
    if (finding.all.size() != 0) findings.push_back(std::move(finding));
  }
}

}  // namespace statescope::analysis
