#include "server/store/parts.hpp"

#include <algorithm>

#include "model/wire.hpp"
#include "server/store/planes.hpp"

namespace statescope::store {
namespace {

namespace wire = model::wire;
using model::Machines;

// No writer comes near these. They bound what a few bytes of zstd can make a reader allocate.
constexpr std::size_t max_detail_bytes = std::size_t{8} << 20U;
constexpr std::size_t max_names_bytes = std::size_t{256} << 20U;
constexpr std::size_t max_facts_bytes = std::size_t{512} << 20U;

// One number of each item.
template <class Items, class Pick>
std::vector<std::uint64_t> column_of(const Items& items, Pick pick) {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(items.size());
  for (const auto& item : items) {
    const auto& picked = std::invoke(pick, item);
    if constexpr (requires { picked.count(); }) {
      numbers.push_back(picked.count());
    } else {
      numbers.push_back(static_cast<std::uint64_t>(picked));
    }
  }
  return numbers;
}

// The reverse, for the next column. The first one sets the number of items.
template <class Item, class Member>
void fill(Unpacker& in, std::vector<Item>& items, Member Item::* member, bool first = false) {
  const std::vector<std::uint64_t> numbers = in.differences();
  if (first) items.resize(numbers.size());
  expect_intact(numbers.size() == items.size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i].*member = static_cast<Member>(numbers[i]);
}

void unpack_stamps(Unpacker& in, model::Records& records) {
  fill(in, records.stamps, &model::Stamp::end, true);
  fill(in, records.stamps, &model::Stamp::time);
  fill(in, records.stamps, &model::Stamp::frame);
  fill(in, records.stamps, &model::Stamp::wall);
  model::Stamp previous;
  for (const model::Stamp& stamp : records.stamps) {
    expect_intact(stamp.end > previous.end && stamp.time >= previous.time);
    expect_time(stamp.wall);
    previous = stamp;
  }
  expect_intact(previous.end == records.size());
}

void unpack_details(Unpacker& in, model::Records& records) {
  fill(in, records.details, &model::DetailRef::index, true);
  fill(in, records.details, &model::DetailRef::size);
  in.at_most(max_detail_bytes);
  in.bytes(records.detail_bytes);
  std::uint64_t offset = 0;
  std::uint32_t next = 0;
  for (model::DetailRef& detail : records.details) {
    expect_intact(detail.index >= next && detail.index < records.size());
    next = detail.index + 1;
    detail.offset = offset;
    offset += detail.size;
  }
  expect_intact(offset == records.detail_bytes.size());
}

void spend(std::size_t& room, std::size_t bytes) {
  expect_intact(bytes <= room);
  room -= bytes;
}

void expect_within(const Block& block, MachineId id, Position position, Micros time) {
  expect_intact(raw(id) - 1 < exact_limit - 1 && block.first <= position && position <= block.end);
  expect_time(time);
}

model::Facts read_facts(std::string_view message, const model::Catalog& catalog, const model::ChartDef& chart,
                        std::size_t& room) {
  model::Facts facts;
  const auto leaf = [&](wire::Field& field) {
    model::Leaf& read = facts.more_leaves.emplace_back();
    wire::read_fields(field.bytes(), read.state, read.since);
    expect_intact(raw(read.state) - 1 < chart.states.size());
    spend(room, sizeof read);
  };
  const auto reading = [&](wire::Field& field) {
    model::Reading& read = facts.values.emplace_back();
    wire::read_fields(field.bytes(), read.id, read.value);
    expect_intact(raw(read.id) - 1 < catalog.value_count());
    expect_value(read.value);
    spend(room, sizeof read);
  };
  wire::read_fields(message, facts.id, facts.name, facts.supports, facts.paused, facts.began, leaf, reading);
  expect_text(facts.name);
  return facts;
}

}  // namespace

std::string pack_records(const model::Records& records) {
  Packer out;
  out.column(records.slots);
  out.column(records.steps);
  out.column(records.wall_offsets);
  out.differences(column_of(records.stamps, &model::Stamp::end));
  out.differences(column_of(records.stamps, &model::Stamp::time));
  out.differences(column_of(records.stamps, &model::Stamp::frame));
  out.differences(column_of(records.stamps, &model::Stamp::wall));
  out.differences(column_of(records.details, &model::DetailRef::index));
  out.differences(column_of(records.details, &model::DetailRef::size));
  std::string details;
  for (const model::DetailRef& detail : records.details) details += records.bytes_of(detail);
  out.bytes(details);
  return out.take();
}

model::Records unpack_records(std::string_view part, const Block& block, const model::Catalog& catalog) {
  Unpacker in(part);
  model::Records records;
  records.first = block.first;
  in.at_most(std::min<Position>(block.end - block.first, max_block_records));
  in.column(records.slots);
  in.column(records.steps);
  in.column(records.wall_offsets);
  expect_intact(records.end() == block.end && records.steps.size() == records.size());
  expect_intact(records.wall_offsets.empty() || records.wall_offsets.size() == records.size());
  std::uint32_t top_step = 0;
  Slot top_slot = 0;
  for (const std::uint32_t step : records.steps) top_step = std::max(top_step, step - 1);
  for (const Slot slot : records.slots) top_slot = std::max(top_slot, slot);
  expect_intact(top_step < catalog.step_count() && top_slot < model::max_slots);
  in.at_most(std::min(records.size(), max_block_records / 2));
  unpack_stamps(in, records);
  expect_intact(records.stamps.front().time == block.first_time &&
                records.stamps.back().time == block.last_time);
  unpack_details(in, records);
  return records;
}

std::vector<StepCount> count_steps(const model::Records& records, const model::Catalog& catalog) {
  std::vector<std::uint32_t> totals(catalog.step_count() + 1);
  for (const std::uint32_t step : records.steps) ++totals[step];
  std::vector<StepCount> counts;
  for (std::uint32_t step = 1; step < totals.size(); ++step) {
    if (totals[step] != 0) counts.push_back({StepId{step}, totals[step]});
  }
  return counts;
}

std::string pack_step_counts(std::span<const StepCount> counts) {
  std::string message;
  wire::Writer rows(message);
  for (const StepCount& count : counts) wire::put_nested(rows, 1, count.step, count.count);
  Packer out;
  out.bytes(message);
  return out.take();
}

std::vector<StepCount> unpack_step_counts(std::string_view packed, const model::Catalog& catalog) {
  std::string message;
  Unpacker in(packed);
  in.at_most(std::size_t{16} * catalog.step_count());
  in.bytes(message);
  std::vector<StepCount> counts;
  wire::read(message, [&](wire::Field& field) {
    StepCount& count = counts.emplace_back();
    wire::read_fields(field.bytes(), count.step, count.count);
    expect_intact(raw(count.step) - 1 < catalog.step_count());
  });
  return counts;
}

std::string pack_lives(const LifeChanges& changes) {
  Packer out;
  out.differences(column_of(changes.begun, &Life::id));
  out.differences(column_of(changes.begun, &Life::chart));
  out.differences(column_of(changes.begun, &Life::slot));
  out.differences(column_of(changes.begun, &Life::first));
  out.differences(column_of(changes.begun, &Life::began));
  std::string message;
  wire::Writer rows(message);
  for (const Life& life : changes.begun) wire::put_nested(rows, 1, life.name, life.supports);
  out.bytes(message);
  out.differences(column_of(changes.ended, &LifeChanges::Ending::id));
  out.differences(column_of(changes.ended, &LifeChanges::Ending::end));
  out.differences(column_of(changes.ended, &LifeChanges::Ending::time));
  return out.take();
}

LifeChanges unpack_lives(std::string_view part, const Block& block, const model::Catalog& catalog) {
  Unpacker in(part);
  const std::size_t most =
      block.dropped ? model::max_slots : std::min<Position>(block.end - block.first, max_block_records);
  in.at_most(most);
  LifeChanges changes;
  fill(in, changes.begun, &Life::id, true);
  fill(in, changes.begun, &Life::chart);
  fill(in, changes.begun, &Life::slot);
  fill(in, changes.begun, &Life::first);
  fill(in, changes.begun, &Life::began);
  std::string message;
  in.at_most(std::min(changes.begun.size() * (model::max_text_bytes + 32), max_names_bytes));
  in.bytes(message);
  auto life = changes.begun.begin();
  wire::read(message, [&](wire::Field& field) {
    expect_intact(life != changes.begun.end() && raw(life->chart) - 1 < catalog.chart_count() &&
                  life->slot - 1 < model::max_slots - 1);
    wire::read_fields(field.bytes(), life->name, life->supports);
    expect_text(life->name);
    expect_within(block, life->id, life->first, life->began);
    ++life;
  });
  expect_intact(life == changes.begun.end());
  in.at_most(most);
  fill(in, changes.ended, &LifeChanges::Ending::id, true);
  fill(in, changes.ended, &LifeChanges::Ending::end);
  fill(in, changes.ended, &LifeChanges::Ending::time);
  for (const LifeChanges::Ending& ending : changes.ended)
    expect_within(block, ending.id, ending.end, ending.time);
  return changes;
}

std::string pack_facts(const Machines::Page& page) {
  std::string message;
  wire::Writer rows(message);
  for (const model::Facts& facts : page.facts) {
    std::string row;
    wire::Writer fields(row);
    wire::put_fields(fields, facts.id, facts.name, facts.supports, facts.paused, facts.began);
    for (const model::Leaf& leaf : facts.more_leaves) wire::put_nested(fields, 6, leaf.state, leaf.since);
    for (const model::Reading& reading : facts.values) wire::put_nested(fields, 7, reading.id, reading.value);
    wire::put_message(rows, 1, row);
  }
  Packer out;
  out.bytes(message);
  return out.take();
}

std::string pack_keyframe(const Machines& states, std::span<const PartId> pages) {
  Packer out;
  out.differences(
      {states.position, static_cast<std::uint64_t>(states.time.count()), states.frame, states.transitions});
  out.differences(column_of(pages, std::identity()));
  out.column(column_of(states.cells(), &Machines::Cell::chart));
  out.column(column_of(states.cells(), &Machines::Cell::leaf));
  out.column(column_of(states.cells(), [&](const Machines::Cell& cell) { return states.time - cell.since; }));
  return out.take();
}

Machines unpack_keyframe(std::string_view part, const Block& block, const model::Catalog& catalog,
                         const std::function<std::string(PartId)>& read_part) {
  Unpacker in(part);
  in.at_most(model::max_slots);
  const std::vector<std::uint64_t> head = in.differences();
  const std::vector<std::uint64_t> pages = in.differences();
  std::vector<std::uint32_t> charts;
  std::vector<std::uint32_t> leaves;
  std::vector<std::uint64_t> ages;
  in.column(charts);
  in.column(leaves);
  in.column(ages);
  expect_intact(head.size() == 4 && head[0] == block.end && Micros(head[1]) == block.last_time &&
                head[3] == block.transitions);
  expect_intact(!charts.empty() && charts[0] == 0 && leaves.size() == charts.size() &&
                ages.size() == charts.size() &&
                pages.size() == (charts.size() + Machines::page_slots - 1) / Machines::page_slots);

  Machines states;
  Slot next = 0;
  std::string message;
  std::size_t room = max_facts_bytes;
  for (const std::uint64_t page : pages) {
    Unpacker(read_part(static_cast<PartId>(page))).bytes(message);
    spend(room, message.size());
    wire::read(message, [&](wire::Field& field) {
      const Slot slot = next++;
      if (slot >= charts.size() || (slot != 0 && charts[slot] == 0)) return;
      expect_intact(charts[slot] <= catalog.chart_count());
      const model::ChartDef& chart = catalog.chart(ChartId{charts[slot]});
      expect_intact(leaves[slot] <= chart.states.size());
      const Micros since(head[1] - ages[slot]);
      expect_time(since);
      model::Facts facts = read_facts(field.bytes(), catalog, chart, room);
      expect_intact((slot == 0) == (raw(facts.id) == 0) && raw(facts.id) < exact_limit);
      states.put(slot, {StateId{leaves[slot]}, ChartId{charts[slot]}, since}, std::move(facts));
    });
  }
  expect_intact(next >= charts.size());
  states.position = head[0];
  states.time = Micros(head[1]);
  states.frame = head[2];
  states.transitions = head[3];
  return states;
}

}  // namespace statescope::store
