#include "model/machines.hpp"

#include <unordered_map>
#include <utility>

#include "model/detail.hpp"
#include "model/detail_check.hpp"
#include "model/limits.hpp"

namespace statescope::model {
namespace {

// Stands for every page that has never been written. It belongs to nobody.
const std::shared_ptr<Machines::Page>& blank_page() {
  static const auto page = std::make_shared<Machines::Page>();
  return page;
}

[[noreturn]] void refuse(const Records& records, std::uint32_t index, const std::string& fault) {
  throw Malformed("record " + std::to_string(records.first + index) + " " + fault);
}

}  // namespace

bool value_fits(std::string_view message) {
  static_cast<void>(read_value(message));
  // Its text comes with a few bytes of framing.
  return message.size() <= max_text_bytes + 16;
}

void check_details(const Catalog& catalog, const Records& records, std::uint32_t begin) {
  for (const DetailRef& entry : records.details_from(begin)) {
    const Detail detail = read_detail(records.bytes_of(entry));
    if (std::max({detail.name.size(), detail.by.size(), detail.text.size()}) > max_text_bytes ||
        !value_fits(detail.value)) {
      refuse(records, entry.index, "has text longer than 1,024 bytes");
    }
    const std::size_t states = catalog.chart(catalog.step(records.step(entry.index)).chart).states.size();
    for (const Detail::Bid& bid : detail.bids) {
      if (raw(bid.state) == 0 || raw(bid.state) > states)
        refuse(records, entry.index, "has a bid of no state");
    }
    if (detail.sender && raw(detail.sender->step) - 1 >= catalog.step_count()) {
      refuse(records, entry.index, "links to a step that is not defined");
    }
  }
}

std::uint64_t Machines::Owner::fresh() noexcept {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

Machines::Machines() : cells_(1), pages_{blank_page()} {}

std::vector<Leaf> Machines::leaves(Slot slot) const {
  std::vector<Leaf> all;
  add_leaves(slot, all);
  return all;
}

void Machines::add_leaves(Slot slot, std::vector<Leaf>& to) const {
  if (raw(cells_[slot].leaf) == 0) return;
  to.push_back({cells_[slot].leaf, cells_[slot].since});
  if (!more_leaves_) return;
  const auto& more = facts(slot).more_leaves;
  to.insert(to.end(), more.begin(), more.end());
}

Facts& Machines::own_facts(Slot slot) {
  std::shared_ptr<Page>& page = pages_[slot / page_slots];
  if (const std::uint64_t self = owner_.id.load(std::memory_order_relaxed); page->owner != self) {
    page = std::make_shared<Page>(*page);
    page->owner = self;
  }
  return page->facts[slot % page_slots];
}

void Machines::put(Slot slot, Cell cell, Facts facts) {
  if (slot >= slot_count()) {
    cells_.resize(slot + 1);
    pages_.resize(slot / page_slots + 1, blank_page());
  }
  live_ -= live(slot) ? 1 : 0;
  cells_[slot] = cell;
  live_ += live(slot) ? 1 : 0;
  roster_ = Owner::fresh();
  more_leaves_ = more_leaves_ || !facts.more_leaves.empty();
  own_facts(slot) = std::move(facts);
}

void Machines::check(const Catalog& catalog, const Records& records, std::uint32_t begin) const {
  if (begin >= records.size()) return;
  if (records.stamp_of(begin).time < time) refuse(records, begin, "goes back in time");
  const std::span<const Move> moves = catalog.moves();
  // The slots that these records begin or end. A bit for each keeps the table out of the common case.
  std::unordered_map<Slot, ChartId> rebound;
  std::array<std::uint64_t, 1024> maybe_rebound{};
  const auto bit_of = [&](Slot slot) -> std::uint64_t& {
    return maybe_rebound[slot / 64 % maybe_rebound.size()];
  };

  // Until a record begins or ends a machine, a transition only has to be of its machine's chart.
  const auto skip_simple = [slots = records.slots.data(), steps = records.steps.data(), end = records.size(),
                            cells = cells(), moves](std::uint32_t index) {
    while (index < end && steps[index] < moves.size() && slots[index] < cells.size() &&
           moves[steps[index]].simple && moves[steps[index]].chart == cells[slots[index]].chart) {
      ++index;
    }
    return index;
  };

  for (std::uint32_t index = begin; index < records.size(); ++index) {
    if (rebound.empty()) index = skip_simple(index);
    if (index == records.size()) break;
    const Slot slot = records.slots[index];
    if (records.steps[index] - 1 >= moves.size() - 1)
      refuse(records, index, "has a step that is not defined");
    const Move& move = moves[records.steps[index]];
    ChartId chart = slot < slot_count() ? cells_[slot].chart : ChartId{};
    if (((bit_of(slot) >> (slot % 64)) & 1U) != 0) {
      if (const auto found = rebound.find(slot); found != rebound.end()) chart = found->second;
    }
    if (move.simple && move.chart == chart) [[likely]] {
      continue;
    }

    const bool begins = move.kind == Kind::began && !move.joined;
    if (slot == 0) {
      if (move.kind <= Kind::rewind) refuse(records, index, "needs a machine, and slot 0 is the game's");
    } else if (begins) {
      if (slot >= max_slots) refuse(records, index, "is past the limit of 4,194,303 live machines");
      if (raw(chart) != 0) refuse(records, index, "begins a machine in a slot that is in use");
      const std::uint64_t id = raw(read_detail(records.detail_of(index)).machine);
      if (id == 0 || id >= std::uint64_t{1} << 53U)
        refuse(records, index, "begins a machine with no valid id");
    } else if (raw(chart) == 0) {
      refuse(records, index, "is for slot " + std::to_string(slot) + ", which holds no machine");
    } else if (move.chart != chart) {
      refuse(records, index, "has a step of another chart than its machine's");
    }
    if (begins || move.kind == Kind::ended) {
      rebound[slot] = begins ? move.chart : ChartId{};
      bit_of(slot) |= std::uint64_t{1} << (slot % 64);
    }
  }
  check_details(catalog, records, begin);
}

void Machines::change_leaf(Slot slot, StateId from, StateId to, Micros now) {
  Cell& cell = cells_[slot];
  if (raw(cell.leaf) == 0) {
    cell = {to, cell.chart, now};
    return;
  }
  const auto& others = facts(slot).more_leaves;
  const auto place = std::ranges::find(others, from, &Leaf::state) - others.begin();
  if (raw(from) == 0) {
    if (raw(to) == 0) return;
    own_facts(slot).more_leaves.push_back({to, now});
    more_leaves_ = true;
  } else if (cell.leaf != from && place != std::ssize(others)) {
    auto& more = own_facts(slot).more_leaves;
    more[place] = {to, now};
    if (raw(to) == 0) more.erase(more.begin() + place);
  } else if (raw(to) != 0 || others.empty()) {
    cell = {to, cell.chart, now};
  } else {
    auto& more = own_facts(slot).more_leaves;
    cell = {more.front().state, cell.chart, more.front().since};
    more.erase(more.begin());
  }
}

void Machines::apply_other(const Catalog& catalog, const Records& records, std::uint32_t index, Micros now) {
  const Slot slot = records.slots[index];
  const Move& move = catalog.moves()[records.steps[index]];
  switch (move.kind) {
    case Kind::began:
      if (!move.joined) {
        const Detail detail = read_detail(records.detail_of(index));
        put(slot, {.chart = move.chart, .since = now},
            {.id = detail.machine,
             .name = std::string(detail.name),
             .supports = detail.supports,
             .began = now});
      }
      change_leaf(slot, StateId{}, move.to, now);
      break;
    case Kind::transition:
      ++transitions;
      [[fallthrough]];
    case Kind::rewind:
      change_leaf(slot, move.from, move.to, now);
      break;
    case Kind::ended:
      put(slot, {}, {});
      break;
    case Kind::paused:
    case Kind::resumed:
      own_facts(slot).paused = move.kind == Kind::paused;
      break;
    case Kind::value: {
      const ValueId id = catalog.step(records.step(index)).value;
      auto& values = own_facts(slot).values;
      auto reading = std::ranges::find(values, id, &Reading::id);
      if (reading == values.end()) reading = values.insert(reading, {.id = id});
      reading->value = read_detail(records.detail_of(index)).value;
      break;
    }
    default:
      break;
  }
}

}  // namespace statescope::model
