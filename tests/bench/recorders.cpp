#include "tests/bench/recorders.hpp"

#include <unistd.h>

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <vector>

#include "tests/bench/table.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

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

void open_dashboard(std::optional<Process>& browser, const Server& server, const fs::path& profile) {
  Words command{"chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--log-level=3",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1440,860",
                "--user-data-dir=" + profile.string(),
                "http://127.0.0.1:" + server.port};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  browser.emplace(command);
  std::this_thread::sleep_for(std::chrono::seconds(4));
}

// `closed` is when the file was, on the steady clock.
Measure measure(const std::string& report, const Process::Usage& server, const fs::path& folder,
                double closed) {
  const double transitions = number_in(report, "transitions");
  const double game_thread = number_in(report, "game_thread_cpu");
  const double all = number_in(report, "process_cpu") + server.cpu_seconds;
  double bytes = 0;
  for (const auto& file : fs::directory_iterator(folder)) bytes += static_cast<double>(file.file_size());
  return {.game_thread_ns = game_thread * 1e9 / transitions,
          .other_threads_ns = (all - game_thread) * 1e9 / transitions,
          .all_cpu_ns = all * 1e9 / transitions,
          .millions_a_second = transitions / 1e6 / (closed - number_in(report, "started")),
          .disk_bytes = bytes / transitions,
          .server_mebibytes = server.peak_mebibytes,
          .worst_frame_us = number_in(report, "worst_frame") * 1e6};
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

void Server::post(const std::string& method, const std::string& body, const std::string& expected) const {
  boost::asio::ip::tcp::iostream http("127.0.0.1", port);
  http << "POST /api/v1/" << method << " HTTP/1.1\r\nHost: 127.0.0.1:" << port
       << "\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: " << body.size()
       << "\r\n\r\n"
       << body << std::flush;
  const std::string reply(std::istreambuf_iterator<char>(http), {});
  if (reply.find(expected) == std::string::npos)
    throw std::runtime_error("a wrong answer: " + reply.substr(0, 500));
}

Measure run_statescope(const crowd::Settings& settings, With with) {
  Server server;
  const Scratch profile;
  std::optional<Process> viewer;
  if (with == With::findings) viewer.emplace(Words{program("statescope"), "findings", "--watch", "--json"});
  if (with == With::dashboard) open_dashboard(viewer, server, profile.path);
  Words command{program("crowd"), "--report"};
  if (with == With::clock_each) command.emplace_back("--clock-each");
  const std::string report = play(command, settings);
  // The file is closed by now. Findings may lag, and their CPU counts.
  const double closed = steady_seconds();
  if (with == With::findings) {
    if (const std::string line = viewer->line(); !line.empty())
      throw std::runtime_error("a false alarm: " + line);
  }
  if (with == With::dashboard) {
    server.post("findings", "{}", "200 OK");
    viewer->interrupt();
  }
  if (viewer) viewer->wait();
  server.process.interrupt();
  const Measure result = measure(report, server.process.wait(), server.data.path, closed);
  check_recording(server.data.path, settings);
  return result;
}

Measure run_rows(const crowd::Settings& settings) {
  const Scratch folder;
  Process server({program("bench_rows"), "--serve", folder.path / "rows.db"});
  const std::string report = play({program("bench_rows"), "--port", server.line()}, settings);
  if (server.line() != std::to_string(settings.transitions))
    throw std::runtime_error("the baseline lost rows");
  const Process::Usage usage = server.wait();
  return measure(report, usage, folder.path, steady_seconds());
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
  const Process::Usage usage = capture.wait();
  return measure(report, usage, folder.path, steady_seconds());
}

bool has_tracy() {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (fs::exists(fs::path(folder) / "tracy-capture")) return fs::exists(program("bench_tracy"));
  }
  return false;
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace bench
