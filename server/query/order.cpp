#include "server/query/order.hpp"

#include <map>
#include <tuple>

#include "server/store/recent.hpp"

namespace statescope::query {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Sorts as the name should, byte by byte: letters lose their case, and a number gains its length in front.
void append_sort_key(std::string_view name, std::string& key) {
  for (std::size_t i = 0; i < name.size();) {
    if (!is_digit(name[i])) {
      key += name[i] >= 'A' && name[i] <= 'Z' ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
      ++i;
      continue;
    }
    while (i < name.size() && name[i] == '0') ++i;
    const std::size_t first = i;
    while (i < name.size() && is_digit(name[i])) ++i;
    key += '0';
    key += static_cast<char>(std::min<std::size_t>(i - first, 255));
    key += name.substr(first, i - first);
  }
}

// Where each state's path comes among its chart's. No state comes last.
std::vector<std::int64_t> path_ranks(const model::ChartDef& chart) {
  std::multimap<std::string, std::uint32_t> by_key;
  for (std::uint32_t id = 1; id <= chart.paths.size(); ++id) {
    std::string key;
    append_sort_key(chart.path(StateId{id}), key);
    by_key.emplace(std::move(key), id);
  }
  std::vector<std::int64_t> ranks(chart.paths.size() + 1, std::ssize(by_key));
  std::int64_t next = 0;
  for (const auto& [key, id] : by_key) ranks[id] = next++;
  return ranks;
}

// By chart, then by name if asked, then by id.
std::vector<Slot> sorted(const model::Machines& states, std::span<const Slot> slots, bool by_name) {
  struct Listed {
    ChartId chart{};
    Slot slot = 0;
    std::uint32_t key_offset = 0;
    std::uint32_t key_size = 0;
    MachineId id{};
  };
  std::vector<Listed> all;
  all.reserve(slots.size());
  std::string keys;
  for (const Slot slot : slots) {
    const auto offset = static_cast<std::uint32_t>(keys.size());
    if (by_name) append_sort_key(states.facts(slot).name, keys);
    all.push_back({states.cells()[slot].chart, slot, offset, static_cast<std::uint32_t>(keys.size() - offset),
                   states.facts(slot).id});
  }
  const auto place = [&](const Listed& listed) {
    return std::tuple(listed.chart, std::string_view(keys.data() + listed.key_offset, listed.key_size),
                      listed.id);
  };
  if (!std::ranges::is_sorted(all, {}, place)) std::ranges::sort(all, {}, place);
  std::vector<Slot> in_order(all.size());
  std::ranges::transform(all, in_order.begin(), &Listed::slot);
  return in_order;
}

// A list of all machines is paged and followed, so its order is kept for as long as the same ones live.
std::shared_ptr<const std::vector<Slot>> roll_of(const model::Machines& states, std::span<const Slot> slots,
                                                 bool by_name) {
  static store::Recent<std::pair<std::uint64_t, bool>, std::vector<Slot>> rolls(8);
  const auto sort = [&] { return sorted(states, slots, by_name); };
  if (slots.size() != states.live_count()) return std::make_shared<const std::vector<Slot>>(sort());
  return rolls.get({states.roster(), by_name}, sort, store::Keep::yes);
}

}  // namespace

std::vector<Slot> page_of(const model::Catalog& catalog, const model::Machines& states,
                          std::span<const Slot> slots, const pb::MachinesRequest& request,
                          std::size_t limit) {
  const auto roll = roll_of(states, slots, request.order() != pb::MachinesRequest::ORDER_ID);
  slots = *roll;
  const std::size_t first = std::min<std::size_t>(request.offset(), slots.size());
  const std::size_t last = first + std::min(limit, slots.size() - first);
  const bool by_state = request.order() == pb::MachinesRequest::ORDER_STATE;
  const bool by_time = request.order() == pb::MachinesRequest::ORDER_TIME_IN_STATE;
  if (!by_state && !by_time && !request.descending()) return {slots.begin() + first, slots.begin() + last};

  struct Ranked {
    ChartId chart{};
    std::int64_t rank = 0;
    std::int64_t place = 0;
    auto operator<=>(const Ranked&) const = default;
  };
  const std::int64_t sign = request.descending() ? -1 : 1;
  std::vector<Ranked> all;
  all.reserve(slots.size());
  std::vector<std::int64_t> ranks;
  for (const Slot slot : slots) {
    const model::Machines::Cell& cell = states.cells()[slot];
    if (by_state && (all.empty() || all.back().chart != cell.chart))
      ranks = path_ranks(catalog.chart(cell.chart));
    std::int64_t rank = by_state ? ranks[raw(cell.leaf)] : 0;
    if (by_time) rank = (raw(cell.leaf) == 0 ? Micros::max() : cell.since).count();
    all.push_back({cell.chart, sign * rank, sign * std::ssize(all)});
  }
  std::nth_element(all.begin(), all.begin() + last, all.end());
  std::nth_element(all.begin(), all.begin() + first, all.begin() + last);
  std::sort(all.begin() + first, all.begin() + last);
  std::vector<Slot> page;
  for (std::size_t i = first; i < last; ++i) page.push_back(slots[sign * all[i].place]);
  return page;
}

}  // namespace statescope::query
