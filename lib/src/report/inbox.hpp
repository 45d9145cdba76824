// What the server wants of the game, queued by the sender thread until Scope::poll takes it.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/matcher.hpp"
#include "statescope/command.hpp"
#include "statescope/definitions.hpp"

namespace statescope::detail {

struct RemoteCommand {
  std::uint64_t id = 0;
  // On the steady clock.
  Micros deadline{};
  std::vector<MachineId> machines;
  Command command;
};

struct Result {
  MachineId machine{};
  Outcome outcome;
  std::vector<StateId> states{};
};

struct Answer {
  std::uint64_t command = 0;
  std::vector<Result> results;
};

// The same answer from each of the command's machines.
[[nodiscard]] Answer refuse_all(const RemoteCommand& remote, const Outcome& outcome);

struct Breakpoint {
  enum class Action : std::uint8_t { pause_machine, pause_all, hook, trap };
  enum class Op : std::uint8_t { equal, not_equal, less, less_or_equal, greater, greater_or_equal };
  struct Condition {
    std::string name;
    Op op = Op::equal;
    Value value;

    friend bool operator==(const Condition&, const Condition&) = default;
  };

  std::uint32_t id = 0;
  model::Match match;
  Action action = Action::pause_machine;
  std::uint32_t hit_count = 0;
  std::optional<Condition> condition;

  friend bool operator==(const Breakpoint&, const Breakpoint&) = default;
};

// Thread-safe.
class Inbox {
 public:
  static constexpr std::size_t max_waiting = 1024;

  struct Mail {
    std::deque<RemoteCommand> commands;
    std::optional<std::vector<Breakpoint>> breakpoints;
    std::optional<std::vector<MachineId>> watched;
    // The connection was lost since the last mail, and whether there is a new one.
    bool disconnected = false;
    bool reconnected = false;
  };

  // For the sender. A command that was seen before is not queued; if it was answered, it is again.
  void deliver(RemoteCommand remote);
  void set_breakpoints(std::vector<Breakpoint> breakpoints);
  void set_watched(std::vector<MachineId> machines);
  void connect();
  void disconnect();
  // Answers the waiting commands whose deadline has passed.
  void expire(Micros now);
  [[nodiscard]] std::vector<Answer> take_answers();

  // For the game.
  [[nodiscard]] bool has_mail() const noexcept { return has_mail_.load(std::memory_order_relaxed); }
  [[nodiscard]] Mail take_mail();
  void answer(Answer answer);

  [[nodiscard]] static Outcome expired();

 private:
  void answer_locked(Answer answer);

  std::mutex mutex_;
  std::atomic<bool> has_mail_{false};
  Mail mail_;
  std::vector<Answer> answers_;

  // The server repeats only commands that it has no answer to, which are among the latest.
  std::unordered_map<std::uint64_t, std::vector<Result>> seen_;
  std::deque<std::uint64_t> answered_;
  std::size_t results_kept_ = 0;
};

}  // namespace statescope::detail
