#include "server/ingest/reports.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "model/catalog_wire.hpp"
#include "model/names.hpp"

namespace statescope::ingest {
namespace {

using model::lower_case;
using model::Malformed;

// The id that `table` has for `key`, which `add` makes the first time.
template <class Table, class Add>
auto intern(Table& table, const typename Table::key_type& key, Add add) {
  const auto found = table.find(key);
  return found != table.end() ? found->second : table.emplace(key, add()).first->second;
}

ValueType type_of(const pb::Value& value) {
  if (value.has_number()) return ValueType::number;
  if (value.has_integer()) return ValueType::integer;
  if (value.has_boolean()) return ValueType::boolean;
  return value.has_vector() ? ValueType::vector : ValueType::text;
}

pb::Value within_limit(pb::Value value) {
  if (value.has_text() || value.has_json()) {
    const std::string& text = value.has_text() ? value.text() : value.json();
    if (text.size() > model::max_text_bytes) {
      value.set_text(model::repaired(text));
      value.set_truncated(true);
    }
  }
  return value;
}

}  // namespace

Reports::Reports(const store::View& view) : started_(std::llround(view.info().started() * 1e6)) {
  const model::Catalog& catalog = view.catalog();
  for (std::uint32_t id = 1; id <= catalog.chart_count(); ++id) {
    const model::ChartDef& chart = catalog.chart(ChartId{id});
    charts_[chart.name] = ChartId{id};
    std::uint32_t count = 0;
    for (const std::string& path : chart.paths) states_[{ChartId{id}, lower_case(path)}] = StateId{++count};
    count = 0;
    for (const std::string& name : chart.events) events_[{ChartId{id}, lower_case(name)}] = EventId{++count};
  }
  for (std::uint32_t id = 1; id <= catalog.value_count(); ++id) {
    const ValueDef& value = catalog.value(ValueId{id});
    values_[{value.chart, lower_case(value.name)}] = ValueId{id};
  }
  for (std::uint32_t id = 1; id <= catalog.step_count(); ++id) steps_[catalog.step(StepId{id})] = StepId{id};

  const model::Machines states = view.states_before(view.end());
  for (; slot_count_ < states.slot_count(); ++slot_count_) {
    if (states.live(slot_count_)) {
      slots_[states.facts(slot_count_).name] = slot_count_;
    } else {
      free_slots_.push_back(slot_count_);
    }
  }
  view.each_life([&](const store::Life& latest) {
    last_machine_ = raw(latest.id);
    return false;
  });
}

Reports::Result Reports::translate(const pb::Report& report, int begin, const store::Writer& writer,
                                   Micros arrived) {
  arrived_ = arrived;
  known_ = &writer.catalog();
  machines_ = writer.states();
  result_ = {};
  result_.records.first = machines_.position;
  for (int index = begin; index < report.entries_size(); ++index) {
    try {
      add(report.entries(index));
    } catch (const Malformed& wrong) {
      throw Malformed("entry " + std::to_string(index) + ": " + wrong.what());
    }
  }
  return std::move(result_);
}

void Reports::add(const Entry& entry) {
  if (!pb::Kind_IsValid(entry.kind()) || !pb::Reason_IsValid(entry.reason())) {
    throw Malformed("unknown kind or reason");
  }
  const model::Stamp stamp = stamp_of(entry);
  machines_.time = stamp.time;
  Step step;
  if (entry.kind() != pb::KIND_UNSPECIFIED) step.kind = static_cast<Kind>(entry.kind());
  pb::Detail detail;
  detail.set_by(model::repaired(entry.by()));
  if (entry.has_value()) *detail.mutable_value() = within_limit(entry.value());

  model::Slot slot = 0;
  if (step.kind == Kind::bookmark) {
    detail.set_text(model::repaired(entry.text()));
  } else if (const auto live = slots_.find(entry.machine()); live == slots_.end()) {
    slot = begin_machine(entry, step, detail);
  } else {
    slot = live->second;
    describe(entry, slot, step, detail);
  }

  model::Records& records = result_.records;
  records.slots.push_back(slot);
  records.steps.push_back(raw(step_id(std::move(step))));
  if (const std::string bytes = detail.SerializeAsString(); !bytes.empty()) records.add_detail(bytes);
  records.stamp(stamp);
  machines_.check(catalog(), records, records.size() - 1);
  machines_.apply(catalog(), records, records.size() - 1, records.size());
}

model::Stamp Reports::stamp_of(const Entry& entry) const {
  model::Stamp stamp{.frame = entry.frame(), .wall = arrived_};
  if (!entry.has_time()) {
    stamp.time = std::max(machines_.time, stamp.wall - started_);
    return stamp;
  }
  if (std::isnan(entry.time()) || entry.time() < 0 || entry.time() > 9e9) {
    throw Malformed("time must be from 0 to 9e9 seconds");
  }
  stamp.time = Micros(std::llround(entry.time() * 1e6));
  if (stamp.time < machines_.time) throw Malformed("its time is before that of the entry before it");
  return stamp;
}

model::Slot Reports::begin_machine(const Entry& entry, Step& step, pb::Detail& detail) {
  if (entry.machine().empty() || entry.machine().size() > model::max_text_bytes) {
    throw Malformed("\"machine\" must be a name of 1 to 1,024 bytes");
  }
  if ((step.kind != Kind::transition && step.kind != Kind::began) || entry.to().empty()) {
    throw Malformed("a machine's first entry must be a transition with \"to\", unlike that of " +
                    entry.machine());
  }
  step.kind = Kind::began;
  step.chart = chart_id(entry.chart().empty() ? entry.machine() : entry.chart());
  step.to = state_id(step.chart, entry.to());
  detail.set_machine(++last_machine_);
  detail.set_name(entry.machine());
  if (entry.has_supports()) *detail.mutable_supports() = entry.supports();
  if (free_slots_.empty()) free_slots_.push_back(slot_count_++);
  const model::Slot slot = free_slots_.back();
  free_slots_.pop_back();
  return slots_[entry.machine()] = slot;
}

void Reports::describe(const Entry& entry, model::Slot slot, Step& step, pb::Detail& detail) {
  const model::Machines::Cell cell = machines_.cells()[slot];
  step.chart = cell.chart;
  switch (step.kind) {
    case Kind::ended:
      slots_.erase(entry.machine());
      free_slots_.push_back(slot);
      return;
    case Kind::value:
      step.value = value_id(cell.chart, entry);
      return;
    case Kind::began:
      if (result_.records.size() == 0 || result_.records.slots.back() != slot ||
          catalog().step(StepId{result_.records.steps.back()}).kind != Kind::began) {
        throw Malformed("end a machine before it begins again: " + entry.machine());
      }
      step.joined = true;
      step.to = state_id(cell.chart, entry.to());
      return;
    case Kind::transition:
      if (entry.to().empty()) throw Malformed("a transition needs \"to\"");
      if (!entry.event().empty()) step.cause = Cause::event;
      break;
    case Kind::refusal:
      step.reason =
          entry.reason() == pb::REASON_UNSPECIFIED ? Reason::declined : static_cast<Reason>(entry.reason());
      break;
    case Kind::handled:
      break;
    default:
      throw Malformed("its kind must be transition, refusal, handled, value, ended or bookmark");
  }
  step.from = entry.from().empty() ? cell.leaf : state_id(cell.chart, entry.from());
  // A name that the game does not know must not become part of its chart.
  if (step.reason == Reason::unknown_state) {
    detail.set_text(model::repaired(entry.to()));
  } else {
    step.to = state_id(cell.chart, entry.to());
  }
  if (step.reason == Reason::unknown_event) {
    detail.set_text(model::repaired(entry.event()));
  } else {
    step.event = event_id(cell.chart, entry.event());
  }
}

model::Catalog& Reports::growing() {
  if (!result_.catalog) result_.catalog = *known_;
  return *result_.catalog;
}

ChartId Reports::chart_id(const std::string& name) {
  return intern(charts_, name, [&] {
    const ChartId id = growing().add_chart(name);
    result_.definitions += model::encode_chart(catalog(), id);
    return id;
  });
}

StateId Reports::state_id(ChartId chart, std::string_view path) {
  StateId state{};
  for (std::size_t start = 0; start < path.size();) {
    const std::size_t end = std::min(path.find('/', start), path.size());
    if (end == start) throw Malformed("a state's path has an empty name: " + std::string(path));
    state = intern(states_, {chart, lower_case(path.substr(0, end))}, [&] {
      const StateId id = growing().add_state(
          chart,
          {.parent = state, .name = std::string(path.substr(start, end - start)), .added = machines_.time});
      result_.definitions += model::encode_state(catalog(), chart, id);
      return id;
    });
    start = end + 1;
  }
  return state;
}

EventId Reports::event_id(ChartId chart, const std::string& name) {
  if (name.empty()) return {};
  return intern(events_, {chart, lower_case(name)}, [&] {
    const EventId id = growing().add_event(chart, name);
    result_.definitions += model::encode_event(catalog(), chart, id);
    return id;
  });
}

ValueId Reports::value_id(ChartId chart, const Entry& entry) {
  if (entry.text().empty() || !entry.has_value())
    throw Malformed("a value needs its name in \"text\", and \"value\"");
  return intern(values_, {chart, lower_case(entry.text())}, [&] {
    const ValueId id =
        growing().add_value({.chart = chart, .name = entry.text(), .type = type_of(entry.value())});
    result_.definitions += model::encode_value_def(catalog(), id);
    return id;
  });
}

StepId Reports::step_id(Step step) {
  // As the catalog fills it in, so that the steps of a resumed recording are found again.
  step.kept =
      step.kind == Kind::began ? StateId{} : catalog().chart(step.chart).above_both(step.from, step.to);
  return intern(steps_, step, [&] {
    const StepId id = growing().add_step(step);
    result_.definitions += model::encode_step(catalog(), id);
    return id;
  });
}

}  // namespace statescope::ingest
