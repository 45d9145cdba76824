// One HTTP request and its response, as the routes see it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace statescope::api {

// Its calls wait for the client, and throw Cancelled if it has gone.
class Exchange {
 public:
  struct Request {
    std::string verb;
    std::string target;
    std::string content_type;
    // Absent if the body comes in chunks.
    std::optional<std::uint64_t> length;
    std::string host;
    std::optional<std::string> origin;
    // What follows "Authorization: Bearer".
    std::string token;
    std::string cookies;
    // The peer's network address.
    std::string address;
    bool secure = false;
    bool websocket = false;
    // It has a header that proxies add.
    bool proxied = false;

    [[nodiscard]] std::string_view path() const {
      return std::string_view(target).substr(0, target.find('?'));
    }
  };
  struct Response {
    int status = 200;
    std::string content_type;
    std::vector<std::pair<std::string, std::string>> headers;
  };

  virtual ~Exchange() = default;

  [[nodiscard]] virtual const Request& request() const = 0;
  // The next bytes of the body, and 0 at its end.
  virtual std::size_t read(std::span<char> into) = 0;
  // Stops when the client leaves. Ask for it once the body has been read.
  [[nodiscard]] virtual std::stop_token stop() = 0;
  // Says that the request now counts in its client's share, so that newcomers no longer push it out.
  virtual void settle() = 0;
  // Closes the connection. Safe from any thread.
  virtual void cut() = 0;

  virtual void respond(const Response& response, std::string_view body) = 0;
  // Or in pieces. With no `length` they are chunks, and each may say how many percent are done.
  virtual void begin(const Response& response, std::optional<std::uint64_t> length) = 0;
  virtual void write(std::string_view bytes, std::optional<int> percent) = 0;
  [[nodiscard]] virtual bool begun() const = 0;
};

}  // namespace statescope::api
