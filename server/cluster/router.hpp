// Takes each call to where it can be answered: the builder of its recording, or else this server.
#pragma once

#include <list>

#include "server/cluster/jobs.hpp"

namespace statescope::cluster {

// How long a call waits for its recording to be taken over.
inline constexpr auto takeover_patience = 30s;

// Safe from any thread. Calls throw Error, and Cancelled on a stop.
class Router {
 public:
  Router(Context& context, Builders& builders) : context_(context), builders_(builders) {}

  [[nodiscard]] pb::Reply route(const pb::Request& request, const std::string& client,
                                const Fleet::Here& here, const std::stop_token& stop);
  // After the directory has changed: restarts the calls that are held for a recording that has moved.
  void review();

 private:
  struct Call {
    pb::Request request;
    const std::string& client;
    const Fleet::Here& here;
    const std::stop_token& stop;
  };
  // A call that is held, and where its recording was when it began.
  struct Held {
    std::string typed;
    Directory::Row row;
    std::stop_source moved;
  };

  [[nodiscard]] pb::Reply query(Call& call, const std::string& typed);
  [[nodiscard]] pb::Reply command(Call& call, pb::CommandRequest& command);
  [[nodiscard]] pb::Reply wait(Call& call);
  [[nodiscard]] pb::Reply wait_everywhere(Call& call, Clock::time_point deadline);
  [[nodiscard]] pb::Reply add_breakpoint(Call& call);

  [[nodiscard]] std::string game_for(const pb::CommandRequest& command, const std::stop_token& stop);
  [[nodiscard]] bool has_moved(const Held& held) const;
  // One try. Throws Declined if nothing was done.
  [[nodiscard]] pb::Reply answer_at(const Call& call, const Directory::Row& row, const std::stop_token& stop);
  // The same, but nothing if `typed` comes to mean another recording or place meanwhile.
  [[nodiscard]] std::optional<pb::Reply> hold_at(const Call& call, const std::string& typed,
                                                 const Directory::Row& row);
  [[nodiscard]] pb::Reply ask(const std::string& server, const Call& call, const std::string& recording,
                              const std::stop_token& stop);
  // The best of all servers. Throws Declined if one does not answer.
  [[nodiscard]] wire::Candidates candidates(const pb::CommandRequest& command, const std::stop_token& stop);
  // Before another try. Throws `why` once the deadline has passed.
  void pause(const Unavailable& why, Clock::time_point deadline, const std::stop_token& stop);

  Context& context_;
  Builders& builders_;
  std::mutex mutex_;
  std::list<Held*> held_;
};

}  // namespace statescope::cluster
