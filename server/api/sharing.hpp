// Three ways to share out what is scarce, so that a greedy client takes only from itself. All are safe from
// any thread.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "server/api/limits.hpp"

namespace statescope::api {

// Gives back what it stands for when its last copy goes. It may outlive whatever issued it.
using Ticket = std::shared_ptr<void>;

// Refuses who asks for more than is left.
class Quota {
 public:
  explicit Quota(Share share);

  // Null if it refuses.
  [[nodiscard]] Ticket try_take(const std::string& client, std::uint64_t amount);
  // One of `things`, such as "games". Throws Error if it refuses.
  [[nodiscard]] Ticket take(const std::string& client, const std::string& things);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Lets a few of each line go at a time, and holds the rest.
class Turns {
 public:
  explicit Turns(std::size_t at_once);

  // Throws Cancelled on a stop.
  [[nodiscard]] Ticket wait(const std::string& line, const std::stop_token& stop);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Refuses nobody. When it is full, the address with the most places loses its oldest.
class Lobby {
 public:
  explicit Lobby(std::size_t places);

  [[nodiscard]] Ticket enter(const std::string& address, std::function<void()> evict);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace statescope::api
