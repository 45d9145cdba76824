// record: runs a program with a server of its own, and saves what that recorded.
#include <filesystem>
#include <random>
#include <thread>

#include "clients/cli/commands.hpp"
#include "clients/cli/shelf.hpp"
#include "clients/cli/terminal.hpp"
#include "server/api/serve.hpp"
#include "server/platform/process.hpp"
#include "trace/leftovers.hpp"

namespace statescope::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

int run_with_server(const std::vector<std::string>& program, const fs::path& data) {
  api::log_to_stderr(true);
  const api::Server server({.port = 0, .data = data, .spools = trace::spool_folder()});
  const int code = platform::run_child(program, "STATESCOPE_URL", server.url());
  // What a game sent just before it crashed may still be on its way.
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  while (server.has_live_game() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(5ms);
  server.collect_spools();
  return code;
}

// An earlier file at `target` goes in any case, so that `check` never passes on an older run.
void save(const std::vector<fs::path>& files, const fs::path& target) {
  const bool folder = fs::is_directory(target);
  if (files.size() == 1 && !folder) return fs::rename(files.front(), target);
  if (!folder) fs::remove(target);
  if (files.empty()) return tell("nothing was recorded: no game connected to STATESCOPE_URL");
  fs::create_directory(target);
  for (const fs::path& file : files) fs::rename(file, target / file.filename());
  if (!folder)
    tell(std::to_string(files.size()) + " games ran, so " + in_quotes(target.string()) +
         " is a folder of recordings");
}

}  // namespace

Exit record(const Options& options) {
  if (options.output.empty() || options.program.empty()) {
    throw Failure(
        "`record` needs a file and a program, as in: statescope record -o run.statescope -- ./game");
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(options.output));
  std::error_code error;
  if (!fs::path(options.output).has_filename()) fs::create_directories(target, error);
  if (fs::exists(target) && !fs::is_regular_file(target) && !fs::is_directory(target)) {
    throw Failure(in_quotes(options.output) + " is not a file or a folder; give -o another name");
  }
  // Beside the target, so that saving is a rename.
  const fs::path data = (fs::is_directory(target) ? target : target.parent_path()) /
                        (".statescope-record-" + std::to_string(std::random_device()()));
  if (!fs::create_directory(data, error)) {
    throw Failure("cannot write " + in_quotes(options.output) + ": " + error.message());
  }
  int code = 0;
  try {
    code = run_with_server(options.program, data);
  } catch (const std::exception&) {
    fs::remove_all(data, error);
    throw;
  }
  save(recordings_in(data), target);
  fs::remove_all(data, error);
  return static_cast<Exit>(code);
}

}  // namespace statescope::cli
