// recover: takes what crashed games left in their spools to a server, or to files.
#include "clients/cli/commands.hpp"
#include "clients/cli/http.hpp"
#include "clients/cli/terminal.hpp"
#include "link/upload.hpp"
#include "server/export/json_object.hpp"
#include "server/ingest/recovery.hpp"
#include "trace/leftovers.hpp"

namespace statescope::cli {
namespace {

namespace fs = std::filesystem;

// Each of these gives where the records now are, and throws Failure.

std::string recover_to_folder(const trace::Remains& remains, const fs::path& folder) {
  pb::Hello hello = ingest::read_hello(remains.hello);
  hello.clear_key();
  const fs::path file = folder / (hello.recording() + ".statescope");
  if (fs::exists(file)) throw Failure(in_quotes(file.string()) + " exists; give -o another folder");
  fs::create_directories(folder);
  ingest::Builder builder(file, hello);
  ingest::replay(remains, builder);
  builder.close();
  return file.string();
}

std::string recover_to_own_file(const trace::Leftover& leftover) {
  std::string file = leftover.destination.substr(trace::file_scheme.size());
  if (leftover.finish_file()) return file;
  throw Failure("its file " + in_quotes(file) + " is gone or cannot be written; use -o FOLDER");
}

// The token goes to the user's server only, whichever one the spool names.
std::string recover_to_server(const trace::Leftover& leftover, const trace::Remains& remains) {
  const net::Address address = server_address();
  const Micros deadline = trace::steady_now() + std::chrono::minutes(5);
  const std::string failure =
      link::upload(address, server_token(), remains, [&] { return trace::steady_now() > deadline; });
  if (!failure.empty()) {
    throw Failure("the server at " + server_url() + " did not take it (" + failure +
                  "); start one with `statescope serve`, or use -o FOLDER");
  }
  // Another server may have the start of this recording, and still lack its end.
  if (leftover.destination == link::destination_of(address) || !remains.welcomed) leftover.file->remove();
  return server_url();
}

}  // namespace

Exit recover(const Options& options) {
  const auto leftovers =
      trace::claim_leftovers(trace::spool_folder(), [](const std::string&) { return true; });
  if (leftovers.empty()) tell("no crashed game has left a spool");
  Exit exit = Exit::yes;
  for (const trace::Leftover& leftover : leftovers) {
    try {
      const trace::Remains remains = leftover.read();
      const std::string to = !options.output.empty() ? recover_to_folder(remains, options.output)
                             : leftover.destination.starts_with(trace::file_scheme)
                                 ? recover_to_own_file(leftover)
                                 : recover_to_server(leftover, remains);
      print(options.json ? exports::JsonObject()
                                   .text("id", remains.recording)
                                   .text("game", remains.game)
                                   .text("to", to)
                                   .str() +
                               '\n'
                         : "recovered " + in_quotes(remains.recording) + " of " + in_quotes(remains.game) +
                               " to " + in_quotes(to) + '\n');
    } catch (const std::exception& failure) {
      tell("cannot recover " + in_quotes(leftover.path.string()) + ": " + failure.what());
      exit = Exit::error;
    }
  }
  return exit;
}

}  // namespace statescope::cli
