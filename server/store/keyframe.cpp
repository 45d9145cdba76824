#include "server/store/keyframe.hpp"

#include "model/wire.hpp"
#include "server/store/planes.hpp"

namespace statescope::store {
namespace {

namespace wire = model::wire;
using model::Machines;

// No writer comes near this. It bounds what a few bytes of zstd can make a reader allocate.
constexpr std::size_t max_facts_bytes = std::size_t{512} << 20U;

void spend(std::size_t& room, std::size_t bytes) {
  expect_intact(bytes <= room);
  room -= bytes;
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
