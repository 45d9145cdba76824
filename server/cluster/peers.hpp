// Jobs that one server does for another, over NATS requests. A job runs at most once, its result has any
// size, and either side notices within seconds that the other is gone.
#pragma once

#include "server/cluster/chunks.hpp"
#include "server/cluster/context.hpp"

namespace statescope::cluster {

// The job did nothing, and never will.
class Declined : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

// A job starts within this time of its offer's answer, or not at all.
inline constexpr auto start_limit = 2s;

// Gives `take` the result of a job on another server. Throws that job's Error, Declined, Unavailable if it
// may have run, and Cancelled on a stop.
void run_on(Context& context, const std::string& server, const wire::Job& job, const PieceSink& take,
            const std::stop_token& stop);

[[nodiscard]] pb::Error error_of(const std::exception& failure);

// Does the jobs that others ask of this server, each on a thread of its own.
class Peers {
 public:
  // May throw Declined before it has done anything.
  using Work = std::function<void(const wire::Job&, const PieceSink& write, const std::stop_token&)>;

  Peers(Context& context, Work work);
  ~Peers();

 private:
  struct Task {
    wire::Job job;
    // When its caller was last heard.
    Clock::time_point heard = Clock::now();
    // Where to answer the pull that waits, if one does.
    std::string reply_to;
    std::condition_variable_any pulled;
    bool done = false;
    std::jthread thread;
  };

  void take(std::string_view data, const std::string& reply_to);
  void run(Task& task, const std::stop_token& stop);
  void send(Task& task, const wire::Piece& piece, const std::stop_token& stop);
  void sweep();

  Context& context_;
  const Work work_;
  std::mutex mutex_;
  std::map<std::uint64_t, Task> tasks_;
  std::jthread sweeper_;
  std::jthread listener_;
};

}  // namespace statescope::cluster
