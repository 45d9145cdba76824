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
    const model::Machines then = reader.states_before(*previous + 1);
    if (then.live(found.slot)) earlier = then.facts(found.slot).values;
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
