// How many machines of a chart were in each leaf, over time.
//
// Counts are exact, and taken at multiples of a power of two of microseconds. So a census of a stretch that
// was taken at one such step serves every coarser zoom, and the plot keeps its look as the range slides.
#include <bit>

#include "server/query/queries.hpp"
#include "server/query/resolve.hpp"
#include "server/query/stays.hpp"
#include "server/query/summary.hpp"

namespace statescope::query {
namespace {

// A census is the counts at its start, then for each step in which any changed, its time and those counts.
// A time has this bit set; a count is a state's id above 32 bits of count.
constexpr std::uint64_t time_bit = std::uint64_t{1} << 63U;

// How many steps a stretch's two censuses have at most.
constexpr std::uint64_t coarse_steps = 128;
constexpr std::uint64_t fine_steps = 2'048;

// The shortest step of which a time this long holds at most `count` multiples.
Micros step_for(Micros length, std::uint64_t count) {
  return Micros(std::bit_ceil(length.count() / count + 1));
}

Micros round_up(Micros time, Micros step) { return (time + step - Micros(1)) / step * step; }

std::vector<std::uint32_t> count_leaves(const model::Catalog& catalog, const model::Machines& states,
                                        ChartId chart) {
  std::vector<std::uint32_t> counts(catalog.chart(chart).states.size() + 1);
  for (Slot slot = 1; slot < states.slot_count(); ++slot) {
    if (states.cells()[slot].chart != chart) continue;
    ++counts[raw(states.cells()[slot].leaf)];
    if (!states.may_have_more_leaves()) continue;
    for (const model::Leaf& leaf : states.facts(slot).more_leaves) ++counts[raw(leaf.state)];
  }
  counts[0] = 0;
  return counts;
}

class Census : public Observer {
 public:
  Census(const Reader& reader, model::Machines& states, ChartId chart, Micros step)
      : reader_(reader),
        states_(states),
        chart_(chart),
        step_(step),
        counts_(count_leaves(reader.catalog, states, chart)),
        written_(counts_.size()) {
    write_changes();
  }

  Summary take(Window window) {
    Walk walk(reader_, window, Direction::forward);
    replay(reader_, walk, states_, *this);
    end_step();
    return std::move(summary_);
  }

  void record(const Excerpt& /*excerpt*/, std::uint32_t /*index*/, const model::Move& /*move*/, Micros now) {
    reach(now);
  }
  void left(Slot /*slot*/, const model::Move& move, const model::Leaf& leaf, Micros /*now*/) {
    if (move.chart == chart_) --counts_[raw(leaf.state)];
  }
  void entered(Slot /*slot*/, const model::Move& move, Micros /*now*/) {
    if (move.chart == chart_) ++counts_[raw(move.to)];
  }
  void skipped(const store::Gap& gap) {
    reach(gap.end_time);
    counts_ = count_leaves(reader_.catalog, states_, chart_);
  }

 private:
  void reach(Micros now) {
    if (now <= step_end_) [[likely]]
      return;
    end_step();
    step_end_ = round_up(now, step_);
  }

  void end_step() {
    if (counts_ == written_) return;
    summary_.push_back(time_bit | static_cast<std::uint64_t>(step_end_.count()));
    write_changes();
  }

  void write_changes() {
    for (std::uint64_t state = 1; state < counts_.size(); ++state) {
      if (counts_[state] != written_[state]) summary_.push_back(state << 32U | counts_[state]);
    }
    written_ = counts_;
  }

  const Reader& reader_;
  model::Machines& states_;
  ChartId chart_;
  Micros step_;
  Micros step_end_{};
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> written_;
  Summary summary_;
};

// Turns censuses, in order, into the reply's series.
class Plot {
 public:
  Plot(const model::ChartDef& chart, Micros start, Micros end, Micros step, std::vector<store::Gap> gaps,
       pb::PopulationReply& reply)
      : chart_(chart),
        next_(round_up(start, step)),
        end_(end),
        step_(step),
        gaps_(std::move(gaps)),
        reply_(reply),
        counts_(chart.states.size() + 1),
        series_(counts_.size()) {}

  void add(const Summary& census) {
    // The counts that a census starts with hold until its first time, as those of the last one did.
    std::ranges::fill(counts_, 0);
    for (const std::uint64_t number : census) {
      if ((number & time_bit) != 0) {
        sample_before(Micros(number & ~time_bit));
      } else if (number >> 32U < counts_.size()) {
        counts_[number >> 32U] = static_cast<std::uint32_t>(number);
      }
    }
  }

  void sample_before(Micros time) {
    for (; next_ < std::min(time, end_); next_ += step_) sample(next_);
  }

  void finish(std::vector<std::uint32_t> last_counts) {
    counts_ = std::move(last_counts);
    sample_before(end_);
    sample(end_);
    for (std::uint32_t state = 1; state < series_.size(); ++state) {
      if (series_[state].empty()) continue;
      pb::PopulationReply::Series& series = *reply_.add_series();
      series.set_state(state);
      series.set_path(std::string(chart_.path(StateId{state})));
      series_[state].resize(reply_.times_size());
      series.mutable_machines()->Add(series_[state].begin(), series_[state].end());
    }
  }

 private:
  void sample(Micros time) {
    while (gap_ < gaps_.size() && gaps_[gap_].end_time <= time) ++gap_;
    if (gap_ < gaps_.size() && gaps_[gap_].start_time <= time) return;
    for (std::size_t state = 1; state < counts_.size(); ++state) {
      if (counts_[state] == 0) continue;
      series_[state].resize(reply_.times_size());
      series_[state].push_back(counts_[state]);
    }
    reply_.add_times(to_seconds(time));
  }

  const model::ChartDef& chart_;
  Micros next_;
  Micros end_;
  Micros step_;
  std::vector<store::Gap> gaps_;
  std::size_t gap_ = 0;
  pb::PopulationReply& reply_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::vector<std::uint32_t>> series_;
};

ChartId the_chart(const model::Catalog& catalog, const std::string& name) {
  const std::vector<ChartId> charts = resolve_charts(catalog, name);
  if (charts.empty()) throw Error::not_found("the recording has no chart");
  if (charts.size() > 1) {
    throw Error::conflict("that could be any of " + std::to_string(charts.size()) +
                          " charts; name one, such as \"" + catalog.chart(charts.front()).name + "\" or \"#" +
                          std::to_string(raw(charts.front())) + '"');
  }
  return charts.front();
}

}  // namespace

void population(const Reader& reader, const pb::PopulationRequest& request, pb::PopulationReply& reply) {
  const ChartId chart = the_chart(reader.catalog, request.chart());
  const std::uint32_t pixels = limited(request.pixels(), usual_pixels, most_pixels, "pixels");
  const Period period = reader.period(request.range());
  const Micros start = std::max(period.start, Micros());
  const Micros end = std::min(period.end, reader.view.time());
  if (end < start) return;
  // The last pixel is for the end itself.
  const Micros step = step_for(period.end - period.start, std::max(pixels - 1, 1U));

  std::vector<store::Gap> gaps = reader.gaps(period.window);
  for (const store::Gap& gap : gaps) fill_gap(gap, *reply.add_gaps());
  Plot plot(reader.catalog.chart(chart), pixels == 1 ? end : start, end, step, std::move(gaps), reply);
  Summaries summaries(reader, period.window);
  for (const Stretch& stretch : summaries.stretches()) {
    const auto take = [&](Window window, Micros at) {
      return Census(reader, summaries.states_before(window.first), chart, at).take(window);
    };
    const Micros length = stretch.last_time - stretch.first_time;
    const bool coarse = step_for(length, coarse_steps) <= step;
    const Micros kept_step = step_for(length, coarse ? coarse_steps : fine_steps);
    if (stretch.final && kept_step <= step) {
      plot.add(*summaries.find(stretch, (coarse ? "coarse-" : "fine-") + std::to_string(raw(chart)),
                               coarse ? Summaries::Keep::also_on_disk : Summaries::Keep::in_memory,
                               [&] { return take(stretch.window, kept_step); }));
    } else {
      plot.add(take(stretch.window.cut_to(period.window), step));
    }
    plot.sample_before(stretch.last_time);
  }
  plot.finish(count_leaves(reader.catalog, *reader.states_at(period.window.end), chart));
}

}  // namespace statescope::query
