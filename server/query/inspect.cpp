// One record, with the chain of records that caused it and its machine's values at the time.
#include "server/query/queries.hpp"
#include "server/query/search.hpp"

namespace statescope::query {
namespace {

constexpr int most_causes = 32;

// What following a record any further needs.
struct Found {
  Slot slot = 0;
  std::optional<model::Detail::Link> sender;
  // The first record of its change.
  Position head = 0;
};

Found read_record(const Reader& reader, Search& search, Position position, pb::Record& out) {
  const std::size_t block = reader.view.block_at(position);
  const auto records = reader.view.records(block);
  if (!records) {
    fill_record(reader.catalog, search.row(*reader.view.gap_in(block)), out);
    return {};
  }
  auto index = static_cast<std::uint32_t>(position - records->first);
  const Row& row = *search.row({.records = records.get()}, index);
  fill_record(reader.catalog, row, out);
  while (index > 0 && reader.catalog.moves()[records->steps[index]].joined) --index;
  // A change has its event's detail once, on its first record.
  return {row.slot,
          row.detail->sender ? row.detail->sender : model::read_detail(records->detail_of(index)).sender,
          records->first + index};
}

std::optional<Position> follow(const Reader& reader, const model::Detail::Link& link, Position effect) {
  const auto life = reader.view.life(link.machine);
  if (!life) return std::nullopt;
  const Window at_time = reader.window_at(link.time).cut_to({life->first, life->end});
  return find_latest(reader, life->slot, at_time.cut_to({0, effect}),
                     [&](StepId step) { return step == link.step; });
}

// A machine's first values are recorded just after its "began", and count as part of it.
Position after_first_values(const Reader& reader, model::Slot slot, Position next, Position limit) {
  std::vector<StepId> seen;
  for (; next < limit; ++next) {
    const auto records = reader.view.records(reader.view.block_at(next));
    if (!records || records->slots[next - records->first] != slot) break;
    const StepId step = records->step(next - records->first);
    if (reader.catalog.step(step).kind != Kind::value || std::ranges::count(seen, step) != 0) break;
    seen.push_back(step);
  }
  return next;
}

void fill_values(const Reader& reader, const Found& found, Position position, Kind kind,
                 pb::InspectReply& reply) {
  // Values are recorded just ahead of the record that they explain.
  const model::Machines now = reader.states_before(kind == Kind::ended ? position : position + 1);
  if (!now.live(found.slot) || now.facts(found.slot).values.empty()) return;

  const auto compared = [&](StepId step) {
    const Kind earlier = reader.catalog.step(step).kind;
    return earlier == Kind::began || earlier == Kind::transition || earlier == Kind::refusal;
  };
  const auto previous =
      kind == Kind::began ? std::nullopt : find_latest(reader, found.slot, {0, found.head}, compared);
  std::vector<model::Reading> earlier;
  if (previous) {
    const auto values_before = [&](Position end) {
      const model::Machines then = reader.states_before(end);
      return then.live(found.slot) ? then.facts(found.slot).values : std::vector<model::Reading>();
    };
    earlier = values_before(*previous + 1);
    if (earlier.empty())
      earlier = values_before(after_first_values(reader, found.slot, *previous + 1, found.head));
  }
  for (const model::Reading& reading : now.facts(found.slot).values) {
    pb::NamedValue& value = *reply.add_values();
    value.set_name(reader.catalog.value(reading.id).name);
    fill_value(reading.value, *value.mutable_value());
    const auto before = std::ranges::find(earlier, reading.id, &model::Reading::id);
    if (before == earlier.end() || before->value == reading.value) continue;
    fill_value(before->value, *value.mutable_before());
    value.set_changed(true);
  }
}

}  // namespace

void inspect(const Reader& reader, Position position, pb::InspectReply& reply) {
  if (position >= reader.view.end()) {
    throw Error::not_found("no record at position " + std::to_string(position) + "; the recording has " +
                           std::to_string(reader.view.end()) + " records");
  }
  pb::Match everything;
  for (int kind = pb::KIND_BEGAN; kind < pb::KIND_GAP; ++kind)
    everything.add_kinds(static_cast<pb::Kind>(kind));
  Search search(reader, everything);
  const Found found = read_record(reader, search, position, *reply.mutable_record());
  if (found.slot != 0) fill_values(reader, found, position, static_cast<Kind>(reply.record().kind()), reply);

  for (Found effect = found; effect.sender && reply.causes_size() < most_causes;) {
    const auto cause = follow(reader, *effect.sender, effect.head);
    if (!cause) break;
    effect = read_record(reader, search, *cause, *reply.add_causes());
  }
}

}  // namespace statescope::query
