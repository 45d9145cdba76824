// Brings what dead games left in their spools to a server.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <thread>

#include "link/socket.hpp"
#include "report/hub.hpp"
#include "trace/remains.hpp"

namespace statescope::link {

// How a spool names this server.
[[nodiscard]] std::string destination_of(const Address& address);

// Waits until the server has committed it all, and gives nothing; or else gives the reason. `give_up` is
// asked many times a second.
[[nodiscard]] std::string upload(const Address& address, std::string_view token,
                                 const trace::Remains& remains, const std::function<bool()>& give_up);

// Uploads, on a thread of its own, the spools that earlier runs of the hub's game left for this server.
class Courier {
 public:
  Courier(detail::Hub& hub, const Address& address);
  ~Courier() { finish({}); }

  // Ends the thread by this time on the steady clock. What it has not uploaded stays for the next run.
  void finish(Micros deadline);

 private:
  std::atomic<Micros> deadline_{Micros::max()};
  std::thread thread_;
};

}  // namespace statescope::link
