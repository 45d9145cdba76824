#include "server/analysis/judges.hpp"

#include <set>

#include "model/names.hpp"
#include "model/words.hpp"
#include "server/analysis/wording.hpp"

namespace statescope::analysis {
namespace {

// What every judge is given.
struct Brief {
  const Rule& rule;
  std::vector<Subject> subjects;
  const Court& court;
  Verdict& verdict;
};

class RuleJudge : public Judge, protected Brief {
 public:
  explicit RuleJudge(Brief brief) : Brief(std::move(brief)) {}

 protected:
  [[nodiscard]] std::vector<std::uint8_t> steps_of(const Subject& subject) const {
    return model::Matcher(subject.match).steps(court.catalog);
  }
  [[nodiscard]] Presence presence_of(const Subject& subject) const {
    Presence presence(subject.states);
    presence.learn(court.catalog);
    return presence;
  }
  // Such as "went Idle -> Chase on See".
  [[nodiscard]] std::string deed(std::uint32_t id) const {
    const Step& step = court.catalog.step(StepId{id});
    const model::ChartDef& chart = court.catalog.chart(step.chart);
    const std::string text = arrow(chart.path(step.from), chart.path(step.to), chart.event(step.event));
    if (step.kind == Kind::began) return "began in " + std::string(chart.path(step.to));
    if (step.kind == Kind::transition) return "went " + text;
    return "recorded " + in_quotes(model::word(step.kind)) + (text.empty() ? "" : " in " + text);
  }
};

class Never : public RuleJudge {
 public:
  using RuleJudge::RuleJudge;

  [[nodiscard]] bool heeds(std::uint32_t step) const override { return steps_[step] != 0; }

  void observe(const Happening& record) override {
    const Identity& machine = court.machines[record.slot];
    const model::Match& match = subjects[0].match;
    if (!subjects[0].covers(machine)) return;
    // A polled machine may have gone by way of a state that nobody saw.
    if (machine.polled && !(match.from + match.exits).empty() && !(match.to + match.enters).empty()) return;
    verdict.violate(machine, record.now, [&] { return deed(record.step); });
  }

 private:
  std::vector<std::uint8_t> steps_ = steps_of(subjects[0]);
};

class AtMost : public RuleJudge {
 public:
  using RuleJudge::RuleJudge;

  [[nodiscard]] bool heeds(std::uint32_t step) const override { return presence_.heeds(step); }

  void observe(const Happening& record) override {
    presence_.observe(record, court.clocks,
                      [&](const auto& stay) { judge(record.slot, stay, record.now, "stayed"); });
  }

  void close(Micros now) override {
    presence_.each([&](Slot slot, const auto& stay) { judge(slot, stay, now, "had been"); });
    verdict.checked = stays_ == 0
                          ? "no machine was ever there"
                          : "the longest of " + counted(stays_, "stay") + " took " + in_seconds(longest_);
  }

  void reopen(Micros now) override { presence_.restart(court.catalog, court.states, court.clocks, now); }

 private:
  void judge(Slot slot, const Presence::Stay& stay, Micros now, const char* verb) {
    const Identity& machine = court.machines[slot];
    if (!subjects[0].covers(machine)) return;
    const Micros length = court.clocks.read(slot, now) - stay.reading;
    ++stays_;
    longest_ = std::max(longest_, length);
    if (length <= rule.limit) return;
    if (machine.polled) return verdict.doubt_polled(machine.name);
    verdict.violate(machine, stay.since, [&] {
      return verb + (" in " + subjects[0].match.state) + " for " + in_seconds(length) + ", over " +
             in_seconds(rule.limit);
    });
  }

  Presence presence_ = presence_of(subjects[0]);
  std::uint64_t stays_ = 0;
  Micros longest_{};
};

class LeadsTo : public RuleJudge {
 public:
  using RuleJudge::RuleJudge;

  [[nodiscard]] bool heeds(std::uint32_t step) const override {
    const Kind kind = court.catalog.moves()[step].kind;
    return when_[step] != 0 || then_[step] != 0 || kind == Kind::ended || kind == Kind::rewind;
  }

  void observe(const Happening& record) override {
    const Identity& machine = court.machines[record.slot];
    const bool answers = then_[record.step] != 0 && subjects[1].covers(machine);
    if (answers && !rule.same_machine) {
      for (const Slot slot : std::exchange(waiting_, {})) settle(slot, record.now, true);
    }
    if (answers && rule.same_machine) settle(record.slot, record.now, true);
    if (record.move.kind == Kind::rewind || (record.move.kind == Kind::ended && rule.same_machine)) {
      settle(record.slot, record.now, false);
    }
    // One record that is both cause and effect has answered itself.
    if (when_[record.step] == 0 || (answers && !awaits_exit_) || !subjects[0].covers(machine)) return;
    Debt& debt = grown(debts_, record.slot);
    if (debt.step != 0) return;
    debt = {record.step, record.now, clock(record.slot, record.now), machine};
    if (!rule.same_machine) waiting_.push_back(record.slot);
  }

  void close(Micros now) override {
    for (Slot slot = 0; slot < debts_.size(); ++slot) settle(slot, now, false);
    waiting_.clear();
    verdict.checked = met_ + open_ == 0 ? "its cause never happened" : "it held " + counted(met_, "time");
    if (open_ != 0)
      verdict.checked += ", and " + std::to_string(open_) + " more ended before their time was up";
    if (met_ == 0 && open_ != 0) verdict.doubt("the machine or the recording ended before the time was up");
  }

 private:
  // A machine's earliest cause that still awaits its effect.
  struct Debt {
    std::uint32_t step = 0;
    Micros since{};
    Micros reading{};
    Identity machine;
  };

  static const std::string& entered(const model::Match& match) {
    return match.enters.empty() ? match.to : match.enters;
  }
  static const std::string& exited(const model::Match& match) {
    return match.exits.empty() ? match.from : match.exits;
  }

  [[nodiscard]] Micros clock(Slot slot, Micros now) const {
    return court.clocks.read(rule.same_machine ? slot : 0, now);
  }

  void settle(Slot slot, Micros now, bool answered) {
    if (slot >= debts_.size() || debts_[slot].step == 0) return;
    Debt& debt = debts_[slot];
    const Micros length = clock(slot, now) - debt.reading;
    if (length <= rule.limit) {
      ++(answered ? met_ : open_);
    } else if (!debt.machine.polled && (rule.same_machine || subjects[1].polled.empty())) {
      verdict.violate(debt.machine, debt.since, [&] {
        return deed(debt.step) +
               (answered ? ", and what should follow took " : ", and nothing had followed after ") +
               in_seconds(length) + ", over " + in_seconds(rule.limit);
      });
    }
    debt.step = 0;
  }

  std::vector<std::uint8_t> when_ = steps_of(subjects[0]);
  std::vector<std::uint8_t> then_ = steps_of(subjects[1]);
  // A re-entry's exit comes before its entry, and so is no answer to it.
  bool awaits_exit_ = rule.same_machine && !entered(subjects[0].match).empty() &&
                      model::same_name(entered(subjects[0].match), exited(subjects[1].match));
  std::vector<Debt> debts_;
  // The slots with a debt, if another machine can settle it.
  std::vector<Slot> waiting_;
  std::uint64_t met_ = 0;
  std::uint64_t open_ = 0;
};

// States count as together if time passes while they are, so the order within a frame does not matter.
class NeverTogether : public RuleJudge {
 public:
  explicit NeverTogether(Brief brief) : RuleJudge(std::move(brief)) {
    for (const Subject& subject : subjects) terms_.push_back({presence_of(subject), {}});
  }

  [[nodiscard]] bool heeds(std::uint32_t step) const override {
    return std::ranges::any_of(terms_, [&](const Term& term) { return term.presence.heeds(step); });
  }

  void observe(const Happening& record) override {
    if (record.now != changed_) close(record.now);
    changed_ = record.now;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      Term& term = terms_[i];
      if (!term.presence.heeds(record.step) || !subjects[i].covers(court.machines[record.slot])) continue;
      term.presence.observe(record, court.clocks, [&](const auto&) { term.inside.erase(record.slot); });
      if (term.presence.inside(record.slot)) term.inside.insert(record.slot);
    }
  }

  void close(Micros /*now*/) override {
    std::vector<Slot> chosen;
    const bool before = together_;
    together_ =
        std::ranges::none_of(terms_, [](const Term& term) { return term.inside.empty(); }) && choose(chosen);
    if (!together_ || before) return;
    verdict.violate(court.machines[chosen[0]], changed_, [&] {
      std::string text = "was in " + subjects[0].match.state;
      for (std::size_t i = 1; i < chosen.size(); ++i) {
        text += (i == 1 ? " while " : " and ") + court.machines[chosen[i]].name + " was in " +
                subjects[i].match.state;
      }
      return text;
    });
  }

  void reopen(Micros now) override {
    changed_ = now;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      terms_[i].inside.clear();
      terms_[i].presence.restart(court.catalog, court.states, court.clocks, now);
      terms_[i].presence.each([&](Slot slot, const auto&) {
        if (subjects[i].covers(court.machines[slot])) terms_[i].inside.insert(slot);
      });
    }
  }

 private:
  struct Term {
    Presence presence;
    std::set<Slot> inside;
  };

  // Picks a machine for each further term. Two terms with the same state need two machines.
  bool choose(std::vector<Slot>& chosen) const {
    const std::size_t next = chosen.size();
    if (next == terms_.size()) return true;
    auto candidate = terms_[next].inside.begin();
    for (std::size_t tried = 0; tried < terms_.size() && candidate != terms_[next].inside.end();
         ++tried, ++candidate) {
      bool free = true;
      for (std::size_t i = 0; i < next; ++i) {
        free = free && !(chosen[i] == *candidate &&
                         model::same_name(subjects[i].match.state, subjects[next].match.state));
      }
      if (!free) continue;
      chosen.push_back(*candidate);
      if (choose(chosen)) return true;
      chosen.pop_back();
    }
    return false;
  }

  std::vector<Term> terms_;
  Micros changed_{};
  bool together_ = false;
};

}  // namespace

std::unique_ptr<Judge> make_judge(const Rule& rule, std::vector<Subject> subjects, const Court& court,
                                  Verdict& verdict) {
  Brief brief{rule, std::move(subjects), court, verdict};
  switch (rule.form) {
    case Rule::Form::never:
      return std::make_unique<Never>(std::move(brief));
    case Rule::Form::at_most:
      return std::make_unique<AtMost>(std::move(brief));
    case Rule::Form::leads_to:
      return std::make_unique<LeadsTo>(std::move(brief));
    default:
      return std::make_unique<NeverTogether>(std::move(brief));
  }
}

}  // namespace statescope::analysis
