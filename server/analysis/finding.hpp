// What the detectors share: the replay that they watch, and the form of what they find.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/analysis/presence.hpp"

namespace statescope::analysis {

using namespace std::chrono_literals;

inline constexpr std::array<std::string_view, 6> finding_kinds{"stuck", "flapping",  "storm",
                                                               "cycle", "unhandled", "pileup"};

// The recording so far, as of the record that is being read.
struct Scene {
  struct Population {
    std::uint64_t live = 0;
    std::uint64_t peak = 0;
    std::uint64_t began = 0;
  };

  model::Catalog catalog;
  const model::Machines* states = nullptr;
  Clocks clocks;
  // By chart id.
  std::vector<Population> populations;
};

// A machine that shows a fault, and when that began.
struct Suspect {
  MachineId id{};
  std::string name;
  Micros time{};
};

[[nodiscard]] inline Suspect suspect_in(const Scene& scene, Slot slot, Micros time) {
  const model::Facts& facts = scene.states->facts(slot);
  return {facts.id, facts.name, time};
}

// The machines that share a fault, each once.
class Suspects {
 public:
  static constexpr std::size_t most = 1'000;

  void add(const Suspect& suspect) {
    if (by_id_.size() < most) by_id_.try_emplace(suspect.id, suspect);
  }
  [[nodiscard]] std::size_t size() const noexcept { return by_id_.size(); }
  [[nodiscard]] bool has(MachineId id) const { return by_id_.contains(id); }

  // The earliest first.
  [[nodiscard]] std::vector<Suspect> in_order() const {
    std::vector<Suspect> all;
    all.reserve(by_id_.size());
    for (const auto& [id, suspect] : by_id_) all.push_back(suspect);
    std::ranges::stable_sort(all, {}, &Suspect::time);
    return all;
  }

 private:
  std::map<MachineId, Suspect> by_id_;
};

struct Finding {
  std::string_view kind;
  ChartId chart{};
  std::string subject;
  // The machine that the evidence is about, and a sentence that follows its name.
  Suspect first;
  std::string evidence;
  Suspects all;
};

// A fault that is certain as soon as it is seen. The first machine to show it gives the evidence.
template <class Evidence>
void accuse(Finding& finding, const Suspect& suspect, Evidence&& evidence) {
  if (finding.all.size() == 0) {
    finding.first = suspect;
    finding.evidence = evidence();
  }
  finding.all.add(suspect);
}

// Whether a leaf is final, or it or an ancestor is resting.
[[nodiscard]] inline bool at_rest(const model::ChartDef& chart, StateId leaf) {
  if (raw(leaf) != 0 && chart.state(leaf).kind == StateKind::final) return true;
  for (; raw(leaf) != 0; leaf = chart.state(leaf).parent) {
    if (chart.state(leaf).resting) return true;
  }
  return false;
}

}  // namespace statescope::analysis
