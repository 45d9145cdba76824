// Runs the detectors over a recording. They are driven by records alone and judge when asked, so the
// answer does not depend on how often anyone asked before.
#include <mutex>

#include "model/detail.hpp"
#include "server/analysis/analyses.hpp"
#include "server/analysis/limits.hpp"
#include "server/analysis/pileup.hpp"
#include "server/analysis/refusals.hpp"
#include "server/analysis/restless.hpp"
#include "server/analysis/stuck.hpp"
#include "server/analysis/wording.hpp"
#include "server/query/memo.hpp"
#include "server/query/stays.hpp"

namespace statescope::analysis {
namespace {

constexpr int most_examples = 20;

class Analyser : public query::Observer {
 public:
  std::vector<pb::Finding> follow(const Reader& reader) {
    const std::scoped_lock lock(mutex_);
    // Another thread may have come first with a later view.
    if (reader.view.version() > version_) {
      learn(reader.catalog);
      version_ = reader.view.version();
      time_ = reader.view.time();
      frame_ = reader.view.frame();
    }
    if (scene_.states.position < reader.view.end()) {
      query::Walk walk(reader, {scene_.states.position, reader.view.end()}, query::Direction::forward);
      query::replay(reader, walk, scene_.states, *this);
    }
    return report();
  }

  // This is most of what findings cost.
  void swapped(const query::Excerpt& excerpt, const query::Swaps& swaps) {
    pass_time(*excerpt.records, swaps.begin, swaps.now);
    std::uint32_t* const occurred = occurred_.data();
    for (const std::uint32_t step : std::span(swaps.steps, swaps.size)) occurred[step] = 1;
    stuck_.swapped(scene_, swaps);
    restless_.swapped(scene_, swaps);
    // The next record may be joined to the last.
    for (std::uint32_t i = limits_.any() ? 0 : swaps.size - 1; i < swaps.size; ++i)
      limits_.observe(scene_, happening(swaps.slots[i], swaps.steps[i], excerpt.position(swaps.begin + i)));
  }

  void record(const query::Excerpt& excerpt, std::uint32_t index, const model::Move& move, Micros now) {
    const model::Records& records = *excerpt.records;
    pass_time(records, index, now);
    step_ = records.steps[index];
    occurred_[step_] = 1;
    const Happening record = happening(records.slots[index], step_, records.first + index);
    if (!move.simple) other(record, records, index);
    limits_.observe(scene_, record);
  }

  void left(Slot slot, const model::Move& move, const model::Leaf& leaf, Micros now) {
    stuck_.left(scene_, slot, step_, leaf, now);
    const Micros stay = now - leaf.since;
    if (move.simple) restless_.swapped(scene_, {0, 1, now, &slot, &step_, &stay});
  }

  void skipped(const store::Gap& gap) {
    const Micros end = std::max(gap.end_time, latest_);
    scene_.clocks.skip(latest_, end, scene_.states);
    latest_ = end;
    for (Scene::Population& population : scene_.populations) population.live = 0;
    for (const model::Machines::Cell& cell : scene_.states.cells()) count_in(cell.chart);
    limits_.skipped(scene_, end);
    restless_.interrupt_all(scene_.states.slot_count());
    pileup_.skipped();
    for (const model::Reading& reading : scene_.states.facts(0).values) note_value(reading.id, reading.value);
  }

 private:
  void learn(const model::Catalog& catalog) {
    scene_.catalog = catalog;
    scene_.populations.resize(catalog.chart_count() + 1);
    occurred_.resize(catalog.step_count() + 1);
    stuck_.learn(catalog);
    limits_.learn(catalog);
    restless_.learn(catalog);
  }

  void pass_time(const model::Records& records, std::uint32_t index, Micros now) {
    const Micros halt = now - latest_ > 1s ? halted(now, records.stamp_of(index).frame) : Micros();
    if (halt > 0s) scene_.clocks.leave_out(now - halt, now);
    latest_ = now;
  }

  Happening happening(Slot slot, std::uint32_t step, model::Position position) {
    const model::Move& move = scene_.catalog.moves()[step];
    if (!move.joined) change_ = position;
    return {slot, step, move, latest_, change_};
  }

  // How much of the time since the last record the frames in it cannot account for, as when a debugger
  // holds the game. The recording does not say which of those frames was the long one.
  [[nodiscard]] Micros halted(Micros now, std::uint64_t frame) const {
    const std::uint64_t before = scene_.states.frame;
    if (frame == 0 || frame < before) return {};
    const double usual =
        before < 10 ? 0.3 : std::max(store::to_seconds(latest_) / static_cast<double>(before), 1 / 60.0);
    const auto played = std::chrono::ceil<Micros>(Duration(usual * static_cast<double>(frame - before)));
    return now - latest_ > 3 * played + 1s ? now - latest_ - played : Micros();
  }

  void count_in(ChartId chart) {
    Scene::Population& population = scene_.populations[raw(chart)];
    population.peak = std::max(population.peak, ++population.live);
  }

  void note_value(ValueId id, std::string_view value) {
    const ValueDef& definition = scene_.catalog.value(id);
    if (raw(definition.edge) == 0) return;
    const Duration length(model::as_number(model::read_value(value)).value_or(0));
    stuck_.tuned(definition, std::chrono::ceil<Micros>(length));
  }

  void other(const Happening& record, const model::Records& records, std::uint32_t index) {
    const model::Move& move = record.move;
    scene_.clocks.observe(record.slot, move, record.now);
    switch (move.kind) {
      case Kind::began:
        stuck_.began(move);
        if (move.joined) break;
        restless_.interrupt(record.slot);
        count_in(move.chart);
        ++scene_.populations[raw(move.chart)].began;
        pileup_.began(scene_, move.chart, record.now);
        break;
      case Kind::ended:
        --scene_.populations[raw(move.chart)].live;
        pileup_.ended(scene_, move.chart, record.now);
        break;
      case Kind::rewind:
        restless_.interrupt(record.slot);
        [[fallthrough]];
      case Kind::resumed:
        restless_.excuse(record.now);
        break;
      case Kind::refusal:
        refusals_.refused(scene_, record, records.detail_of(index));
        break;
      case Kind::value:
        if (record.slot != 0) break;
        note_value(scene_.catalog.step(StepId{record.step}).value,
                   model::read_detail(records.detail_of(index)).value);
        break;
      default:
        break;
    }
  }

  [[nodiscard]] std::vector<pb::Finding> report() const {
    const Micros now = std::max(time_ - halted(time_, frame_), latest_);
    std::vector<Finding> findings;
    stuck_.report(scene_, now, findings);
    limits_.report(scene_, now, findings);
    refusals_.report(scene_, occurred_, findings);
    restless_.report(scene_, findings);
    std::vector<Finding> piles;
    pileup_.report(now, piles);
    for (Finding& pile : piles) {
      std::erase_if(findings, [&](const Finding& other) {
        return other.kind == "stuck" && other.chart == pile.chart && other.subject == pile.subject;
      });
      findings.push_back(std::move(pile));
    }
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.first.time; });

    std::vector<pb::Finding> all;
    for (const Finding& finding : findings) fill(finding, all.emplace_back());
    return all;
  }

  void fill(const Finding& finding, pb::Finding& out) const {
    out.set_kind(std::string(finding.kind));
    out.set_chart(scene_.catalog.chart(finding.chart).name);
    out.set_subject(finding.subject);
    out.set_machine_id(raw(finding.first.id));
    out.set_machine(finding.first.name);
    out.set_time(store::to_seconds(finding.first.time));
    out.set_message(finding.first.name + ' ' + finding.evidence);
    out.set_machines(finding.all.size());
    out.set_recordings(1);
    for (const Suspect& suspect : finding.all.in_order()) {
      if (out.examples_size() == most_examples) break;
      pb::Finding::Machine& example = *out.add_examples();
      example.set_id(raw(suspect.id));
      example.set_name(suspect.name);
      example.set_time(store::to_seconds(suspect.time));
    }
  }

  std::mutex mutex_;
  // Of the latest view.
  std::uint64_t version_ = 0;
  Micros time_{};
  std::uint64_t frame_ = 0;

  Scene scene_;
  // Of the latest record.
  Micros latest_{};
  model::Position change_ = 0;
  std::uint32_t step_ = 0;
  // By step id.
  std::vector<std::uint32_t> occurred_;

  StuckDetector stuck_;
  LimitDetector limits_;
  RestlessDetector restless_;
  RefusalDetector refusals_;
  PileupDetector pileup_;
};

// The analysers of the unfinished recordings that were asked about last.
class Followed {
 public:
  std::shared_ptr<Analyser> take(const std::string& identity) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(recent_, identity, &Entry::first);
    std::shared_ptr<Analyser> analyser =
        found != recent_.end() ? found->second : std::make_shared<Analyser>();
    if (found != recent_.end()) recent_.erase(found);
    recent_.emplace(recent_.begin(), identity, analyser);
    if (recent_.size() > most) recent_.pop_back();
    return analyser;
  }

  void drop(const std::string& identity) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(recent_, [&](const Entry& entry) { return entry.first == identity; });
  }

 private:
  using Entry = std::pair<std::string, std::shared_ptr<Analyser>>;
  static constexpr std::size_t most = 32;

  std::mutex mutex_;
  std::vector<Entry> recent_;
};

}  // namespace

std::vector<pb::Finding> findings_in(const Reader& reader) {
  static Followed followed;
  if (!reader.view.info().has_ended()) return followed.take(reader.identity)->follow(reader);

  // A view of a whole build asks for these again and again.
  static query::Memo<std::vector<pb::Finding>> finished(std::size_t{4} << 20U);
  const std::string key = reader.identity + '/' + std::to_string(reader.view.end()) + '/' +
                          std::to_string(reader.view.time().count());
  if (const auto known = finished.find(key)) return *known;
  std::vector<pb::Finding> all = followed.take(reader.identity)->follow(reader);
  followed.drop(reader.identity);
  std::size_t bytes = 0;
  for (const pb::Finding& finding : all) bytes += finding.SpaceUsedLong();
  return *finished.keep(key, std::move(all), bytes);
}

pb::FindingsReply findings(const Recordings& recordings, const std::string& chart) {
  pb::FindingsReply reply;
  std::map<std::tuple<std::string, std::string, std::string>, pb::Finding*> faults;
  recordings.each([&](const std::string& id, const Reader& reader) {
    reply.add_recordings(id);
    for (pb::Finding& finding : findings_in(reader)) {
      if (!chart_wanted(chart, finding.chart())) continue;
      pb::Finding*& known = faults[{finding.kind(), finding.chart(), finding.subject()}];
      if (known == nullptr) {
        finding.set_recording(id);
        *(known = reply.add_findings()) = std::move(finding);
      } else {
        known->set_machines(known->machines() + finding.machines());
        known->set_recordings(known->recordings() + 1);
      }
    }
  });
  return reply;
}

}  // namespace statescope::analysis
