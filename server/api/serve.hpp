// The server: games, clients and the dashboard on one port.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/api/assets.hpp"
#include "server/api/limits.hpp"
#include "server/cluster/options.hpp"
#include "server/ingest/retention.hpp"

namespace statescope::api {

// Paths of PEM files.
struct Certificate {
  std::string file;
  std::string key_file;
};

struct ServeOptions {
  // 0 takes any free port.
  std::uint16_t port = 7867;
  // An IP address, or "localhost". Beyond loopback, the server needs tokens.
  std::string bind = "127.0.0.1";
  // Made if it is missing. With none, the server shows `files` and records nothing.
  std::filesystem::path data;
  // Recordings from elsewhere, which are shown and never changed.
  std::vector<std::filesystem::path> files;
  // Where to collect the spools of dead games, if anywhere.
  std::filesystem::path spools;
  std::span<const Asset> dashboard;
  // Served at /api/v1/openapi.json.
  std::string openapi = "{}";
  // How long a game that left without a Goodbye may take to return before its recording ends as "abrupt".
  std::chrono::milliseconds grace{10'000};
  ingest::Retention retention;
  // Where a reverse proxy serves it. With one, the server needs tokens.
  std::optional<std::string> public_url;
  // Of web games, which may report.
  std::vector<std::string> game_origins;
  // With one, the server speaks only TLS.
  std::optional<Certificate> certificate;
  // With them, the server is one of a fleet, and `data` holds only copies.
  std::optional<cluster::Options> fleet;
  Limits limits;
};

// Listens from construction, on threads of its own. Destroying it commits and closes every recording.
class Server {
 public:
  // Throws Error with one line that says what to do, as for a port in use or an unwritable data folder.
  explicit Server(const ServeOptions& options);
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  // For its own machine, such as "http://127.0.0.1:7867".
  [[nodiscard]] std::string url() const;
  // False until a server of a fleet has first reached NATS. The greeting is complete only after it is true.
  [[nodiscard]] bool become_ready();
  // What its operator must know: "Statescope is at URL", where others reach it, and any tokens that it made.
  [[nodiscard]] std::string greeting() const;
  [[nodiscard]] bool has_live_game() const;
  // Does now what it does every second.
  void collect_spools() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Without this, a Server logs to the standard output.
void log_to_stderr(bool only_warnings);

// Runs a Server until SIGINT or SIGTERM. It logs to stderr, and prints its greeting on stdout once it
// listens.
void serve(const ServeOptions& options, const std::function<void()>& on_listening = {});

// The platform's folder for this user's recordings.
[[nodiscard]] std::filesystem::path default_data_folder();

}  // namespace statescope::api
