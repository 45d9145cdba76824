// One run of the crowd workload, from the game's first transition to a closed file, by each recorder.
#pragma once

#include <filesystem>
#include <string>

#include "examples/crowd/workload.hpp"
#include "tests/bench/process.hpp"

namespace bench {

// All but the last two are for one transition.
struct Measure {
  double game_thread_ns = 0;
  double other_threads_ns = 0;
  double all_cpu_ns = 0;
  double millions_a_second = 0;
  double disk_bytes = 0;
  double server_mebibytes = 0;
  // Of a run at 60 Hz: the longest that the game thread worked in one frame.
  double worst_frame_us = 0;
};

// NaN for no runs.
[[nodiscard]] double median(std::vector<Measure> runs, double Measure::* field);

// A temporary folder, removed with all that is in it.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  const std::filesystem::path path;
};

// The path of a program that was built beside this one.
[[nodiscard]] std::string program(const std::string& name);

// A real server on a free port, at which STATESCOPE_URL points.
class Server {
 public:
  Server();
  // Calls the HTTP API, and throws unless the reply holds `expected`.
  void post(const std::string& method, const std::string& body, const std::string& expected) const;

  Scratch data;
  Process process;
  std::string port;
};

enum class With : std::uint8_t { nothing, clock_each, findings, dashboard };

// Each throws if the recording is not what the game did.
[[nodiscard]] Measure run_statescope(const crowd::Settings& settings, With with = With::nothing);
[[nodiscard]] Measure run_rows(const crowd::Settings& settings);
// Tracy's file has no reader here, so only its game's states and both exit codes are checked.
[[nodiscard]] Measure run_tracy(const crowd::Settings& settings);
[[nodiscard]] bool has_tracy();
[[nodiscard]] double steady_seconds();

}  // namespace bench
