#include "server/query/search.hpp"

#include "model/names.hpp"
#include "server/query/resolve.hpp"

namespace statescope::query {
namespace {

// A glob that fits more machines than this is tried on each record instead.
constexpr std::size_t most_lives = 256;

const model::Detail no_detail;
const Step gap_step{.kind = Kind::gap};

}  // namespace

bool Roster::same_machines(std::size_t block, std::size_t other) const {
  const auto [low, high] = std::minmax(block, other);
  if (high - low > section_blocks) return false;
  for (std::size_t between = low; between < high; ++between) {
    if (block_has(reader_.view, between, comings_and_goings_) || reader_.view.gap_in(between)) return false;
  }
  return true;
}

void Roster::enter(const model::Records& block) {
  const store::View& view = reader_.view;
  if (!states_) {
    comings_and_goings_ = steps_where(reader_.catalog, [](const Step& step) {
      return step.kind == Kind::began || step.kind == Kind::ended;
    });
    // These cost no replay, and serve a view that follows the game.
    states_ = view.states_before(view.end());
    block_ = view.block_count();
  }
  const std::size_t number = view.block_at(block.first);
  if (!same_machines(block_, number)) {
    if (states_->position <= block.first) {
      view.advance(*states_, block.first);
    } else {
      states_ = reader_.states_before(block.first);
    }
  }
  block_ = number;
  window_ = {block.first, block.end()};
  newcomers_.clear();
  for (const model::DetailRef& entry : block.details) {
    const model::Move& move = reader_.catalog.moves()[block.steps[entry.index]];
    if (move.kind != Kind::began || move.joined) continue;
    const model::Detail detail = model::read_detail(block.bytes_of(entry));
    newcomers_[block.slots[entry.index]].push_back(
        {block.first + entry.index, detail.machine, std::string(detail.name)});
  }
}

void Roster::identify(const model::Records& block, Row& row) {
  if (!window_.holds(row.position)) enter(block);
  if (const auto found = newcomers_.empty() ? newcomers_.end() : newcomers_.find(row.slot);
      found != newcomers_.end()) {
    const auto later = std::ranges::upper_bound(found->second, row.position, {}, &Newcomer::position);
    if (later != found->second.begin()) {
      row.machine_id = std::prev(later)->id;
      row.machine = std::prev(later)->name;
      return;
    }
  }
  const model::Facts& facts = states_->facts(states_->live(row.slot) ? row.slot : 0);
  row.machine_id = facts.id;
  row.machine = facts.name;
}

Search::Search(const Reader& reader, const pb::Match& match)
    : reader_(reader),
      steps_(model::Matcher(resolve_match(reader.catalog, match)).steps(reader.catalog)),
      all_values_(!match.kinds().empty()),
      roster_(reader) {
  if (match.chart().starts_with('#')) {
    // The matcher knows charts by name, which several may share.
    const std::vector<ChartId> charts = resolve_charts(reader.catalog, match.chart());
    for (std::uint32_t id = 1; id < steps_.size(); ++id) {
      if (!std::ranges::binary_search(charts, reader.catalog.step(StepId{id}).chart)) steps_[id] = 0;
    }
  }
  if (match.machine().empty()) return;
  choose_machines(match.machine());
  for (std::uint32_t id = 1; id < steps_.size(); ++id) {
    const Step& step = reader.catalog.step(StepId{id});
    if (raw(step.chart) != 0) continue;
    // Of the game's own records, only its pauses bear on every machine.
    if (step.kind != Kind::paused && step.kind != Kind::resumed) steps_[id] = 0;
    game_pauses_ = game_pauses_ || steps_[id] != 0;
  }
}

void Search::choose_machines(const std::string& pattern) {
  std::vector<store::Life> lives;
  if (model::is_glob(pattern)) {
    reader_.view.each_life([&](const store::Life& life) {
      reader_.check_stop();
      if (model::glob_matches(pattern, life.name)) lives.push_back(life);
      return lives.size() <= most_lives;
    });
  } else if (auto life = reader_.view.life(
                 resolve_machines(reader_.view, pattern, reader_.view.end(), reader_.stop).front().id)) {
    lives.push_back(std::move(*life));
  }
  if (lives.size() > most_lives) {
    glob_ = pattern;
    return;
  }
  lives_.emplace();
  for (store::Life& life : lives) (*lives_)[life.slot].push_back(std::move(life));
}

Walk Search::walk(Window window, Direction direction) const {
  Walk walk(reader_, window, direction);
  walk.only_steps(&steps_);
  if (lives_) {
    std::vector<Slot> slots;
    Window within{store::never, 0};
    for (const auto& [slot, lives] : *lives_) {
      slots.push_back(slot);
      for (const store::Life& life : lives)
        within = {std::min(within.first, life.first), std::max(within.end, life.end)};
    }
    if (game_pauses_) slots.push_back(0);
    walk.only_slots(std::move(slots), within);
  }
  return walk;
}

bool Search::identify(const Excerpt& excerpt) {
  const auto lived_then = [&](const store::Life& life) {
    return Window{life.first, life.end}.holds(row_.position);
  };
  if (!lives_) {
    roster_.identify(*excerpt.records, row_);
    return glob_.empty() || row_.slot == 0 || model::glob_matches(glob_, row_.machine);
  }
  if (row_.slot == 0) {
    row_.machine_id = {};
    row_.machine = {};
    return std::ranges::any_of(
        *lives_, [&](const auto& of_slot) { return std::ranges::any_of(of_slot.second, lived_then); });
  }
  for (const store::Life& life : lives_->at(row_.slot)) {
    if (!lived_then(life)) continue;
    row_.machine_id = life.id;
    row_.machine = life.name;
    return true;
  }
  return false;
}

const Row* Search::row(const Excerpt& excerpt, std::uint32_t index) {
  const model::Records& records = *excerpt.records;
  const Step& step = reader_.catalog.step(records.step(index));
  row_.detail = &no_detail;
  if (const std::string_view bytes = records.details.empty() ? std::string_view() : records.detail_of(index);
      !bytes.empty()) {
    detail_ = model::read_detail(bytes);
    row_.detail = &detail_;
  }
  if (step.kind == Kind::value && !all_values_ && row_.detail->by.empty()) return nullptr;
  row_.position = excerpt.position(index);
  row_.slot = records.slots[index];
  if (!identify(excerpt)) return nullptr;

  const auto& stamps = records.stamps;
  const auto holds_index = [&](std::size_t number) {
    return number < stamps.size() && index < stamps[number].end &&
           (number == 0 || index >= stamps[number - 1].end);
  };
  if (!holds_index(stamp_))
    stamp_ = holds_index(stamp_ + 1) ? stamp_ + 1 : &records.stamp_of(index) - stamps.data();
  row_.time = row_.until = stamps[stamp_].time;
  row_.frame = stamps[stamp_].frame;
  row_.wall = stamps[stamp_].wall + Micros(records.wall_offsets.empty() ? 0 : records.wall_offsets[index]);

  const model::ChartDef& chart = reader_.catalog.chart(step.chart);
  row_.step_id = records.step(index);
  row_.step = &step;
  row_.chart = chart.name;
  row_.from = chart.path(step.from);
  row_.to = chart.path(step.to);
  row_.event = chart.event(step.event);
  return &row_;
}

Row Search::row(const store::Gap& gap) const {
  const std::size_t block = reader_.view.block_at(gap.first);
  return {.position = gap.first,
          .time = gap.start_time,
          .frame = block == 0 ? 0 : reader_.view.block(block - 1).top_frame,
          .step = &gap_step,
          .detail = &no_detail,
          .count = gap.end - gap.first,
          .until = gap.end_time};
}

}  // namespace statescope::query
