// serve, open, and a double click.
#include "clients/cli/commands.hpp"
#include "clients/cli/http.hpp"
#include "clients/cli/openapi.hpp"
#include "clients/cli/readable.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/terminal.hpp"
#include "server/api/serve.hpp"
#include "server/export/json_object.hpp"
#include "server/platform/desktop.hpp"
#include "server/store/view.hpp"
#include "trace/leftovers.hpp"

namespace statescope::cli {
namespace {

api::ServeOptions serve_options(const Options& options) {
  api::ServeOptions serving{.dashboard = api::assets(), .openapi = openapi()};
  if (options.port) serving.port = *options.port;
  if (!options.bind.empty()) serving.bind = options.bind;
  return serving;
}

Exit serve_then(const Options& options, const std::function<void()>& on_listening) {
  api::ServeOptions serving = serve_options(options);
  serving.public_url = options.public_url;
  serving.game_origins = options.game_origins;
  if (options.certificate_file || options.key_file) {
    if (!options.certificate_file || !options.key_file)
      throw Failure("TLS needs both --tls-cert and --tls-key");
    serving.certificate = {*options.certificate_file, *options.key_file};
  }
  serving.data =
      options.data_folder.empty() ? api::default_data_folder() : std::filesystem::path(options.data_folder);
  serving.spools = trace::spool_folder();
  serving.retention = options.retention;
  if (options.fleet != cluster::Options()) serving.fleet = options.fleet;
  api::serve(serving, on_listening);
  return Exit::yes;
}

// Any answer of the API will do, since one that asks for a token comes from a server too.
bool server_answers() {
  try {
    const HttpResponse response = post({.path = "recordings",
                                        .content_type = "application/json",
                                        .body = "{}",
                                        .patience = std::chrono::seconds(10)});
    if (response.content_type.starts_with("application/json")) return true;
  } catch (const NoServer&) {
    const net::Address address = server_address();
    if (!address.secure && (address.host == "127.0.0.1" || address.host == "localhost")) return false;
    throw;
  }
  throw Failure("another program answers at " + server_url() +
                "; stop it, or set STATESCOPE_URL to another port");
}

}  // namespace

Exit serve(const Options& options) { return serve_then(options, {}); }

Exit show_dashboard() {
  const auto show = [] { platform::show_in_browser(server_url()); };
  if (server_answers()) {
    show();
    return Exit::yes;
  }
  Options options;
  options.port = static_cast<std::uint16_t>(std::stoi(server_address().port));
  return serve_then(options, [&] {
    print("Close this window to stop it.\n");
    show();
  });
}

Exit open_recording(const Options& options) {
  // A bad file is refused before it is sent anywhere.
  const std::filesystem::path file = readable(options.subject);
  static_cast<void>(store::open_file(file));
  if (!options.port) {
    try {
      const pb::RecordingInfo info = upload(file);
      const std::string url = server_url() + "/#recording=" + info.id();
      print(options.json ? exports::JsonObject().text("id", info.id()).text("url", url).str() + '\n'
                         : "Statescope shows it at " + url + '\n');
      if (platform::is_terminal(stdout)) platform::show_in_browser(url);
      return Exit::yes;
    } catch (const NoServer&) {
      tell("no server is running, so this one shows the file until Ctrl-C");
    }
  }
  api::ServeOptions serving = serve_options(options);
  serving.port = options.port.value_or(0);
  serving.files = {file};
  api::serve(serving);
  return Exit::yes;
}

}  // namespace statescope::cli
