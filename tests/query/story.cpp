#include "tests/query/story.hpp"

#include "server/query/cache.hpp"

namespace statescope::test {

Story::Story()
    : random_(GetParam() + 100 * GTEST_FLAG_GET(random_seed)),
      world({.block_records = 3 + static_cast<std::uint32_t>(below(8)),
             .keyframe_records = 10 + below(60),
             .keyframe_records_a_machine = 0}) {
  world.remember_casts = true;
  flat_ = world.chart("Flat");
  body_ = world.chart("Body");
  for (const std::string& state : flat_states_) world.state(flat_, state);
  world.state(body_, "Dead");
  world.state(body_, "Alive", StateKind::parallel);
  for (const char* state : {"Alive/Legs/Idle", "Alive/Legs/Jump", "Alive/Arms/Empty", "Alive/Arms/Armed"}) {
    world.state(body_, state);
  }
  for (const char* event : {"Go", "Poke", "Hit"}) world.event(flat_, event);
  world.catalog.add_edge(flat_,
                         {.from = world.state(flat_, "Idle"), .to = {world.state(flat_, "Move/Walk")}});
  spam_ = static_cast<int>(below(3)) * 20;
}

void Story::begin_machine() {
  const std::string name = "unit/" + std::to_string(below(12));
  if (one_in(2)) {
    world.begin(name, flat_, "Idle");
    return;
  }
  const std::uint64_t id = world.begin(name, body_, "Alive/Legs/Idle");
  world.add(id, {.kind = Kind::began, .to = world.state(body_, "Alive/Arms/Empty"), .joined = true});
}

void Story::move(std::uint64_t id, Kind kind, const Extra& extra) {
  const Actor actor = world.cast.at(id);
  const auto state = [&](const std::string& path) { return world.state(actor.chart, path); };
  const EventId event = world.event(actor.chart, one_in(2) ? "Go" : "Hit");
  if (actor.chart == flat_) {
    if (one_in(40)) flat_states_.push_back("Move/Late" + std::to_string(flat_states_.size()));
    const StateId from = actor.stays.front().state;
    const StateId to = state(flat_states_[below(flat_states_.size())]);
    const bool declared = from == state("Idle") && to == state("Move/Walk");
    world.add(id, {.kind = kind, .from = from, .to = to, .event = event, .edge = EdgeId{declared ? 1U : 0U}},
              extra);
    return;
  }
  const auto change = [&](StateId from, StateId to, bool joined, std::optional<StateId> kept = std::nullopt) {
    world.add(id, {.kind = kind, .from = from, .to = to, .event = event, .joined = joined, .kept = kept},
              extra);
  };
  const auto within_region = [&](StateId from, bool joined) {
    const bool legs = path(body_, from).starts_with("Alive/Legs");
    const bool first = one_in(2);
    change(from,
           state(legs ? (first ? "Alive/Legs/Idle" : "Alive/Legs/Jump")
                      : (first ? "Alive/Arms/Empty" : "Alive/Arms/Armed")),
           joined);
  };
  if (actor.stays.size() == 1) {
    change(state("Dead"), state("Alive/Legs/Idle"), false);
    change({}, state("Alive/Arms/Empty"), true, StateId{});
  } else if (one_in(5)) {
    change(actor.stays[0].state, state("Dead"), false);
    change(actor.stays[1].state, {}, true, StateId{});
  } else {
    const std::size_t first = below(2);
    within_region(actor.stays[first].state, false);
    if (one_in(3)) within_region(actor.stays[1 - first].state, true);
  }
}

void Story::act() {
  // Odd seeds have times so small that a pixel can be one microsecond.
  if (one_in(3)) world.tick(Micros(below(GetParam() % 2 == 1 ? 12 : 90'000)));
  if (world.cast.size() < 3 || (world.cast.size() < 8 && one_in(25))) return begin_machine();
  // The first machine lives long and seldom changes.
  const std::uint64_t id = std::next(world.cast.begin(), below(world.cast.size()))->first;
  const Extra extra{.by = one_in(12) ? "qa" : ""};
  const auto roll = id == 1 && !one_in(10) ? 99 : below(100 + spam_);
  if (roll < 50) return move(id, Kind::transition, extra);
  if (roll < 54) return move(id, Kind::rewind, {});
  if (roll < 66)
    return world.set(id, one_in(2) ? "health" : "ammo", static_cast<double>(below(50)), extra.by);
  if (roll < 70) {
    world.add(id, {.kind = Kind::ended});
  } else if (roll < 73) {
    world.add(id, {.kind = world.cast.at(id).paused ? Kind::resumed : Kind::paused}, extra);
  } else if (roll < 76) {
    world.add(id, {.kind = Kind::handled, .event = world.event(world.cast.at(id).chart, "Poke")}, extra);
  } else if (roll < 78) {
    world.add(0, {.kind = Kind::bookmark}, {.text = "mark " + std::to_string(world.facts.size())});
  } else {
    world.refuse(id, one_in(4) ? "Hit" : "Poke",
                 {.by = extra.by,
                  .text = one_in(8) ? "odd" : "",
                  .value = one_in(4) ? std::optional<double>(below(9)) : std::nullopt});
  }
}

void Story::run_batches(int count) {
  for (int batch = 0; batch < count; ++batch) {
    const bool dropped = GetParam() % 3 != 0 && batch % 2 == 1 && batch + 1 < count && one_in(25);
    for (std::uint64_t left = 1 + below(dropped ? 25 : 6); left > 0; --left) act();
    if (dropped) {
      world.drop();
    } else {
      world.send();
    }
  }
}

void Story::play(const std::function<void(const store::View&)>& check) {
  const auto stage = [&](const char* name, const store::View& view) {
    SCOPED_TRACE(name);
    if (!HasFailure()) check(view);
  };
  for (const char* name : {"halfway", "live"}) {
    run_batches(90);
    stage(name, world.builder().view());
  }
  const store::View file = world.close();
  query::set_cache({});
  stage("closed, with no cache", file);
  query::set_cache({.folder = world.cache()});
  stage("closed", file);
  stage("opened again", store::open_file(world.file()));
}

Micros Story::some_time() {
  const Micros time = world.facts[below(world.facts.size())].time + Micros(below(3)) - Micros(1);
  return std::clamp(time, Micros(), world.facts.back().time);
}

Times Story::some_times() {
  if (one_in(4)) return {Micros(), world.facts.back().time};
  const Micros one = some_time();
  const Micros other = one_in(8) ? one : some_time();
  return {std::min(one, other), std::max(one, other)};
}

std::uint64_t Story::some_machine() {
  for (;;) {
    const Fact& fact = world.facts[below(world.facts.size())];
    if (!fact.lost && fact.machine != 0) return fact.machine;
  }
}

const store::Gap* Story::gap_at(Micros time) const {
  for (const store::Gap& gap : world.gaps) {
    if (gap.start_time <= time && time < gap.end_time) return &gap;
  }
  return nullptr;
}

Position Story::position_after(Micros time) const {
  if (const store::Gap* gap = gap_at(time)) return gap->first;
  return std::ranges::count_if(world.facts, [&](const Fact& fact) { return fact.time <= time; });
}

Cast Story::cast_before(Position position) const {
  return position == 0 ? Cast() : *world.facts[position - 1].after;
}

std::string Story::path(ChartId chart, StateId state) const {
  return std::string(world.catalog.chart(chart).path(state));
}

}  // namespace statescope::test
