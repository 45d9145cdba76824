#include "server/store/parts.hpp"

#include <algorithm>

#include "model/wire.hpp"
#include "server/store/planes.hpp"

namespace statescope::store {
namespace {

namespace wire = model::wire;

// No writer comes near these. They bound what a few bytes of zstd can make a reader allocate.
constexpr std::size_t max_detail_bytes = std::size_t{8} << 20U;
constexpr std::size_t max_names_bytes = std::size_t{256} << 20U;

// The reverse of `column_of`, for the next column. The first one sets the number of items.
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

void expect_within(const Block& block, MachineId id, Position position, Micros time) {
  expect_intact(raw(id) - 1 < exact_limit - 1 && block.first <= position && position <= block.end);
  expect_time(time);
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

}  // namespace statescope::store
