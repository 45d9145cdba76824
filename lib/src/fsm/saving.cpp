#include <algorithm>
#include <utility>

#include "fsm/core.hpp"
#include "model/detail.hpp"
#include "model/wire.hpp"

namespace statescope::detail {
namespace {

namespace wire = model::wire;
using std::chrono::nanoseconds;

// A save is a protobuf message with these fields, each of which holds names, so that it outlasts its ids.
enum Field : std::uint32_t {
  version = 1,
  leaf,
  history,
  stack,
  timer,
  raised,
  queued,
  deferred,
  timer_count,
  posted,
  end
};
constexpr std::uint64_t save_version = 1;

struct Missing {
  Outcome outcome;
  std::string name;
};

std::string encoded(const Payload& payload) {
  std::string bytes;
  model::encode_value(payload.value(), bytes);
  return bytes;
}

// Turns names back into ids, and throws Missing for one that the chart has lost.
class Reader {
 public:
  explicit Reader(const Tables& chart) : chart_(chart) {}

  [[nodiscard]] StateId state(std::string_view path) const {
    const StateId id = chart_.find(StateRef(path));
    if (id == root && !path.empty())
      throw Missing{{Reason::unknown_state, chart_.no_such_state(path)}, std::string(path)};
    return id;
  }
  [[nodiscard]] EventId event(std::string_view name) const {
    const EventId id = chart_.find(EventRef(name));
    if (raw(id) == 0 && !name.empty())
      throw Missing{{Reason::unknown_event, chart_.no_such_event(name)}, std::string(name)};
    return id;
  }

  [[nodiscard]] Message message(std::string_view bytes) const {
    Message read;
    std::string_view event_name;
    std::string_view path;
    std::string_view value;
    wire::read_fields(bytes, read.type, read.reenter, event_name, path, value);
    read.cause = read.type == Message::Type::event ? Cause::event : Cause::code;
    read.event = event(event_name);
    read.state = state(path);
    read.payload = model::read_value(value);
    return read;
  }

  [[nodiscard]] Timer timer(std::string_view bytes) const {
    Timer read;
    std::uint64_t remainder = 0;
    std::string_view owner;
    std::string_view event_name;
    std::string_view value;
    wire::read_fields(bytes, remainder, owner, read.nth, event_name, value);
    read.due = nanoseconds(std::min(remainder, std::uint64_t{1} << 61U));
    read.owner = state(owner);
    read.event = event(event_name);
    read.payload = model::read_value(value);
    return read;
  }

 private:
  const Tables& chart_;
};

}  // namespace

void Core::save(Memory& into) {
  const Busy busy(*this);
  into = memory_;
  const std::lock_guard lock(posted_mutex_);
  into.posted = posted_;
}

Outcome Core::restore(const Memory& saved) {
  if (depth_ != 0) return {Reason::declined, "a machine cannot be restored from one of its own callbacks"};
  if (saved.chart != memory_.chart) return {Reason::declined, "the checkpoint is empty, or of another chart"};
  const Busy busy(*this);
  const Lease scratch;
  const auto list_leaves = [&](std::vector<StateId>& into) {
    into.clear();
    for (std::size_t i = 0; i < memory_.active.size(); ++i) {
      if (is_leaf(i)) into.push_back(memory_.active[i].state);
    }
  };
  list_leaves(scratch->gone);
  const bool was_running = running();
  memory_ = saved;
  {
    const std::lock_guard lock(posted_mutex_);
    posted_.clear();
    posted_.swap(memory_.posted);
    has_posted_ = !posted_.empty();
    stopped_ = memory_.life == Memory::Life::stopped;
  }
  if (style_) style_->on_restored();
  ++lives_;
  list_leaves(scratch->came);

  Track& track = machine_->track_;
  if (!running()) track.end();
  if (running() && !was_running) track.begin(scratch->came);
  if (!running() || !was_running) return {};
  // A leaf that stays gives way to itself, so that the rewind shows even when no state differs.
  auto& gone = scratch->gone;
  auto& came = scratch->came;
  scratch->steps.clear();
  const auto add = [&](StateId from, StateId to) {
    const StepKey key{.kind = Kind::rewind, .joined = !scratch->steps.empty(), .from = from, .to = to};
    scratch->steps.push_back(binding_->steps.find(binding_->link, key));
  };
  std::erase_if(gone, [&](StateId leaf) {
    const bool stays = std::erase(came, leaf) != 0;
    if (stays) add(leaf, leaf);
    return stays;
  });
  for (std::size_t i = 0; i < std::max(gone.size(), came.size()); ++i) {
    add(i < gone.size() ? gone[i] : root, i < came.size() ? came[i] : root);
  }
  if (!scratch->steps.empty()) write(scratch->steps, {});
  return {};
}

std::string Core::save_by_name() {
  const Busy busy(*this);
  const std::lock_guard lock(posted_mutex_);
  const Tables& chart = tables();
  std::string bytes;
  wire::Writer out(bytes);
  wire::put_nested(out, version, save_version, memory_.life);
  for (const StateId state : leaves()) out.add_string(leaf, chart[state].path);
  for (const auto& [state, remembered] : memory_.history)
    wire::put_nested(out, history, chart[state].path, chart[remembered].path);
  for (const StateId state : memory_.stack) out.add_string(stack, chart[state].path);
  for (const Timer& each : memory_.timers) {
    if (each.callback) continue;
    wire::put_nested(out, timer, static_cast<std::uint64_t>((each.due - memory_.clock).count()),
                     chart[each.owner].path, each.nth, chart.events[raw(each.event)], encoded(each.payload));
  }
  for (const auto& [field, queue] : {std::pair(raised, &memory_.raised),
                                     {queued, &memory_.queued},
                                     {deferred, &memory_.deferred},
                                     {posted, &posted_}}) {
    for (const Message& message : *queue) {
      if (message.unknown_name || raw(message.event) >= chart.events.size()) continue;
      wire::put_nested(out, field, message.type, message.reenter, chart.events[raw(message.event)],
                       chart[message.state].path, encoded(message.payload));
    }
  }
  wire::put_nested(out, timer_count, std::string_view(), chart[root].timers.size());
  for (const Stay& stay : memory_.active)
    wire::put_nested(out, timer_count, chart[stay.state].path, chart[stay.state].timers.size());
  // Written last, so that a save that was cut short is told from a whole one.
  wire::put(out, end, save_version);
  return bytes;
}

Outcome Core::restore_by_name(std::string_view saved) {
  if (depth_ != 0) return restore(memory_);
  const Tables& chart = fresh_tables();
  const Reader reader(chart);
  Memory read{.stays = memory_.stays + 1, .chart = memory_.chart};
  std::vector<StateId> saved_leaves;
  std::vector<std::uint32_t> timers_known(chart.states.size());
  std::uint64_t saved_version = 0;
  std::uint64_t whole = 0;
  const auto into = [&](std::vector<Message>& queue) {
    return [&](wire::Field& field) { queue.push_back(reader.message(field.bytes())); };
  };
  try {
    wire::read_fields(
        saved, [&](wire::Field& field) { wire::read_fields(field.bytes(), saved_version, read.life); },
        [&](wire::Field& field) { saved_leaves.push_back(reader.state(field.bytes())); },
        [&](wire::Field& field) {
          std::string_view state;
          std::string_view remembered;
          wire::read_fields(field.bytes(), state, remembered);
          read.history.emplace_back(reader.state(state), reader.state(remembered));
        },
        [&](wire::Field& field) { read.stack.push_back(reader.state(field.bytes())); },
        [&](wire::Field& field) { read.timers.push_back(reader.timer(field.bytes())); }, into(read.raised),
        into(read.queued), into(read.deferred),
        [&](wire::Field& field) {
          std::string_view state;
          std::uint32_t count = 0;
          wire::read_fields(field.bytes(), state, count);
          timers_known[raw(chart.find(StateRef(state)))] += count;
        },
        into(read.posted), whole);
  } catch (const model::Malformed&) {
    whole = 0;
  } catch (Missing& missing) {
    const Busy busy(*this);
    refuse({.cause = Cause::none, .unknown_name = std::make_shared<const std::string>(missing.name)},
           missing.outcome.reason);
    return std::move(missing.outcome);
  }
  if (saved_version != save_version || whole != save_version || read.life > Memory::Life::stopped ||
      std::ranges::count(saved_leaves, root) != 0 || (!read.stack.empty() && read.stack.back() != root)) {
    return {Reason::bad_value, "these bytes are not a whole save of a machine"};
  }
  std::erase_if(read.history, [&](const auto& entry) {
    return !chart[entry.first].is_history() || chart[entry.second].is_history() ||
           !chart.below(entry.second, chart[entry.first].parent);
  });

  // A leaf that has since gained children, or sibling regions, gets their defaults.
  const Lease scratch;
  scratch->targets = saved_leaves;
  scratch->transitions.push_back({.target_count = static_cast<std::uint32_t>(saved_leaves.size())});
  plan_enters(*scratch);
  for (const StateId state : scratch->enters) {
    const StateId parent = chart[state].parent;
    const auto sibling =
        std::ranges::find(read.active, parent, [&](const Stay& stay) { return chart[stay.state].parent; });
    if (sibling != read.active.end() &&
        !(parent == root ? chart.options.several_active : chart[parent].is_parallel())) {
      return {Reason::bad_value, "the save has both " + chart[sibling->state].path + " and " +
                                     chart[state].path + " active, which this chart does not allow"};
    }
    read.active.push_back({state, read.stays});
  }
  scratch->enters.push_back(root);
  std::erase_if(read.timers, [&](const Timer& each) {
    return std::ranges::count(scratch->enters, each.owner) == 0 || each.nth > chart[each.owner].timers.size();
  });
  // Timers that a state has gained start now.
  for (const StateId state : scratch->enters) {
    for (std::uint32_t known = timers_known[raw(state)]; known < chart[state].timers.size(); ++known) {
      read.timers.push_back(
          {.due = chart[state].timers[known]->after->load(), .owner = state, .nth = known + 1});
    }
  }
  std::ranges::stable_sort(read.timers, {}, &Timer::due);
  return restore(read);
}

}  // namespace statescope::detail
