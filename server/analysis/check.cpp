// Holds recordings to rules.
#include <future>

#include "model/detail.hpp"
#include "model/names.hpp"
#include "server/analysis/analyses.hpp"
#include "server/analysis/judges.hpp"
#include "server/analysis/wording.hpp"
#include "server/query/resolve.hpp"
#include "server/query/stays.hpp"

namespace statescope::analysis {
namespace {

using model::Match;

// Narrows the charts down name by name, so that a mistake is told against those that are left.
Subject resolve(const model::Catalog& catalog, const Pattern& pattern, std::uint32_t rule_line) {
  Subject subject{.match = pattern.match};
  std::string key = "chart";
  try {
    std::vector<ChartId> charts = query::resolve_charts(catalog, pattern.match.chart);
    if (!pattern.match.chart.empty()) subject.match.chart = catalog.chart(charts.front()).name;
    for (const auto& [name, field] : {std::pair{"from", &Match::from},
                                      {"to", &Match::to},
                                      {"enters", &Match::enters},
                                      {"exits", &Match::exits},
                                      {"state", &Match::state}}) {
      if ((pattern.match.*field).empty()) continue;
      key = name;
      subject.states = query::resolve_states(catalog, charts, pattern.match.*field);
      std::erase_if(charts, [&](ChartId chart) { return raw(subject.states[raw(chart)]) == 0; });
    }
    if (const std::string& event = pattern.match.event; !event.empty()) {
      key = "event";
      pb::Match asked;
      asked.set_event(event);
      if (charts.size() == 1) asked.set_chart("#" + std::to_string(raw(charts.front())));
      static_cast<void>(query::resolve_match(catalog, asked));
      std::erase_if(charts, [&](ChartId chart) { return raw(catalog.chart(chart).find_event(event)) == 0; });
    }
    subject.charts.resize(catalog.chart_count() + 1);
    for (const ChartId chart : charts) subject.charts[raw(chart)] = 1;
  } catch (const Error& error) {
    throw mistake(pattern.lines.contains(key) ? pattern.lines.at(key) : rule_line, error.what());
  }
  return subject;
}

std::vector<Subject> resolve(const model::Catalog& catalog, const Rule& rule) {
  std::vector<Subject> subjects;
  subjects.reserve(rule.patterns.size());
  for (const Pattern& pattern : rule.patterns) subjects.push_back(resolve(catalog, pattern, rule.line));
  return subjects;
}

// Looks for the machines that a rule is about, since a rule about none must not pass.
void call_roll(const Reader& reader, const Rule& rule, std::vector<Subject>& subjects, Verdict& verdict) {
  if (rule.form == Rule::Form::leads_to && rule.same_machine) {
    for (std::size_t chart = 0; chart < subjects[0].charts.size(); ++chart) {
      subjects[1].charts[chart] &= subjects[0].charts[chart];
    }
    subjects[1].match.machine = subjects[0].match.machine;
  }
  for (Subject& subject : subjects) {
    model::Nearest nearest(subject.match.machine);
    std::uint64_t machines = 0;
    reader.view.each_life([&](const store::Life& life) {
      reader.check_stop();
      if (subject.charts[raw(life.chart)] == 0) return true;
      if (subject.covers(life.id, life.name)) {
        ++machines;
        if (life.supports.polled) subject.polled = life.name.empty() ? "a machine" : life.name;
      } else if (machines == 0) {
        nearest.consider(life.name);
      }
      return true;
    });
    if (machines == 0) {
      const std::string& name = subject.match.machine;
      verdict.doubt("it matches no machine" + (name.empty() ? "" : " " + in_quotes(name) + nearest.hint()));
    }
    if (subjects.size() == 1) verdict.checked = "it held for " + counted(machines, "machine");
  }
  if (rule.form == Rule::Form::at_most || rule.form == Rule::Form::no_findings) return;
  for (const Subject& subject : subjects) {
    if (!subject.polled.empty()) verdict.doubt_polled(subject.polled);
  }
}

class Trial : public query::Observer {
 public:
  explicit Trial(const Reader& reader)
      : reader_(reader), court_{.catalog = reader.catalog}, heeding_(reader.catalog.step_count() + 1) {}

  void add(const Rule& rule, std::vector<Subject> subjects, Verdict& verdict) {
    judges_.push_back(make_judge(rule, std::move(subjects), court_, verdict));
    for (std::uint32_t step = 1; step < heeding_.size(); ++step) {
      if (judges_.back()->heeds(step)) heeding_[step].push_back(judges_.back().get());
    }
  }

  void run() {
    if (judges_.empty()) return;
    query::Walk walk(reader_, {0, reader_.view.end()}, query::Direction::forward);
    query::replay(reader_, walk, court_.states, *this);
    for (const auto& judge : judges_) judge->close(std::max(latest_, reader_.view.time()));
  }

  void record(const query::Excerpt& excerpt, std::uint32_t index, const model::Move& move, Micros now) {
    const model::Records& records = *excerpt.records;
    const Slot slot = records.slots[index];
    latest_ = now;
    if (!move.joined) change_ = records.first + index;
    if (!move.simple) court_.clocks.observe(slot, move, now);
    if (move.kind == Kind::began && !move.joined) {
      const model::Detail detail = model::read_detail(records.detail_of(index));
      grown(court_.machines, slot) = {detail.machine, std::string(detail.name), detail.supports.polled};
    }
    const Happening record{slot, records.steps[index], move, now, change_};
    for (Judge* judge : heeding_[record.step]) judge->observe(record);
  }

  void skipped(const store::Gap& gap) {
    for (const auto& judge : judges_) judge->close(latest_);
    const Micros end = std::max(gap.end_time, latest_);
    court_.clocks.skip(std::exchange(latest_, end), end, court_.states);
    court_.machines.resize(court_.states.slot_count());
    for (Slot slot = 1; slot < court_.machines.size(); ++slot) {
      const model::Facts& facts = court_.states.facts(slot);
      court_.machines[slot] = {facts.id, facts.name, facts.supports.polled};
    }
    for (const auto& judge : judges_) judge->reopen(end);
  }

 private:
  const Reader& reader_;
  Court court_;
  std::vector<std::unique_ptr<Judge>> judges_;
  // By step id.
  std::vector<std::vector<Judge*>> heeding_;
  Micros latest_{};
  model::Position change_ = 0;
};

void judge_findings(const std::vector<pb::Finding>& findings, const Rule& rule, const Subject& subject,
                    Verdict& verdict) {
  for (const pb::Finding& finding : findings) {
    if (!chart_wanted(subject.match.chart, finding.chart())) continue;
    if (!rule.kinds.empty() && std::ranges::find(rule.kinds, finding.kind()) == rule.kinds.end()) continue;
    const auto micros = [](double seconds) { return std::chrono::round<Micros>(Duration(seconds)); };
    const auto other = std::ranges::find_if(finding.examples(), [&](const pb::Finding::Machine& machine) {
      return subject.covers(MachineId{machine.id()}, machine.name());
    });
    if (subject.covers(MachineId{finding.machine_id()}, finding.machine())) {
      verdict.violate({MachineId{finding.machine_id()}, finding.machine()}, micros(finding.time()),
                      [&] { return finding.message().substr(finding.machine().size() + 1); });
    } else if (other != finding.examples().end()) {
      verdict.violate({MachineId{other->id()}, other->name()}, micros(other->time()),
                      [&] { return "shares a finding: " + finding.message(); });
    } else if (finding.machines() > static_cast<std::uint64_t>(finding.examples_size())) {
      verdict.doubt("a finding has more machines than it names: " + finding.message());
    }
  }
}

// Empty if the recording lacks one of the rule's names, which `verdict` then tells.
std::vector<Subject> subjects_of(const Reader& reader, const Rule& rule, Verdict& verdict) {
  std::vector<Subject> subjects;
  try {
    subjects = resolve(reader.catalog, rule);
  } catch (const Error& error) {
    verdict.doubt(error.what());
    return {};
  }
  call_roll(reader, rule, subjects, verdict);
  return subjects;
}

// A name that no recording knows is a mistake in the rules, and is told before anything is replayed. One
// that only some lack, such as a level's own chart, leaves the rule unknown in those.
void expect_names(const Recordings& recordings, const std::vector<Rule>& rules) {
  std::vector<bool> known(rules.size());
  std::vector<std::optional<Error>> mistakes(rules.size());
  recordings.each([&](const std::string& /*id*/, const Reader& reader) {
    for (std::size_t i = 0; i < rules.size() && reader.view.end() != 0; ++i) {
      try {
        if (!known[i]) static_cast<void>(resolve(reader.catalog, rules[i]));
        known[i] = true;
      } catch (const Error& error) {
        if (!mistakes[i]) mistakes[i] = error;
      }
    }
  });
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (!known[i] && mistakes[i]) throw Error(*mistakes[i]);
  }
}

std::vector<Verdict> try_rules(const Reader& reader, const std::vector<Rule>& rules) {
  std::vector<Verdict> verdicts(rules.size());
  if (reader.view.end() == 0) {
    for (Verdict& verdict : verdicts) verdict.doubt("the recording is empty");
    return verdicts;
  }
  Trial trial(reader);
  std::map<std::size_t, Subject> about_findings;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    std::vector<Subject> subjects = subjects_of(reader, rules[i], verdicts[i]);
    if (subjects.empty()) continue;
    if (rules[i].form == Rule::Form::no_findings) {
      about_findings[i] = subjects[0];
    } else {
      trial.add(rules[i], std::move(subjects), verdicts[i]);
    }
  }
  // Findings take a replay of their own.
  std::future<std::vector<pb::Finding>> meanwhile;
  if (!about_findings.empty())
    meanwhile = std::async(std::launch::async, [&] { return findings_in(reader); });
  if (const std::vector<store::Gap> gaps = reader.gaps({0, reader.view.end()}); !gaps.empty()) {
    for (Verdict& verdict : verdicts) {
      verdict.doubt("a gap hides " + counted(gaps[0].end - gaps[0].first, "record") + " from " +
                    in_seconds(gaps[0].start_time) + " to " + in_seconds(gaps[0].end_time));
    }
  }
  trial.run();
  if (about_findings.empty()) return verdicts;
  const std::vector<pb::Finding> findings = meanwhile.get();
  for (const auto& [i, subject] : about_findings) judge_findings(findings, rules[i], subject, verdicts[i]);
  return verdicts;
}

void fill(const Verdict& verdict, pb::RuleResult& out) {
  out.set_count(verdict.count);
  if (verdict.count != 0) {
    out.set_verdict("fail");
    out.set_message(counted(verdict.count, "violation") +
                    (verdict.unknown.empty() ? "" : "; " + verdict.unknown));
  } else if (!verdict.unknown.empty()) {
    out.set_verdict("unknown");
    out.set_message(verdict.unknown);
  } else {
    out.set_verdict("pass");
    out.set_message(verdict.checked.empty() ? "it held" : verdict.checked);
  }
  for (const auto& [who, message] : verdict.earliest) {
    pb::RuleResult::Violation& violation = *out.add_violations();
    violation.set_machine_id(raw(who.id));
    violation.set_machine(who.name);
    violation.set_time(store::to_seconds(who.time));
    violation.set_message(message);
  }
}

}  // namespace

pb::CheckReply check(const Recordings& recordings, const std::string& text) {
  const std::vector<Rule> rules = read_rules(text);
  expect_names(recordings, rules);
  pb::CheckReply reply;
  recordings.each([&](const std::string& id, const Reader& reader) {
    const std::vector<Verdict> verdicts = try_rules(reader, rules);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      pb::RuleResult& result = *reply.add_results();
      result.set_rule(rules[i].name);
      result.set_line(rules[i].line);
      result.set_recording(id);
      fill(verdicts[i], result);
    }
  });
  reply.set_passed(
      std::ranges::all_of(reply.results(), [](const auto& each) { return each.verdict() == "pass"; }));
  return reply;
}

}  // namespace statescope::analysis
