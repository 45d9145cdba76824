// The game's connection to Statescope.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "statescope/export.h"
#include "statescope/types.hpp"

namespace statescope {

namespace detail {
class Hub;
class Link;
class Poll;
}  // namespace detail

struct ScopeOptions {
  std::string game = "game";
  std::string build{};
  std::map<std::string, std::string> tags{};
  // Lets clients send events, force states, set values and break.
  bool allow_control = false;

  // The server, or "file:PATH" to record with none, or "off". The default is STATESCOPE_URL, else
  // http://127.0.0.1:7867.
  std::string url{};
  // The default is STATESCOPE_TOKEN.
  std::string token{};
  // A PEM file with the private CA to trust for https. The default is STATESCOPE_CA, else the system's CAs.
  std::string ca_file{};
  // The folder of the spool, where unsent records outlive a crash, or "off". It must be in memory, such
  // as a tmpfs. The default is STATESCOPE_SPOOL, else a private folder that the server watches.
  std::string spool{};

  // Room for records that the server has not acknowledged, at about 3 bytes each. When it is full the
  // oldest are dropped, and the recording shows a gap.
  std::size_t buffer_bytes = std::size_t{16} << 20U;
  // For headless simulations: a full buffer makes the game wait for the server, and so does shutdown.
  // Dropping starts when the server has taken nothing for this long.
  std::chrono::milliseconds wait_when_full{0};
  // How long shutdown waits for a connected server to take what is left.
  std::chrono::milliseconds flush_timeout{2000};
  // How long the constructor waits for the server's breakpoints, so that they catch the first entry.
  std::chrono::milliseconds wait_for_breakpoints{0};
  // Gives each record its own wall time, for one clock read each. Otherwise it has its frame's.
  bool wall_time_per_record = false;

  // Gets one line when the connection changes or something is wrong, on any thread. The default prints
  // only what needs mending, to stderr: an absent server is not worth a line.
  std::function<void(std::string_view line)> log{};
  // The game's own pause, for breakpoints with the "hook" action. Called with true where one hits, and
  // with false in poll() when a client resumes the game or the server goes away.
  std::function<void(bool paused)> on_pause{};
};

// Connects in the background, and reconnects by itself. With no server the game runs the same, in
// bounded memory. Machines may outlive their scope: they go on running, unrecorded.
class STATESCOPE_API Scope {
 public:
  explicit Scope(ScopeOptions options = {});
  // Shuts down.
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  // Starts a frame: tick, then poll.
  void frame(Duration dt) {
    tick(dt);
    poll();
  }

  // Advances game time, which stamps the records that follow. Safe at any time, from one thread at a
  // time. Until the first tick, game time is the steady clock.
  void tick(Duration dt);
  // The same, with the game's own frame number.
  void tick(Duration dt, std::uint64_t frame_number);

  // Runs clients' commands and records watched values. Call it while no machine is being stepped.
  void poll();

  // Marks this moment in the recording, such as "level loaded".
  void bookmark(std::string_view label);

  // For frames that rollback simulates again: between these calls nothing is recorded and game time
  // stands still, and `unmute` records each machine's net change as a rewind. Call both while no machine
  // is being stepped.
  void mute();
  void unmute();

  // True while a client or a breakpoint holds all machines. A game may stop its own simulation too.
  [[nodiscard]] bool paused() const noexcept;
  [[nodiscard]] bool connected() const noexcept;
  // The id under which the server keeps this run.
  [[nodiscard]] const std::string& recording() const noexcept { return recording_; }

  // Sends what is left within the time limit, and ends the background thread, so that a library that
  // holds the scope can be unloaded. True if the server has everything. Later records are ignored. Call
  // it while no machine is being stepped.
  bool shutdown();

 protected:
  // With no connection, for a subclass that takes the hub's records itself.
  explicit Scope(std::shared_ptr<detail::Hub> hub) : hub_(std::move(hub)) {}

 private:
  friend class ChartLink;
  friend class detail::Poll;
  std::string recording_;
  std::shared_ptr<detail::Hub> hub_;
  std::shared_ptr<detail::Link> link_;
};

}  // namespace statescope
