// One judge for each form of rule. All of them watch a single replay.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/analysis/finding.hpp"
#include "server/analysis/rules.hpp"

namespace statescope::analysis {

struct Identity {
  MachineId id{};
  std::string name;
  bool polled = false;
};

// The replay, as of the record that is being read.
struct Court {
  const model::Catalog& catalog;
  model::Machines states;
  Clocks clocks;
  // By slot. Unlike the states, it has a machine ahead of its "began".
  std::vector<Identity> machines{1};
};

// A pattern whose names a recording knows.
struct Subject {
  model::Match match;
  // By chart id: whether the chart has all the names, and the pattern's `state` in it.
  std::vector<std::uint8_t> charts;
  std::vector<StateId> states;
  // The name of a polled machine that it covers, if there is one.
  std::string polled;

  [[nodiscard]] bool covers(MachineId id, std::string_view name) const {
    return match.machine.empty() || model::machine_matches(match.machine, id, name);
  }
  [[nodiscard]] bool covers(const Identity& machine) const { return covers(machine.id, machine.name); }
};

// What a rule has met so far.
class Verdict {
 public:
  struct Violation {
    Suspect who;
    std::string message;
  };
  static constexpr std::size_t most_shown = 100;

  // `evidence()` is a sentence that follows the machine's name. It is worked out only if it will be shown.
  template <class Evidence>
  void violate(const Identity& machine, Micros time, Evidence&& evidence) {
    ++count;
    if (earliest.size() == most_shown && time >= earliest.back().who.time) return;
    const auto place =
        std::ranges::upper_bound(earliest, time, {}, [](const Violation& each) { return each.who.time; });
    earliest.insert(place, {{machine.id, machine.name, time}, machine.name + ' ' + evidence()});
    if (earliest.size() > most_shown) earliest.pop_back();
  }

  // Without a violation, the first reason to doubt makes the verdict "unknown".
  void doubt(const std::string& why) {
    if (unknown.empty()) unknown = why;
  }
  void doubt_polled(std::string_view machine) {
    if (unknown.empty()) unknown = std::string(machine) + " is polled, so a brief state may be missing";
  }

  std::uint64_t count = 0;
  std::vector<Violation> earliest;
  std::string unknown;
  // What was checked, for a rule that passes.
  std::string checked;
};

class Judge {
 public:
  virtual ~Judge() = default;

  // Whether it needs to see the records with this step.
  [[nodiscard]] virtual bool heeds(std::uint32_t step) const = 0;
  virtual void observe(const Happening& record) = 0;
  // Nothing is known after `now`: a gap starts, or the recording ends.
  virtual void close(Micros /*now*/) {}
  // The court's states are those after a gap.
  virtual void reopen(Micros /*now*/) {}
};

// For any form but no_findings. There is a subject for each of the rule's patterns.
[[nodiscard]] std::unique_ptr<Judge> make_judge(const Rule& rule, std::vector<Subject> subjects,
                                                const Court& court, Verdict& verdict);

}  // namespace statescope::analysis
