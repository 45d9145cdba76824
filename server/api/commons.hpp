// What the requests of one server share, and who makes one.
#pragma once

#include "server/access/gate.hpp"
#include "server/api/guard.hpp"
#include "server/api/serve.hpp"
#include "server/api/sharing.hpp"
#include "server/cluster/fleet.hpp"
#include "server/control/hub.hpp"

namespace statescope::api {

struct Commons {
  const ServeOptions& options;
  const Guard& guard;
  control::Hub& hub;
  access::Gate& gate;
  // Null for a server on its own.
  cluster::Fleet* fleet = nullptr;
  Quota games{options.limits.games};
  Quota viewers{options.limits.viewers};
  Quota calls{options.limits.calls};
  Quota transfers{options.limits.transfers};
  Quota unread_bytes{options.limits.unread_bytes};
  Turns queries{options.limits.queries};
  Lobby lobby{options.limits.waiting};
};

struct Caller {
  // Throws Error unless what was shown has this role.
  Caller(access::Gate& gate, const access::Shown& shown, pb::Role needed)
      : pass(gate.admit(shown)), client(shown.address + ' ' + pass.name) {
    pass.expect(needed);
  }
  // One whom another server has let in.
  explicit Caller(std::string name) : client(std::move(name)) {}

  access::Pass pass;
  // Whose share it takes.
  std::string client;
};

}  // namespace statescope::api
