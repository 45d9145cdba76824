// The connected games: sends them commands and the machines to watch, and collects their outcomes.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/records.hpp"
#include "proto/pb.hpp"
#include "server/changes.hpp"
#include "server/channel.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::control {

// One connection of one game.
struct Link {
  std::shared_ptr<Channel> channel;
  std::string game;
  bool json = false;
  std::uint32_t max_message = 0;

  void send(const pb::ServerMessage& message) const;
};

// Safe from any thread. Games are named by their recordings' ids.
class Games {
 public:
  struct Answer {
    // In the order of the command's machines, one for each.
    std::vector<pb::Outcome::Result> results;
    // The recording's end when the last outcome arrived, if any did.
    std::optional<model::Position> position;
  };

  // Sends the game each of its commands that has no outcome yet.
  void connect(const std::string& recording, Link link, std::uint64_t clock, Clock::time_point received);
  void disconnect(const std::string& recording, const Channel* channel);
  // For each message. `clock` is GameMessage.clock.
  void heard(const std::string& recording, std::uint64_t clock, Clock::time_point received);
  void take_outcome(const std::string& recording, const pb::Outcome& outcome, model::Position position);

  // Gives the command its id and deadline, and waits for its outcome, through reconnections too.
  // Its machines are in rising order.
  [[nodiscard]] Answer run(const std::string& recording, const pb::Command& command,
                           Clock::time_point deadline, const std::stop_token& stop);

  // Makes the game record these machines' values every frame, for the next few seconds.
  void watch(const std::string& recording, const std::vector<std::uint64_t>& machines);
  void send_to_all(const std::string& game, const pb::ServerMessage& message);

 private:
  struct Game {
    Link link;
    // The game's clock less ours. Delay on the way makes it too low, so deadlines err on the early side.
    std::optional<Micros> offset;
    Clock::time_point offset_taken;
    std::map<std::uint64_t, Clock::time_point> watched_until;
  };
  struct Pending {
    std::string recording;
    pb::Command command;
    Clock::time_point deadline;
    // The messages that carry it, made when it is first sent.
    std::vector<pb::Command> parts;
    std::unordered_map<std::uint64_t, pb::Outcome::Result> results;
    std::optional<model::Position> position;
    std::condition_variable_any answered;
  };

  static void read_clock(Game& game, std::uint64_t clock, Clock::time_point received);
  static void send(const Game& game, Pending& pending);
  static void send_watched(const Game& game);

  std::mutex mutex_;
  std::map<std::string, Game> games_;
  // Oldest first. Each belongs to a waiting call, so the limit on calls bounds it.
  std::vector<Pending*> pending_;
};

}  // namespace statescope::control
