#include "server/analysis/analyser.hpp"

#include "model/detail.hpp"

namespace statescope::analysis {
namespace {

constexpr int most_examples = 20;

}  // namespace

void Analyser::learn(const model::Catalog& catalog) {
  scene_.catalog = catalog;
  scene_.populations.resize(catalog.chart_count() + 1);
  occurred_.resize(catalog.step_count() + 1);
  unseen_steps_ = 0;
  for (std::uint32_t step = 1; step < occurred_.size(); ++step)
    unseen_steps_ += occurred_[step] == 0 && catalog.moves()[step].simple ? 1 : 0;
  stuck_.learn(catalog);
  limits_.learn(catalog);
  restless_.learn(catalog);
}

void Analyser::read(const Reader& reader) {
  const model::Position reached = position();
  reader.view.advance(own_states_, reached);
  // Records that it has read were lost to a failed write, or have since been damaged.
  if (own_states_.position != reached) *this = {};
  learn(reader.catalog);
  scene_.states = &own_states_;
  before_ = nullptr;
  query::Walk walk(reader, {position(), reader.view.end()}, query::Direction::forward);
  query::replay(reader, walk, own_states_, *this);
}

void Analyser::follow(model::Machines& states, const model::Records& records, std::uint32_t begin,
                      const store::Follower::Before& before) {
  scene_.states = &states;
  before_ = &before;
  query::replay(scene_.catalog, {.records = &records, .begin = begin, .end = records.size(), .checked = true},
                states, *this);
  followed_ = states.position;
}

// This is most of what findings cost.
void Analyser::swapped(const query::Excerpt& excerpt, const query::Swaps& swaps) {
  pass_time(*excerpt.records, swaps.begin, swaps.now);
  for (std::uint32_t i = 0; unseen_steps_ != 0 && i < swaps.size; ++i) note_step(swaps.steps[i]);
  stuck_.swapped(scene_, swaps);
  restless_.swapped(scene_, swaps);
  // The next record may be joined to the last.
  for (std::uint32_t i = limits_.any() ? 0 : swaps.size - 1; i < swaps.size; ++i)
    limits_.observe(scene_, happening(swaps.slots[i], swaps.steps[i], excerpt.position(swaps.begin + i)));
}

void Analyser::record(const query::Excerpt& excerpt, std::uint32_t index, const model::Move& move,
                      Micros now) {
  const model::Records& records = *excerpt.records;
  if (before_ != nullptr) (*before_)(index, now);
  pass_time(records, index, now);
  step_ = records.steps[index];
  note_step(step_);
  const Happening record = happening(records.slots[index], step_, records.first + index);
  if (!move.simple) other(record, records, index);
  limits_.observe(scene_, record);
}

void Analyser::left(Slot slot, const model::Move& move, const model::Leaf& leaf, Micros now) {
  stuck_.left(scene_, slot, step_, leaf, now);
  const Micros stay = now - leaf.since;
  if (move.simple) restless_.swapped(scene_, {0, 1, now, &slot, &step_, &stay});
}

void Analyser::skipped(const store::Gap& gap) {
  const Micros end = std::max(gap.end_time, latest_);
  scene_.clocks.skip(latest_, end, *scene_.states);
  latest_ = end;
  for (Scene::Population& population : scene_.populations) population.live = 0;
  for (const model::Machines::Cell& cell : scene_.states->cells()) count_in(cell.chart);
  limits_.skipped(scene_, end);
  restless_.interrupt_all(scene_.states->slot_count());
  pileup_.skipped();
  for (const model::Reading& reading : scene_.states->facts(0).values) note_value(reading.id, reading.value);
}

void Analyser::note_step(std::uint32_t step) {
  if (occurred_[step] != 0) return;
  occurred_[step] = 1;
  unseen_steps_ -= scene_.catalog.moves()[step].simple ? 1 : 0;
}

void Analyser::pass_time(const model::Records& records, std::uint32_t index, Micros now) {
  const Micros halt = now - latest_ > 1s ? halted(now, records.stamp_of(index).frame) : Micros();
  if (halt > 0s) scene_.clocks.leave_out(now - halt, now);
  latest_ = now;
}

Happening Analyser::happening(Slot slot, std::uint32_t step, model::Position position) {
  const model::Move& move = scene_.catalog.moves()[step];
  if (!move.joined) change_ = position;
  return {slot, step, move, latest_, change_};
}

// How much of the time since the last record the frames in it cannot account for, as when a debugger
// holds the game. The recording does not say which of those frames was the long one.
Micros Analyser::halted(Micros now, std::uint64_t frame) const {
  const std::uint64_t before = scene_.states->frame;
  if (frame == 0 || frame < before) return {};
  const double usual =
      before < 10 ? 0.3 : std::max(store::to_seconds(latest_) / static_cast<double>(before), 1 / 60.0);
  const auto played = std::chrono::ceil<Micros>(Duration(usual * static_cast<double>(frame - before)));
  return now - latest_ > 3 * played + 1s ? now - latest_ - played : Micros();
}

void Analyser::count_in(ChartId chart) {
  Scene::Population& population = scene_.populations[raw(chart)];
  population.peak = std::max(population.peak, ++population.live);
}

void Analyser::note_value(ValueId id, std::string_view value) {
  const ValueDef& definition = scene_.catalog.value(id);
  if (raw(definition.edge) == 0) return;
  const Duration length(model::as_number(model::read_value(value)).value_or(0));
  stuck_.tuned(definition, std::chrono::ceil<Micros>(length));
}

void Analyser::other(const Happening& record, const model::Records& records, std::uint32_t index) {
  const model::Move& move = record.move;
  scene_.clocks.observe(record.slot, move, record.now);
  switch (move.kind) {
    case Kind::began:
      stuck_.began(move);
      if (move.joined) break;
      restless_.interrupt(record.slot, record.now);
      count_in(move.chart);
      ++scene_.populations[raw(move.chart)].began;
      pileup_.began(scene_, move.chart, record.now);
      break;
    case Kind::ended:
      --scene_.populations[raw(move.chart)].live;
      pileup_.ended(scene_, move.chart, record.now);
      break;
    case Kind::rewind:
      restless_.interrupt(record.slot, record.now);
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

std::vector<pb::Finding> Analyser::report(Micros time, std::uint64_t frame) const {
  const Micros now = std::max(time - halted(time, frame), latest_);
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

void Analyser::fill(const Finding& finding, pb::Finding& out) const {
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

}  // namespace statescope::analysis
