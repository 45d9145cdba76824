#include "report/hub.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory_resource>
#include <utility>

#include "model/detail.hpp"
#include "model/names.hpp"

namespace statescope::detail {
namespace {

// More would not fit a chunk.
constexpr std::size_t max_bids = 2048;

}  // namespace

CommandContext::CommandContext(Hub& hub, std::string_view by) : hub_(hub), by_(by) {
  hub_.command_ = this;
  hub_.commanding_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  hub_.lanes().need_care(true);
}

CommandContext::~CommandContext() {
  hub_.lanes().need_care(false);
  hub_.commanding_.store({}, std::memory_order_relaxed);
}

Hub::Hub(ScopeOptions options, trace::Spool::Options spool)
    : options_(std::move(options)),
      trace_({.buffer_bytes = options_.buffer_bytes,
              .wait_when_full = options_.wait_when_full,
              .clock_each_record = options_.wall_time_per_record,
              .spool = std::move(spool)}),
      breakpoints_(*this) {}

void Hub::log(std::string_view line, bool fault) const {
  // The log may refer to what went away with the scope.
  if (options_.log && !logging_ended_) {
    options_.log(line);
  } else if (fault) {
    std::fprintf(stderr, "statescope: %.*s\n", static_cast<int>(line.size()), line.data());
  }
}

model::Slot Hub::enrol(Node& node) {
  std::unique_lock lock(mutex_);
  if (free_slots_.empty()) {
    if (slots_used_ + 1 == model::max_slots) {
      const bool news = !std::exchange(out_of_slots_, true);
      lock.unlock();
      if (news) log("4,194,303 machines are live; more will run, but not be recorded", true);
      return 0;
    }
    free_slots_.push_back({.slot = ++slots_used_});
  }
  const FreeSlot free = free_slots_.back();
  free_slots_.pop_back();
  node.ticket() = std::max(node.ticket(), free.ticket);
  node.id = MachineId{++last_id_};
  nodes_.emplace(node.id, &node);
  return free.slot;
}

void Hub::release(Node& node, model::Slot slot) {
  const std::lock_guard lock(mutex_);
  nodes_.erase(node.id);
  free_slots_.push_back({slot, node.ticket()});
}

Node* Hub::find(MachineId id) {
  const std::lock_guard lock(mutex_);
  const auto found = nodes_.find(id);
  return found == nodes_.end() ? nullptr : found->second;
}

std::vector<MachineId> Hub::live_machines() {
  const std::lock_guard lock(mutex_);
  std::vector<MachineId> ids;
  ids.reserve(nodes_.size());
  for (const auto& entry : nodes_) ids.push_back(entry.first);
  std::ranges::sort(ids);
  return ids;
}

void Hub::append(std::uint64_t& ticket, model::Slot slot, std::span<const StepId> steps, const Extra& extra,
                 const Node* beginning) {
  std::string_view by = extra.by;
  if (CommandContext* command = own_command()) {
    command->wrote_ |= slot == command->slot_;
    if (by.empty()) by = command->by_;
  }
  const bool plain = by.empty() && extra.payload == nullptr && extra.text.empty() &&
                     extra.sender == nullptr && extra.bids.empty() && beginning == nullptr;
  if (plain && steps.size() == 1) {
    const trace::Entry entry{record_word(slot, steps[0])};
    return lanes().append(ticket, {&entry, 1});
  }

  std::string first;
  std::string others;
  if (!plain) {
    std::string payload;
    if (extra.payload != nullptr) model::encode_value(*extra.payload, payload);
    const std::string text = model::repaired(extra.text);
    model::Detail detail{.by = by};
    if (steps.size() > 1) model::encode_detail(detail, others);
    if (beginning != nullptr) detail = {beginning->id, beginning->name, beginning->supports, {}, by};
    detail.value = payload;
    detail.text = text;
    if (const Origin* sender = extra.sender; sender != nullptr && sender->scope == this) {
      detail.sender = {sender->machine, sender->step, sender->time};
      ticket = std::max(ticket, sender->ticket);
    }
    for (const Bid& bid : extra.bids.first(std::min(extra.bids.size(), max_bids))) {
      detail.bids.push_back({bid.state, bid.bid});
    }
    model::encode_detail(detail, first);
  }
  std::array<std::byte, 16 * sizeof(trace::Entry)> room;
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  std::pmr::vector<trace::Entry> entries(&memory);
  entries.reserve(steps.size());
  for (const StepId step : steps)
    entries.push_back({record_word(slot, step), entries.empty() ? first : others});
  lanes().append(ticket, entries, beginning != nullptr);
}

void Hub::append_value(std::uint64_t& ticket, model::Slot slot, StepId step, const Value& value,
                       std::string_view by) {
  if (CommandContext* command = by.empty() ? nullptr : own_command())
    command->wrote_ |= slot == command->slot_;
  // A number fits both strings without an allocation.
  std::string encoded;
  model::encode_value(value, encoded);
  std::string detail;
  model::encode_detail({.value = encoded, .by = by}, detail);
  const trace::Entry entry{record_word(slot, step), detail};
  lanes().append(ticket, {&entry, 1}, true);
}

void Hub::append_for_game(Kind kind, std::string_view text) {
  const StepId step = definitions().intern({.kind = kind});
  std::uint64_t after_all = never;
  append(after_all, 0, {&step, 1}, {.text = text});
}

bool Hub::hold_all(bool held) {
  if (lanes().all_held.exchange(held) == held) return false;
  lanes().need_care(held);
  append_for_game(held ? Kind::paused : Kind::resumed);
  return true;
}

void Hub::call_pause_hook(bool paused) {
  if (hook_paused_.exchange(paused) != paused && options_.on_pause) options_.on_pause(paused);
}

void Hub::note_muted(Node& node, std::span<const StepId> steps) {
  auto& changes = node.muted_changes;
  const bool first = changes.empty();
  for (const StepId step : steps) {
    const auto move =
        definitions().read([&](const model::Catalog& catalog) { return catalog.moves()[raw(step)]; });
    if (move.kind != Kind::transition && move.kind != Kind::rewind) continue;
    const auto chain = std::ranges::find(changes, move.from, &std::pair<StateId, StateId>::second);
    if (chain == changes.end()) {
      changes.emplace_back(move.from, move.to);
    } else {
      chain->second = move.to;
    }
  }
  if (first && !changes.empty()) {
    const std::lock_guard lock(mutex_);
    changed_while_muted_.push_back(node.id);
  }
}

void Hub::set_muted(bool muted) {
  if (muted_.exchange(muted) == muted) return;
  lanes().need_care(muted);
  for (const MachineId id : std::exchange(changed_while_muted_, {})) {
    Node* node = find(id);
    if (node == nullptr) continue;
    std::vector<StepId> steps;
    for (const auto& [from, to] : std::exchange(node->muted_changes, {})) {
      if (from == to) continue;
      steps.push_back(
          node->chart->intern({.kind = Kind::rewind, .from = from, .to = to, .joined = !steps.empty()}));
    }
    node->append(steps);
  }
}

}  // namespace statescope::detail
