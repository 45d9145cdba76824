// A scope whose records a test reads in process, and which it commands as a server would.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/machines.hpp"
#include "report/inbox.hpp"
#include "statescope/scope.hpp"

namespace statescope::test {

struct Row {
  Micros time{};
  std::uint64_t frame = 0;
  Micros wall{};
  MachineId machine_id{};
  std::string machine;
  Step step;
  // Paths and names.
  std::string from, to, event;
  // "name=true" or "name=false", in order.
  std::vector<std::string> guards;
  // "state=bid".
  std::vector<std::string> bids;
  // A value record's name, or the detail's text.
  std::string text;
  Value value;
  std::string by;
  // The machine and step of the record whose callback sent the event.
  MachineId sender{};
  StepId sender_step{};

  // Such as "north began Green", "north Green>Red RedButton", "north refusal Red RedButton (already
  // there) by qa" and "north value health=3". A joined record starts with "+".
  [[nodiscard]] std::string line() const;
};

struct Reply {
  Outcome outcome;
  std::vector<std::string> states;
};

class Recorder : public Scope {
 public:
  explicit Recorder(ScopeOptions options = {});

  // What was recorded since the last call of either. Each batch must pass the server's check.
  std::vector<Row> rows();
  std::vector<std::string> lines();

  // The active leaves of a live machine, as the records so far have them, sorted.
  std::vector<std::string> states(std::string_view machine);

  // Runs a command, sent by "qa", in a poll. An empty name is the whole game.
  Reply command(std::string_view machine, Verb verb, std::string name = {}, Value value = {});

  // What the scope has logged.
  [[nodiscard]] const std::vector<std::string>& logged() const { return *logged_; }
  [[nodiscard]] detail::Inbox& inbox();
  [[nodiscard]] detail::Hub& hub() { return *own_hub_; }
  [[nodiscard]] const model::Catalog& catalog();

 private:
  using Log = std::shared_ptr<std::vector<std::string>>;
  Recorder(ScopeOptions options, const Log& logged);
  Recorder(const std::shared_ptr<detail::Hub>& hub, Log logged);

  void read();
  [[nodiscard]] Row row(const model::Records& records, std::uint32_t index) const;

  std::shared_ptr<detail::Hub> own_hub_;
  Log logged_;
  model::Catalog catalog_;
  std::size_t definitions_ = 0;
  model::Machines machines_;
  std::vector<Row> rows_;
  // The latest machine of each name, ended or not.
  std::map<std::string, std::pair<MachineId, ChartId>, std::less<>> latest_;
  std::uint64_t commands_ = 0;
};

}  // namespace statescope::test
