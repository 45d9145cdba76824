#include "server/ingest/machine_ids.hpp"

#include <algorithm>

#include "model/detail.hpp"
#include "server/store/intact.hpp"

namespace statescope::ingest {

MachineIds::MachineIds(const store::View& view) {
  view.each_life([&](const store::Life& life) {
    if (!has(raw(life.id))) add(raw(life.id));
    return true;
  });
}

void MachineIds::claim(std::vector<MachineId> ids) {
  std::ranges::sort(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::uint64_t id = raw(ids[i]);
    if (id >= store::exact_limit) throw model::Malformed("a machine's id is out of range");
    if (has(id) || (i > 0 && ids[i - 1] == ids[i])) {
      throw model::Malformed("machine id " + std::to_string(id) +
                             " was used before; give each machine an id of its own");
    }
  }
  for (const MachineId id : ids) add(raw(id));
}

bool MachineIds::has(std::uint64_t id) const {
  const auto above = runs_.upper_bound(id);
  return above != runs_.begin() && id < std::prev(above)->second;
}

void MachineIds::add(std::uint64_t id) {
  ++count_;
  auto above = runs_.upper_bound(id);
  std::uint64_t end = id + 1;
  if (above != runs_.end() && above->first == end) {
    end = above->second;
    above = runs_.erase(above);
  }
  if (above != runs_.begin() && std::prev(above)->second == id) {
    std::prev(above)->second = end;
  } else {
    runs_.emplace_hint(above, id, end);
  }
  if (runs_.size() > max_runs) runs_.erase(runs_.begin());
}

std::vector<MachineId> begun_in(const model::Catalog& catalog, const model::Records& records,
                                std::uint32_t begin) {
  std::vector<MachineId> ids;
  for (const model::DetailRef& detail : records.details_from(begin)) {
    const model::Move& move = catalog.moves()[records.steps[detail.index]];
    if (move.kind == Kind::began && !move.joined)
      ids.push_back(model::read_detail(records.bytes_of(detail)).machine);
  }
  return ids;
}

std::vector<MachineId> begun_between(const model::Machines& before, const model::Machines& after) {
  std::vector<MachineId> ids;
  for (model::Slot slot = 1; slot < after.slot_count(); ++slot) {
    if (!after.live(slot)) continue;
    const bool stayed = before.live(slot) && before.facts(slot).id == after.facts(slot).id &&
                        before.cells()[slot].chart == after.cells()[slot].chart;
    if (!stayed) ids.push_back(after.facts(slot).id);
  }
  return ids;
}

}  // namespace statescope::ingest
