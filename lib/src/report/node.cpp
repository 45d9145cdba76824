#include "report/node.hpp"

#include <algorithm>
#include <cmath>

#include "model/detail.hpp"
#include "model/names.hpp"
#include "report/hub.hpp"

namespace statescope::detail {
namespace {

bool same_def(const ValueDef& a, const ValueDef& b) {
  return a.name == b.name && a.type == b.type && a.tunable == b.tunable && a.min == b.min && a.max == b.max &&
         a.choices == b.choices && a.edge == b.edge;
}

bool same_value(const Value& a, const Value& b) {
  const auto* x = std::get_if<double>(&a);
  const auto* y = std::get_if<double>(&b);
  return x != nullptr && y != nullptr ? *x == *y || (std::isnan(*x) && std::isnan(*y)) : a == b;
}

// An enum is recorded by its name, where it has one.
Value labelled(Value value, const ValueDef& def) {
  const auto* number = std::get_if<std::int64_t>(&value);
  if (number == nullptr || *number < 0 || *number >= std::ssize(def.choices)) return value;
  return def.choices[*number];
}

}  // namespace

ChartEntry::ChartEntry(std::shared_ptr<Hub> owner, std::string_view name)
    : hub(std::move(owner)), id(hub->definitions().add_chart(name)), ended(intern({.kind = Kind::ended})) {}

StepId ChartEntry::intern(Step step) const {
  step.chart = id;
  return hub->definitions().intern(std::move(step));
}

const ValueEntry& ChartEntry::add_value(ValueDef def, std::function<void(Duration)> set_timer) {
  def.chart = id;
  const std::lock_guard lock(mutex);
  for (const ValueEntry& known : values) {
    if (same_def(known.def, def)) return known;
  }
  const StepId step = intern({.kind = Kind::value, .value = hub->definitions().add_value(def)});
  return values.emplace_back(ValueEntry{std::move(def), step, std::move(set_timer)});
}

void Node::update_fast_path() noexcept {
  parked_ticket = ticket();
  track->ticket_ = live() && (!values.empty() || pause != Pause::none) ? never : parked_ticket;
}

void Node::append(std::span<const StepId> steps, const Extra& extra) {
  hub().append(ticket(), track->slot_, steps, extra);
}

void Node::append(Step step, const Extra& extra) {
  const StepId id = chart->intern(std::move(step));
  append({&id, 1}, extra);
}

void Node::record_values(std::string_view by) {
  for (Sample& sample : values) {
    Value now = labelled(sample.get(), sample.entry->def);
    if (same_value(now, sample.last)) continue;
    sample.last = std::move(now);
    hub().append_value(ticket(), track->slot_, sample.entry->step, sample.last, by);
  }
}

Sample* Node::find_value(std::string_view wanted) {
  const auto found = std::ranges::find_if(
      values, [&](const Sample& sample) { return model::same_name(sample.entry->def.name, wanted); });
  return found == values.end() ? nullptr : &*found;
}

bool Node::set_pause(Pause now) {
  const bool changes = (pause == Pause::none) != (now == Pause::none);
  if (!live()) return false;
  if (changes || now == Pause::game) pause = now;
  if (!changes) return false;
  update_fast_path();
  append({.kind = now == Pause::none ? Kind::resumed : Kind::paused});
  return true;
}

}  // namespace statescope::detail
