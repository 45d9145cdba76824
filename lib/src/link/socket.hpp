// A WebSocket client and the event loop that it runs on. Only socket.cpp sees Asio and Beast.
#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <string_view>

#include "net/address.hpp"

namespace statescope::link {

using net::Address;
using net::parse_address;

// All but `wake` belongs to the thread that calls `run`, where the listener is called too.
class Socket {
 public:
  class Listener {
   public:
    virtual void on_open() = 0;
    virtual void on_message(std::string_view message) = 0;
    virtual void on_written() = 0;
    // The connection failed or ended. `refused` means that `why` needs mending: it is the server's reason,
    // or what is wrong with its certificate.
    virtual void on_closed(std::string_view why, bool refused) = 0;
    // The alarm rang, or `wake` was called.
    virtual void on_wake() = 0;

   protected:
    ~Listener() = default;
  };

  explicit Socket(Listener& listener);
  ~Socket();

  // Returns after `stop`.
  void run();
  void stop();
  void wake();
  // Replaces the last one.
  void set_alarm(std::chrono::microseconds delay);

  // Each time to the same address.
  void connect(const Address& address);
  // Drops the connection, with no call to the listener.
  void disconnect();
  // One binary message, from parts that stay valid until on_written or on_closed. One at a time.
  void write(const std::array<std::string_view, 2>& parts);

 private:
  struct Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace statescope::link
