#include "server/control/arrivals.hpp"

#include <algorithm>
#include <map>

#include "model/detail.hpp"

namespace statescope::control {

Arrivals::Arrivals(std::string state, const store::View& view, model::Position start)
    : state_(std::move(state)), states_(view.states_before(start)) {}

bool Arrivals::holds(const model::ChartDef& chart, StateId leaf) const {
  if (raw(leaf) == 0 || raw(leaf) > chart.states.size()) return false;
  return std::ranges::any_of(chart.find_states(state_),
                             [&](StateId state) { return chart.within(leaf, state); });
}

void Arrivals::each_present(const store::View& view, const Visit& visit) const {
  std::map<std::pair<ChartId, StateId>, bool> known;
  for (model::Slot slot = 1; slot < states_.slot_count(); ++slot) {
    const ChartId chart = states_.cells()[slot].chart;
    for (const model::Leaf& leaf : states_.leaves(slot)) {
      const auto [answer, fresh] = known.try_emplace({chart, leaf.state});
      if (fresh) answer->second = holds(view.catalog().chart(chart), leaf.state);
      if (!answer->second) continue;
      visit({states_.facts(slot).id, states_.facts(slot).name, leaf.since, slot, states_.position});
    }
  }
}

void Arrivals::learn_steps(const model::Catalog& catalog) {
  for (const model::Move& move : catalog.moves().subspan(enters_.size())) {
    const bool changes =
        move.kind == Kind::began || move.kind == Kind::transition || move.kind == Kind::rewind;
    enters_.push_back(changes && holds(catalog.chart(move.chart), move.to));
  }
}

void Arrivals::advance(const store::View& view, model::Position end, const Visit& visit) {
  learn_steps(view.catalog());
  while (states_.position < end) {
    const std::size_t block = view.block_at(states_.position);
    const auto records = view.records(block);
    if (!records) {
      view.advance(states_, view.block(block).end);
      each_present(view, visit);
      continue;
    }
    const std::uint32_t begin = states_.position - records->first;
    states_.check(view.catalog(), *records, begin);
    states_.apply(view.catalog(), *records, begin, std::min(end, records->end()) - records->first,
                  model::Ahead([&](std::uint32_t index, Micros now) {
                    if (!enters_[records->steps[index]]) return;
                    const model::Slot slot = records->slots[index];
                    const model::Position position = records->first + index;
                    if (states_.live(slot)) {
                      visit({states_.facts(slot).id, states_.facts(slot).name, now, slot, position});
                    } else {
                      const model::Detail began = model::read_detail(records->detail_of(index));
                      visit({began.machine, began.name, now, slot, position});
                    }
                  }));
  }
}

}  // namespace statescope::control
