// What the C API's handles stand for.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "c/handles.hpp"
#include "probe/core.hpp"
#include "report/commands.hpp"
#include "statescope/scope.hpp"

namespace statescope::c {

// Thread-safe. When it is full the newest lines are dropped, and a last line counts them.
class KeptLog {
 public:
  void add(std::string_view line);
  // Null if there is none. Valid until the next call.
  [[nodiscard]] const char* next();

 private:
  std::mutex mutex_;
  std::deque<std::string> lines_;
  std::size_t dropped_ = 0;
  std::string given_;
};

class CProbe;

// One scope's poll, stopped at each command that is the game's to act on.
class CommandLoop {
 public:
  bool next(Scope& scope, statescope_command& command);
  // Answers what is left of the current poll. The probes must be gone.
  void abandon();
  // For the handlers of probes: ends the current `next` with this command.
  void hand_over(CProbe& probe, std::int32_t verb, std::int32_t index, std::string_view name, Value value);

 private:
  void conclude();
  [[nodiscard]] bool next_watched();

  std::optional<detail::Poll> poll_;
  std::size_t watched_done_ = 0;
  // The command that the game has. It may destroy the probe meanwhile.
  std::shared_ptr<CProbe> probe_;
  std::int32_t verb_ = 0;
  std::int32_t index_ = 0;
  std::string name_;
  Value value_;
};

struct CScope {
  KeptLog log;
  std::shared_ptr<Scope> scope;
  CommandLoop commands;
};

struct CChart {
  statescope_scope scope = 0;
  CommandLoop* commands = nullptr;
  std::shared_ptr<detail::ProbeTables> tables;
  std::vector<std::string> events;
};

class CProbe final : public detail::ProbeCore {
 public:
  struct Stored {
    std::string name;
    Value value;
  };

  CProbe(const CChart& of, std::string_view name, void* user_data)
      : ProbeCore(of.tables, name), chart(of), scope(of.scope), user(user_data) {}

  // Leaves a send or force open: CommandLoop concludes it once the game has acted.
  Outcome run(const Command& command) override { return start(command).value_or(Outcome{}); }

  const CChart& chart;
  const statescope_scope scope;
  void* const user;
  statescope_probe handle = 0;
  std::vector<Stored> values;
};

extern constinit Handles<CScope, HandleKind::scope> scopes;
extern constinit Handles<CChart, HandleKind::chart> charts;
extern constinit Handles<CProbe, HandleKind::probe> probes;

// Its text points into `value`.
[[nodiscard]] statescope_variant value_for_c(const Value& value);

}  // namespace statescope::c
