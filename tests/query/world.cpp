#include "tests/query/world.hpp"

#include <google/protobuf/text_format.h>

#include <cmath>
#include <random>
#include <set>
#include <utility>

#include "model/catalog_wire.hpp"
#include "server/query/cache.hpp"

namespace statescope::test {

World::World(store::Sizes sizes)
    : folder_(std::filesystem::temp_directory_path() /
              ("statescope-query-" + std::to_string(std::random_device{}()))) {
  std::filesystem::create_directory(folder_);
  query::set_cache({.folder = cache()});
  pb::Hello hello;
  hello.set_protocol(1);
  hello.set_recording("test-world");
  builder_ = std::make_unique<ingest::Builder>(file(), hello, sizes);
}

World::~World() {
  builder_.reset();
  query::set_cache({});
  std::filesystem::remove_all(folder_);
}

ChartId World::chart(const std::string& name) {
  for (std::uint32_t id = 1; id <= catalog.chart_count(); ++id) {
    if (catalog.chart(ChartId{id}).name == name) return ChartId{id};
  }
  return catalog.add_chart(name);
}

StateId World::state(ChartId chart, const std::string& path, StateKind kind) {
  if (path.empty()) return {};
  const auto& paths = catalog.chart(chart).paths;
  if (const auto known = std::ranges::find(paths, path); known != paths.end()) {
    return static_cast<StateId>(known - paths.begin() + 1);
  }
  const std::size_t slash = path.rfind('/');
  const StateId parent = slash == std::string::npos ? StateId{} : state(chart, path.substr(0, slash));
  return catalog.add_state(chart,
                           {.parent = parent, .name = path.substr(slash + 1), .kind = kind, .added = now});
}

EventId World::event(ChartId chart, const std::string& name) {
  if (name.empty()) return {};
  const EventId known = catalog.chart(chart).find_event(name);
  return raw(known) != 0 ? known : catalog.add_event(chart, name);
}

void World::tick(Micros length) {
  now += length;
  ++frame;
}

std::uint64_t World::begin(const std::string& name, ChartId chart, const std::string& path) {
  std::set<model::Slot> used;
  for (const auto& [id, actor] : cast) used.insert(actor.slot);
  model::Slot slot = lowest_slot;
  while (used.contains(slot)) ++slot;
  cast[++last_id_] = {.name = name, .chart = chart, .slot = slot};
  add(last_id_, {.kind = Kind::began, .to = state(chart, path)});
  return last_id_;
}

const Fact& World::add(std::uint64_t machine, Step step, const Extra& extra) {
  const Actor game;
  const Actor& actor = machine == 0 ? game : cast.at(machine);
  if (machine != 0) step.chart = actor.chart;
  if (!step.kept) step.kept = catalog.chart(step.chart).above_both(step.from, step.to);
  std::uint32_t id = 1;
  while (id <= catalog.step_count() && catalog.step(StepId{id}) != step) ++id;
  if (id > catalog.step_count()) catalog.add_step(step);

  const Micros wall = now + Micros(1'000'000);
  const std::uint32_t wall_offset = facts.size() % 3;
  batch_.slots.push_back(actor.slot);
  batch_.steps.push_back(id);
  batch_.wall_offsets.push_back(wall_offset);
  batch_.stamp({.time = now, .frame = frame, .wall = wall});
  std::string value;
  if (extra.value) model::encode_value(*extra.value, value);
  model::Detail detail{.value = value, .by = extra.by, .text = extra.text, .sender = extra.sender};
  if (step.kind == Kind::began && !step.joined) {
    detail.machine = MachineId{machine};
    detail.name = actor.name;
  }
  std::string bytes;
  model::encode_detail(detail, bytes);
  if (!bytes.empty()) batch_.add_detail(bytes);

  facts.push_back(
      {facts.size(), now, frame, wall + Micros(wall_offset), machine, actor.name, StepId{id}, step, extra});
  if (machine != 0) account(facts.back());
  if (remember_casts) facts.back().after = std::make_shared<const Cast>(cast);
  return facts.back();
}

void World::account(Fact& fact) {
  Actor& actor = cast.at(fact.machine);
  const Step& step = fact.step;
  if (step.kind == Kind::began || step.kind == Kind::transition || step.kind == Kind::rewind) {
    const auto leaving = std::ranges::find(actor.stays, step.from, &Stay::state);
    if (leaving != actor.stays.end()) {
      fact.left = {*leaving};
      actor.stays.erase(leaving);
    }
    if (raw(step.to) != 0) actor.stays.push_back({step.to, now, fact.position});
  } else if (step.kind == Kind::value) {
    actor.values[catalog.value(step.value).name] = *fact.extra.value;
  } else if (step.kind == Kind::paused || step.kind == Kind::resumed) {
    actor.paused = step.kind == Kind::paused;
  } else if (step.kind == Kind::ended) {
    fact.left = actor.stays;
    cast.erase(fact.machine);
  }
}

const Fact& World::go(std::uint64_t machine, const std::string& path, const std::string& event_name,
                      const Extra& extra) {
  const Actor& actor = cast.at(machine);
  return add(machine,
             {.from = actor.stays.front().state,
              .to = state(actor.chart, path),
              .event = event(actor.chart, event_name),
              .cause = event_name.empty() ? Cause::timer : Cause::event},
             extra);
}

void World::refuse(std::uint64_t machine, const std::string& event_name, const Extra& extra) {
  const Actor& actor = cast.at(machine);
  add(machine,
      {.kind = Kind::refusal,
       .from = actor.stays.front().state,
       .event = event(actor.chart, event_name),
       .reason = Reason::no_transition},
      extra);
}

void World::set(std::uint64_t machine, const std::string& name, double value, const std::string& by) {
  const ChartId owner = cast.at(machine).chart;
  const auto is_it = [&](const ValueDef& def) { return def.chart == owner && def.name == name; };
  std::uint32_t id = 1;
  while (id <= catalog.value_count() && !is_it(catalog.value(ValueId{id}))) ++id;
  if (id > catalog.value_count()) catalog.add_value({.chart = owner, .name = name});
  add(machine, {.kind = Kind::value, .value = ValueId{id}}, {.by = by, .value = value});
}

void World::send_catalog() {
  std::size_t definitions = catalog.chart_count() + catalog.value_count() + catalog.step_count();
  for (std::uint32_t id = 1; id <= catalog.chart_count(); ++id)
    definitions += catalog.chart(ChartId{id}).states.size();
  if (std::exchange(definitions_sent_, definitions) == definitions) return;
  std::string message;
  for (std::uint32_t id = 1; id <= catalog.chart_count(); ++id) {
    const ChartId chart{id};
    const model::ChartDef& def = catalog.chart(chart);
    message += model::encode_chart(catalog, chart);
    for (std::uint32_t n = 1; n <= def.states.size(); ++n)
      message += model::encode_state(catalog, chart, StateId{n});
    for (std::uint32_t n = 1; n <= def.events.size(); ++n)
      message += model::encode_event(catalog, chart, EventId{n});
    for (std::uint32_t n = 1; n <= def.edges.size(); ++n)
      message += model::encode_edge(catalog, chart, EdgeId{n});
  }
  for (std::uint32_t id = 1; id <= catalog.value_count(); ++id)
    message += model::encode_value_def(catalog, ValueId{id});
  for (std::uint32_t id = 1; id <= catalog.step_count(); ++id)
    message += model::encode_step(catalog, StepId{id});
  builder_->take_catalog(message);
}

void World::send() {
  send_catalog();
  if (batch_.size() == 0) return;
  states_.apply(catalog, batch_, 0, batch_.size());
  builder_->take_records(batch_);
  batch_.clear(facts.size());
}

void World::drop() {
  send_catalog();
  gaps.push_back({batch_.first, batch_.end(), states_.time, facts.back().time});
  states_.apply(catalog, batch_, 0, batch_.size());
  for (const std::string& part : model::encode_snapshot(states_)) builder_->take_snapshot(part);
  for (Position position = batch_.first; position < facts.size(); ++position) facts[position].lost = true;
  batch_.clear(facts.size());
}

store::View World::close() {
  send();
  pb::GameMessage goodbye;
  goodbye.mutable_goodbye()->set_position(facts.size());
  builder_->take(goodbye);
  builder_->close();
  builder_.reset();
  return store::open_file(file());
}

pb::Reply ask(const store::View& view, const std::string& request) {
  pb::Request parsed;
  if (!google::protobuf::TextFormat::ParseFromString(request, &parsed)) throw std::invalid_argument(request);
  return query::answer(view, parsed, {});
}

std::string seconds(Micros time) { return std::to_string(store::to_seconds(time)); }

Micros micros(double seconds) { return Micros(std::llround(seconds * 1e6)); }

}  // namespace statescope::test
