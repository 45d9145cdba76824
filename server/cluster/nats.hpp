// One connection to NATS at a time, and the only file that knows libnats.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/cluster/options.hpp"
#include "server/ingest/archive.hpp"
#include "server/ticker.hpp"

namespace statescope::cluster {

using namespace std::chrono_literals;

inline constexpr auto tick = 250ms;

using ingest::Unavailable;

// Safe from any thread. It never reconnects by itself, so nothing is buffered to be sent late.
class Nats {
 public:
  using Headers = std::vector<std::pair<const char*, std::string>>;
  using Handler = std::function<void(std::string_view data, const std::string& reply_to)>;

  // Throws Error for wrong options.
  explicit Nats(const Options& options);
  ~Nats();

  // Drops the connection, and takes the next node that answers. One thread at a time. Throws Unavailable.
  void connect();
  [[nodiscard]] bool connected() const;

  // Whether it arrives is not known.
  void publish(const std::string& subject, std::string_view data) const;
  // Throws Unavailable.
  [[nodiscard]] std::string request(const std::string& subject, std::string_view data,
                                    std::chrono::milliseconds limit, const Headers& headers = {}) const;
  // Calls `handler`, which must not throw, on the thread that is returned. It follows each new connection.
  [[nodiscard]] std::jthread listen(std::string subject, Handler handler) const;

 private:
  struct Settings;
  struct Connection;

  [[nodiscard]] std::shared_ptr<Connection> current() const;

  std::vector<std::string> urls_;
  std::size_t next_url_ = 0;
  std::unique_ptr<Settings> settings_;

  mutable std::mutex mutex_;
  std::shared_ptr<Connection> connection_;
};

}  // namespace statescope::cluster
