#include "tests/bench/recorders.hpp"

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <chrono>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "tests/bench/table.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> with_flags(std::vector<std::string> command, const crowd::Settings& settings) {
  command.insert(
      command.end(),
      {"--machines", std::to_string(settings.machines), "--transitions", std::to_string(settings.transitions),
       "--order", settings.sweep ? "sweep" : "random", "--seed", std::to_string(settings.seed)});
  if (settings.rate != 0) command.insert(command.end(), {"--rate", std::to_string(settings.rate)});
  return command;
}

std::string play(std::vector<std::string> command, const crowd::Settings& settings) {
  Process game(with_flags(std::move(command), settings));
  std::string report = game.line();
  game.wait();
  return report;
}

// Call it as soon as the server has exited.
Measure measure(const std::string& report, const Process::Usage& server, const fs::path& folder) {
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  const double transitions = number_in(report, "transitions");
  const double game_thread = number_in(report, "game_thread_cpu");
  const double all = number_in(report, "process_cpu") + server.cpu_seconds;
  double bytes = 0;
  for (const auto& file : fs::directory_iterator(folder)) bytes += static_cast<double>(file.file_size());
  return {.game_thread_ns = game_thread * 1e9 / transitions,
          .other_threads_ns = (all - game_thread) * 1e9 / transitions,
          .all_cpu_ns = all * 1e9 / transitions,
          .millions_a_second = transitions / 1e6 / (now.count() - number_in(report, "started")),
          .disk_bytes = bytes / transitions,
          .server_mebibytes = server.peak_mebibytes};
}

void check_recording(const fs::path& folder, const crowd::Settings& settings) {
  std::string file;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".statescope") file = entry.path();
  }
  const std::string info = Process({program("statescope"), "ls", "-r", file, "--json"}).line();
  if (number_in(info, "transitions") != static_cast<double>(settings.transitions) ||
      number_in(info, "dropped") != 0) {
    throw std::runtime_error("the recording lacks transitions: " + info);
  }
  Process machines({program("statescope"), "machines", "-r", file, "--json"});
  const std::vector<crowd::State> truth = crowd::write_script(settings).last;
  for (std::size_t machine = 0; machine < truth.size(); ++machine) {
    const std::string row = machines.line();
    if (text_in(row, "name") != "enemy/" + std::to_string(machine) ||
        text_in(row, "states") != crowd::state_names[truth[machine]]) {
      throw std::runtime_error("the recording ends in a wrong state: " + row);
    }
  }
}

fs::path new_folder() {
  std::string name = fs::temp_directory_path() / "statescope-bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  return name;
}

}  // namespace

double median(std::vector<Measure> runs, double Measure::* field) {
  if (runs.empty()) return unmeasured;
  std::ranges::sort(runs, {}, field);
  return runs[runs.size() / 2].*field;
}

Scratch::Scratch() : path(new_folder()) {}

Scratch::~Scratch() { fs::remove_all(path); }

std::string program(const std::string& name) { return fs::path(STATESCOPE_PROGRAMS) / name; }

Server::Server() : process({program("statescope"), "serve", "--port", "0", "--data", data.path}) {
  const std::string listening = process.line();
  port = listening.substr(listening.rfind(':') + 1);
  setenv("STATESCOPE_URL", ("http://127.0.0.1:" + port).c_str(), 1);
}

Measure run_statescope(const crowd::Settings& settings, bool clock_each_record) {
  Server server;
  std::vector<std::string> command{program("crowd"), "--report"};
  if (clock_each_record) command.emplace_back("--clock-each");
  const std::string report = play(command, settings);
  server.process.interrupt();
  const Measure result = measure(report, server.process.wait(), server.data.path);
  check_recording(server.data.path, settings);
  return result;
}

Measure run_rows(const crowd::Settings& settings) {
  const Scratch folder;
  Process server({program("bench_rows"), "--serve", folder.path / "rows.db"});
  const std::string report = play({program("bench_rows"), "--port", server.line()}, settings);
  if (server.line() != std::to_string(settings.transitions))
    throw std::runtime_error("the baseline lost rows");
  return measure(report, server.wait(), folder.path);
}

Measure run_tracy(const crowd::Settings& settings) {
  namespace ip = boost::asio::ip;
  boost::asio::io_context io;
  const std::string port =
      std::to_string(ip::tcp::acceptor(io, {ip::address_v4::loopback(), 0}).local_endpoint().port());
  setenv("TRACY_PORT", port.c_str(), 1);
  const Scratch folder;
  Process capture({"tracy-capture", "-a", "127.0.0.1", "-p", port, "-o", folder.path / "crowd.tracy"});
  const std::string report = play({program("bench_tracy")}, settings);
  return measure(report, capture.wait(), folder.path);
}

bool has_tracy() {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (fs::exists(fs::path(folder) / "tracy-capture")) return fs::exists(program("bench_tracy"));
  }
  return false;
}

}  // namespace bench
