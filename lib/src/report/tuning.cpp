#include "report/tuning.hpp"

#include <algorithm>
#include <cmath>

#include "model/detail.hpp"
#include "model/names.hpp"
#include "model/words.hpp"
#include "report/hub.hpp"

namespace statescope::detail {
namespace {

Outcome wrong_type(const ValueDef& def, const Value& value) {
  return {Reason::bad_value, model::describe(value) + " does not fit the " +
                                 std::string(model::word(def.type)) + " \"" + def.name + "\""};
}

Outcome check_range(const ValueDef& def, const Value& value) {
  const auto inside = [&](double number) {
    return std::isfinite(number) && number >= def.min.value_or(number) && number <= def.max.value_or(number);
  };
  const auto number = from_value<double>(value);
  const auto* vector = std::get_if<Vector>(&value);
  if (number ? inside(*number)
             : vector == nullptr ||
                   std::all_of(vector->parts.begin(), vector->parts.begin() + vector->size, inside)) {
    return {};
  }
  const std::string range = def.min && def.max
                                ? "between " + model::describe(*def.min) + " and " + model::describe(*def.max)
                                : "finite";
  return {Reason::bad_value, "\"" + def.name + "\" must be " + range + ", not " + model::describe(value)};
}

Outcome set_choice(const Sample& sample, const Value& value) {
  const ValueDef& def = sample.entry->def;
  const auto* name = std::get_if<std::string>(&value);
  const auto number = from_value<std::size_t>(value);
  std::string choices;
  for (std::size_t i = 0; i < def.choices.size(); ++i) {
    if (name != nullptr ? model::same_name(*name, def.choices[i]) : number == i) {
      const bool taken = sample.set(static_cast<std::int64_t>(i)) || sample.set(def.choices[i]);
      return taken ? Outcome{} : wrong_type(def, value);
    }
    choices += (i == 0 ? "" : ", ") + def.choices[i];
  }
  return {Reason::bad_value, "\"" + def.name + "\" is one of " + choices + ", not " + model::describe(value)};
}

Outcome set_exposed(const Sample& sample, const Value& value) {
  const ValueDef& def = sample.entry->def;
  if (!def.tunable) {
    return {Reason::not_allowed, "\"" + def.name + "\" is not tunable; expose it with .tunable()"};
  }
  if (def.type == ValueType::enumeration) return set_choice(sample, value);
  if (Outcome range = check_range(def, value); !range) return range;
  return sample.set(value) ? Outcome{} : wrong_type(def, value);
}

Outcome set_timer(Node& node, const ValueEntry& timer, const Command& command) {
  const auto seconds = from_value<double>(command.value);
  if (!seconds) return wrong_type(timer.def, command.value);
  if (Outcome range = check_range(timer.def, command.value); !range) return range;
  timer.set_timer(*seconds);
  std::uint64_t after_all = never;
  node.hub().append_value(after_all, 0, timer.step, *seconds, command.by);
  return {};
}

}  // namespace

Outcome set_value(Node& node, const Command& command) {
  if (const Sample* sample = node.find_value(command.name)) {
    Hub& hub = node.hub();
    const MachineId id = node.id;
    // What changed earlier is not the sender's doing.
    node.record_values();
    Outcome outcome = set_exposed(*sample, command.value);
    // A setter is the game's own code, and may have ended the machine.
    if (Node* alive = hub.find(id)) alive->record_values(command.by);
    return outcome;
  }

  model::Nearest nearest(command.name);
  for (const Sample& sample : node.values) nearest.consider(sample.entry->def.name);
  std::unique_lock lock(node.chart->mutex);
  for (const ValueEntry& entry : node.chart->values) {
    if (!entry.set_timer) continue;
    if (model::same_name(entry.def.name, command.name)) {
      lock.unlock();
      return set_timer(node, entry, command);
    }
    nearest.consider(entry.def.name);
  }
  return {Reason::unknown_value,
          "no value \"" + command.name + "\" in machine " + node.name + nearest.hint()};
}

}  // namespace statescope::detail
