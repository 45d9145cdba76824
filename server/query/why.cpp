// How a machine got to its state and what it has refused since, as records and as sentences.

#include "model/detail.hpp"
#include "model/words.hpp"
#include "server/query/brief.hpp"
#include "server/query/queries.hpp"
#include "server/query/resolve.hpp"
#include "server/seconds.hpp"

namespace statescope::query {
namespace {

constexpr std::uint32_t most_refusals = 1'000;
constexpr int refusals_told = 10;

std::string describe(const pb::Value& value) { return brief(model::read_value(value.SerializeAsString())); }

// Such as " (a, b)", or nothing for no items.
template <class Items, class Tell>
std::string listed(const char* opening, const Items& items, const char* closing, Tell tell) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? opening : ", ") + tell(item);
  return text.empty() ? text : text + closing;
}

std::string evidence(const pb::Record& record) {
  return listed(" (", record.guards(), ")",
                [](const pb::Record::Guard& guard) {
                  return guard.name() + (guard.passed() ? " passed" : " refused");
                }) +
         listed(" (bids: ", record.bids(), ")",
                [](const pb::Record::Bid& bid) { return bid.state() + " " + brief(bid.bid()); });
}

std::string origin(const pb::Record& record) {
  std::string text;
  if (!record.file().empty()) text += " at " + record.file() + ":" + std::to_string(record.line());
  if (!record.by().empty()) text += ", sent by " + record.by();
  return text;
}

std::string cause(const pb::Record& record) {
  const std::string event = record.event() + (record.has_value() ? " with " + describe(record.value()) : "");
  switch (record.cause()) {
    case pb::CAUSE_TIMER:
      return " when a timer ran out";
    case pb::CAUSE_CODE:
      return " because the game asked";
    case pb::CAUSE_BID:
      return " by winning the bidding on " + event;
    case pb::CAUSE_COMMAND:
      return " by force";
    case pb::CAUSE_ALWAYS:
      return " by an eventless edge";
    default:
      return record.event().empty() ? "" : " on event " + event;
  }
}

std::string tell_entry(const pb::Record& record) {
  if (record.kind() == pb::KIND_BEGAN) return "It began in " + record.to() + ".";
  if (record.kind() == pb::KIND_REWIND) return "It was put in " + record.to() + " by a rewind.";
  return (record.from().empty() ? "It entered " : "It went from " + record.from() + " to ") + record.to() +
         cause(record) + origin(record) + evidence(record) + ".";
}

std::string tell_cause(const pb::Record& record) {
  const std::string deed = record.kind() == pb::KIND_TRANSITION
                               ? "went from " + record.from() + " to " + record.to()
                           : record.kind() == pb::KIND_BEGAN ? "began"
                           : record.kind() == pb::KIND_ENDED ? "ended"
                                                             : "handled an event";
  return "That event came from " + record.machine() + ", as it " + deed + cause(record) + origin(record) +
         ".";
}

std::string tell_refusal(const pb::Record& record) {
  std::string what = record.event();
  if (what.empty() && !record.to().empty()) what = "a request for " + record.to();
  if (what.empty()) what = record.text().empty() ? "a change" : '"' + record.text() + '"';
  const std::string when = record.count() == 1
                               ? " at " + exact_seconds(record.time())
                               : " " + std::to_string(record.count()) + " times, from " +
                                     exact_seconds(record.time()) + " to " + exact_seconds(record.until());
  const std::string source = origin(record);
  return "It refused " + what + source + (source.empty() ? "" : ",") + when + ": " +
         std::string(model::word(static_cast<Reason>(record.reason()))) + evidence(record) + ".";
}

void tell_entries(const Reader& reader, const model::Machines& states, Slot slot, pb::WhyReply& reply) {
  const pb::MachineInfo& machine = reply.machine();
  const model::ChartDef& chart = reader.catalog.chart(states.cells()[slot].chart);
  std::vector<ActiveLeaf> leaves;
  for (const model::Leaf& leaf : states.leaves(slot)) leaves.push_back({slot, leaf});
  find_entries(reader, leaves, states.position);
  for (const auto& [same_slot, leaf, entry] : leaves) {
    const std::string path(chart.path(leaf.state));
    reply.add_lines(machine.name() + " has been in " + path + " for " +
                    exact_seconds(reply.time() - to_seconds(leaf.since)) + ", since " +
                    exact_seconds(to_seconds(leaf.since)) + ".");
    if (!entry) {
      reply.add_lines("How it entered " + path + " was lost in a gap.");
      continue;
    }
    pb::InspectReply& inspected = *reply.add_entries();
    inspect(reader, *entry, inspected);
    reply.add_lines(tell_entry(inspected.record()));
    for (const pb::Record& record : inspected.causes()) reply.add_lines(tell_cause(record));
    const std::string values =
        listed("Its values then: ", inspected.values(), ".", [](const pb::NamedValue& value) {
          return value.name() + " = " + describe(value.value()) +
                 (value.changed() ? " (was " + describe(value.before()) + ")" : "");
        });
    if (!values.empty()) reply.add_lines(values);
  }
  if (machine.states().empty()) reply.add_lines(machine.name() + " has no active state.");
  if (machine.paused() || states.facts(0).paused) reply.add_lines("It is paused.");
}

void tell_refusals(const Reader& reader, Window window, pb::WhyReply& reply) {
  pb::RecordsRequest request;
  request.mutable_match()->set_machine("#" + std::to_string(reply.machine().id()));
  request.mutable_match()->add_kinds(pb::KIND_REFUSAL);
  request.set_backward(true);
  request.set_limit(most_refusals);
  pb::RecordsReply page;
  records_in(reader, window, request, page);
  bool gap = false;
  for (auto record = page.mutable_records()->rbegin(); record != page.mutable_records()->rend(); ++record) {
    gap = gap || record->kind() == pb::KIND_GAP;
    if (record->kind() != pb::KIND_GAP) *reply.add_refusals() = std::move(*record);
  }

  const int untold = std::max(0, reply.refusals_size() - refusals_told);
  if (untold > 0) {
    reply.add_lines((page.more() ? "More than " : "") + std::to_string(untold) +
                    " earlier refusals are in its history.");
  }
  for (int i = untold; i < reply.refusals_size(); ++i) reply.add_lines(tell_refusal(reply.refusals(i)));
  if (gap) reply.add_lines("A gap in the recording may hide refusals.");
  if (!gap && reply.refusals().empty()) reply.add_lines("It has refused nothing since.");
}

}  // namespace

void why(const Reader& reader, const pb::WhyRequest& request, pb::WhyReply& reply) {
  const store::Place place = reader.place(request.at());
  const std::vector<Target> targets =
      resolve_machines(reader.view, request.machine(), place.position, reader.stop);
  if (targets.size() > 1) {
    throw Error::conflict('"' + request.machine() + "\" fits " + std::to_string(targets.size()) +
                          " machines; name one, such as \"" + targets.front().name + '"');
  }
  const Target& target = targets.front();
  const std::optional<store::Life> found = reader.view.life(target.id);
  if (!found) throw model::Malformed("the beginning of " + target.name + " is missing");
  const store::Life& life = *found;
  // One that has ended is told of as it was just before.
  Position position = place.position;
  Micros time = place.time;
  bool ended = false;
  if (!target.live) {
    const bool in_gap = reader.states_before(life.end).live(life.slot);
    position = in_gap ? life.end : life.end - 1;
    ended = !in_gap || place.position > life.end;
    if (ended) time = life.ended;
  }
  const auto held = reader.states_at(position);
  const model::Machines& states = *held;
  if (!states.live(life.slot) || states.facts(life.slot).id != life.id) {
    throw Error::not_found("the records of " + life.name + " were lost in a gap");
  }
  reply.set_time(to_seconds(time));
  fill_machine(reader.catalog, states, life.slot, *reply.mutable_machine());
  if (place.gap && !ended) {
    reply.add_lines("The state of " + life.name + " is unknown: the recording has a gap from " +
                    exact_seconds(to_seconds(place.gap->start_time)) + " to " +
                    exact_seconds(to_seconds(place.gap->end_time)) + ".");
    return;
  }
  if (ended) reply.add_lines(life.name + " ended at " + exact_seconds(reply.time()) + ". Just before that:");
  fill_states(reader.catalog, states, life.slot, true, *reply.mutable_machine());
  tell_entries(reader, states, life.slot, reply);

  // Refusals count from the latest entry; if a gap hides it, from that gap.
  Position since = 0;
  for (const pb::InspectReply& entry : reply.entries())
    since = std::max(since, entry.record().position() + 1);
  for (const model::Leaf& leaf : states.leaves(life.slot)) {
    const Window then = reader.window_at(leaf.since);
    if (since > then.first) continue;
    const auto gaps = reader.gaps({then.first, std::min(then.end + 1, position)});
    since = gaps.empty() ? then.first : gaps.back().first;
  }
  if (reply.machine().states().empty()) {
    const auto changes = [&](StepId step) { return is_change(reader.catalog.step(step).kind); };
    since = find_latest(reader, life.slot, {life.first, position}, changes).value_or(life.first);
  }
  tell_refusals(reader, {since, position}, reply);
}

}  // namespace statescope::query
