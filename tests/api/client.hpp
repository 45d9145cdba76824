// Blocking HTTP and WebSocket clients for a server on loopback.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "server/channel.hpp"

namespace statescope::test {

using Headers = std::map<std::string, std::string>;

struct Response {
  unsigned status = 0;
  Headers headers;
  std::string body;
};

// One connection, kept alive between requests.
class HttpClient {
 public:
  explicit HttpClient(std::uint16_t port);
  ~HttpClient();

  void send(const std::string& verb, const std::string& target, const std::string& body = {},
            const Headers& headers = {});
  void send_bytes(const std::string& bytes);
  Response receive();
  // Ends the sending side, as a client that leaves does, and says whether the server then closed in silence.
  bool leave();

  Response get(const std::string& target, const Headers& headers = {}) {
    send("GET", target, {}, headers);
    return receive();
  }
  Response post(const std::string& name, const std::string& body = {}, const Headers& headers = {}) {
    send("POST", "/api/v1/" + name, body, headers);
    return receive();
  }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

class SocketClient {
 public:
  SocketClient(std::uint16_t port, const std::string& name);
  ~SocketClient();

  void send(const Frame& frame);
  // Nothing once the connection has closed.
  std::optional<Frame> receive();
  // Reads on until the connection closes.
  std::string close_reason();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace statescope::test
