#include "model/snapshot.hpp"

#include <utility>

#include "model/detail_check.hpp"
#include "model/wire.hpp"

namespace statescope::model {
namespace {

using wire::Field;
using wire::Writer;

void put_machine(const Machines& machines, Slot slot, std::string& append_to) {
  const Facts& facts = machines.facts(slot);
  std::string entry;
  Writer out(entry);
  wire::put_fields(out, slot, facts.id, machines.cells()[slot].chart, facts.name, facts.supports,
                   facts.began);
  for (const Leaf& leaf : machines.leaves(slot)) wire::put_nested(out, 7, leaf.state, leaf.since);
  for (const Reading& reading : facts.values) wire::put_nested(out, 8, reading.id, reading.value);
  wire::put(out, 9, facts.paused);
  Writer(append_to).add_message(7, entry);
}

void read_machine(const Catalog& catalog, std::string_view message, Machines& into) {
  Slot slot = 0;
  Machines::Cell cell;
  Facts facts;
  const auto read_leaf = [&](Field& field) {
    Leaf& leaf = facts.more_leaves.emplace_back();
    wire::read_fields(field.bytes(), leaf.state, leaf.since);
  };
  const auto read_value = [&](Field& field) {
    Reading& reading = facts.values.emplace_back();
    wire::read_fields(field.bytes(), reading.id, reading.value);
    if (raw(reading.id) - 1 >= catalog.value_count())
      throw Malformed("a snapshot has a value that is not defined");
    if (!value_fits(reading.value)) throw Malformed("a snapshot has a value longer than 1,024 bytes");
  };
  wire::read_fields(message, slot, facts.id, cell.chart, facts.name, facts.supports, facts.began, read_leaf,
                    read_value, facts.paused);

  const bool is_game = slot == 0;
  if (slot >= max_slots || into.live(slot)) throw Malformed("a snapshot has a slot twice, or past the limit");
  if (raw(cell.chart) > catalog.chart_count() || is_game != (raw(cell.chart) == 0) ||
      is_game != (raw(facts.id) == 0) || facts.name.size() > max_text_bytes) {
    throw Malformed("a snapshot has a machine with no valid id, name or chart");
  }
  for (const Leaf& leaf : facts.more_leaves) {
    if (raw(leaf.state) - 1 >= catalog.chart(cell.chart).states.size()) {
      throw Malformed("a snapshot has a state that is not defined");
    }
  }
  if (!facts.more_leaves.empty()) {
    cell = {facts.more_leaves.front().state, cell.chart, facts.more_leaves.front().since};
    facts.more_leaves.erase(facts.more_leaves.begin());
  }
  into.put(slot, cell, std::move(facts));
}

}  // namespace

std::vector<std::string> encode_snapshot(const Machines& machines) {
  std::vector<std::string> parts;
  std::uint32_t written = 0;
  for (Slot slot = 0; slot < machines.slot_count(); ++slot) {
    if (slot != 0 && !machines.live(slot)) continue;
    if (parts.empty() || parts.back().size() > max_message_bytes / 4) {
      Writer out(parts.emplace_back());
      wire::put_fields(out, machines.position, machines.time, machines.frame, machines.transitions, written,
                       machines.live_count() + 1);
    }
    put_machine(machines, slot, parts.back());
    ++written;
  }
  return parts;
}

bool SnapshotReader::take(const Catalog& catalog, std::string_view message) {
  Machines head;
  std::uint32_t offset = 0;
  std::uint32_t total = 0;
  wire::read_fields(message, head.position, head.time, head.frame, head.transitions, offset, total);
  const std::uint32_t expected = std::exchange(next_, 0);
  if (head.position >= std::uint64_t{1} << 53U || head.transitions > head.position) {
    throw Malformed("a snapshot's position or count of transitions is out of range");
  }
  if (offset == 0) {
    machines_ = std::move(head);
  } else if (offset != expected || head.position != machines_.position) {
    throw Malformed("the parts of a snapshot are out of order");
  }
  wire::read(message, [&](Field& field) {
    if (field.tag() != 7) return;
    read_machine(catalog, field.bytes(), machines_);
    ++offset;
  });
  if (offset > total) throw Malformed("a snapshot has more machines than its total");
  next_ = offset == total ? 0 : offset;
  return offset == total;
}

}  // namespace statescope::model
