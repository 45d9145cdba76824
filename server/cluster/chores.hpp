// Tends a server's recordings in the background, a few at a time.
#pragma once

#include "server/cluster/builders.hpp"

namespace statescope::cluster {

class Chores {
 public:
  Chores(Context& context, Builders& builders);

 private:
  struct Failure {
    Clock::time_point retry_at;
    std::string why;
  };

  void plan();
  void work(const std::stop_token& stop);

  Context& context_;
  Builders& builders_;
  // For the thread that plans.
  Clock::time_point resting_until_;
  std::mutex mutex_;
  std::condition_variable_any planned_;
  // Each recording is in it at most once, and then among `taken_` until it is done.
  std::deque<std::string> queue_;
  std::set<std::string> taken_;
  std::map<std::string, Failure> failures_;
  std::vector<std::jthread> threads_;
};

}  // namespace statescope::cluster
