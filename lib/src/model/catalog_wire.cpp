#include "model/catalog_wire.hpp"

#include <algorithm>
#include <utility>

#include "model/wire.hpp"

namespace statescope::model {
namespace {

using wire::Field;
using wire::put;
using wire::put_fields;
using wire::Writer;

enum Part : std::uint32_t { charts = 1, states, events, edges, values, steps };

template <class Fill>
std::string definition(Part part, Fill fill) {
  std::string message;
  Writer catalog(message);
  {
    Writer out(catalog, part);
    fill(out);
  }
  return message;
}

// False for a definition that the catalog already holds.
bool is_next(std::uint32_t id, std::size_t count, const char* what) {
  if (id == 0 || id > count + 1) {
    throw Malformed(std::string(what) + " " + std::to_string(id) + " is out of order; the next id is " +
                    std::to_string(count + 1));
  }
  return id == count + 1;
}

const ChartDef& chart_of(const Catalog& catalog, ChartId id) {
  if (raw(id) > catalog.chart_count())
    throw Malformed("chart " + std::to_string(raw(id)) + " is not defined");
  return catalog.chart(id);
}

bool merge_chart(Catalog& catalog, std::string_view message) {
  std::uint32_t id = 0;
  std::string name;
  wire::read_fields(message, id, name);
  return is_next(id, catalog.chart_count(), "chart") && raw(catalog.add_chart(std::move(name))) != 0;
}

bool merge_state(Catalog& catalog, std::string_view message) {
  ChartId chart{};
  std::uint32_t id = 0;
  StateDef state;
  wire::read_fields(message, chart, id, state.parent, state.name, state.kind, state.initial, state.added,
                    state.limit, state.resting);
  return is_next(id, chart_of(catalog, chart).states.size(), "state") &&
         raw(catalog.add_state(chart, std::move(state))) != 0;
}

bool merge_event(Catalog& catalog, std::string_view message) {
  ChartId chart{};
  std::uint32_t id = 0;
  std::string name;
  wire::read_fields(message, chart, id, name);
  return is_next(id, chart_of(catalog, chart).events.size(), "event") &&
         raw(catalog.add_event(chart, std::move(name))) != 0;
}

bool merge_edge(Catalog& catalog, std::string_view message) {
  ChartId chart{};
  std::uint32_t id = 0;
  EdgeDef edge;
  wire::read_fields(
      message, chart, id, edge.from,
      [&](Field& to) { to.each_number([&](std::uint64_t state) { edge.to.push_back(StateId(state)); }); },
      edge.event, [&](Field& after) { after.into(edge.after.emplace()); }, edge.guard);
  return is_next(id, chart_of(catalog, chart).edges.size(), "edge") &&
         raw(catalog.add_edge(chart, std::move(edge))) != 0;
}

bool merge_value(Catalog& catalog, std::string_view message) {
  std::uint32_t id = 0;
  ValueDef value;
  wire::read_fields(
      message, id, value.chart, value.name, value.type, value.tunable,
      [&](Field& min) { value.min = min.real(); }, [&](Field& max) { value.max = max.real(); },
      [&](Field& choice) { value.choices.emplace_back(choice.bytes()); }, value.edge);
  return is_next(id, catalog.value_count(), "value") && raw(catalog.add_value(std::move(value))) != 0;
}

bool merge_step(Catalog& catalog, std::string_view message) {
  std::uint32_t id = 0;
  Step step;
  const auto read_guard = [&](Field& field) {
    GuardResult& guard = step.guards.emplace_back();
    wire::read_fields(field.bytes(), guard.edge, guard.passed);
  };
  wire::read_fields(
      message, id, step.chart, step.kind, step.from, step.to, step.event, step.edge, step.cause, step.reason,
      step.joined, [&](Field& kept) { kept.into(step.kept.emplace()); }, read_guard, step.file, step.line,
      step.value);
  return is_next(id, catalog.step_count(), "step") && raw(catalog.add_step(std::move(step))) != 0;
}

}  // namespace

std::string encode_chart(const Catalog& catalog, ChartId id) {
  return definition(charts, [&](Writer& out) { put_fields(out, id, catalog.chart(id).name); });
}

std::string encode_state(const Catalog& catalog, ChartId chart, StateId id) {
  const StateDef& state = catalog.chart(chart).state(id);
  return definition(states, [&](Writer& out) {
    put_fields(out, chart, id, state.parent, state.name, state.kind, state.initial, state.added, state.limit,
               state.resting);
  });
}

std::string encode_event(const Catalog& catalog, ChartId chart, EventId id) {
  return definition(events, [&](Writer& out) { put_fields(out, chart, id, catalog.chart(chart).event(id)); });
}

std::string encode_edge(const Catalog& catalog, ChartId chart, EdgeId id) {
  const EdgeDef& edge = catalog.chart(chart).edge(id);
  return definition(edges, [&](Writer& out) {
    put_fields(out, chart, id, edge.from);
    for (const StateId to : edge.to) put(out, 4, to);
    put(out, 5, edge.event);
    if (edge.after) out.add_uint64(6, edge.after->count());
    put(out, 7, edge.guard);
  });
}

std::string encode_value_def(const Catalog& catalog, ValueId id) {
  const ValueDef& value = catalog.value(id);
  return definition(values, [&](Writer& out) {
    put_fields(out, id, value.chart, value.name, value.type, value.tunable);
    if (value.min) out.add_double(6, *value.min);
    if (value.max) out.add_double(7, *value.max);
    for (const auto& choice : value.choices) out.add_string(8, choice);
    put(out, 9, value.edge);
  });
}

std::string encode_step(const Catalog& catalog, StepId id) {
  const Step& step = catalog.step(id);
  return definition(steps, [&](Writer& out) {
    put_fields(out, id, step.chart, step.kind, step.from, step.to, step.event, step.edge, step.cause,
               step.reason, step.joined);
    out.add_uint32(11, raw(*step.kept));
    for (const GuardResult& guard : step.guards) wire::put_nested(out, 12, guard.edge, guard.passed);
    put(out, 13, step.file);
    put(out, 14, step.line);
    put(out, 15, step.value);
  });
}

bool merge_catalog(Catalog& catalog, std::string_view message) {
  std::size_t room = SIZE_MAX;
  return merge_catalog(catalog, message, room);
}

bool merge_catalog(Catalog& catalog, std::string_view message, std::size_t& room) {
  bool grew = false;
  std::uint32_t part = charts;
  for (const auto merge : {merge_chart, merge_state, merge_event, merge_edge, merge_value, merge_step}) {
    wire::read(message, [&](Field& field) {
      if (field.tag() != part) return;
      const std::string_view fields = field.bytes();
      if (!merge(catalog, fields)) return;
      grew = true;
      std::size_t cost = 128 + 4 * fields.size();
      if (part == states) {
        // A state's path repeats the names of all those above it.
        ChartId chart{};
        wire::read_fields(fields, chart);
        cost += catalog.chart(chart).paths.back().size();
      }
      room -= std::min(room, cost);
      if (room == 0) throw Malformed("the definitions take more than 256 MiB; use fewer or shorter names");
    });
    ++part;
  }
  return grew;
}

}  // namespace statescope::model
