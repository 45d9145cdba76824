#include "server/api/serve.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cstdlib>
#include <iostream>

#include "server/api/network.hpp"
#include "server/api/routes.hpp"
#include "server/api/service.hpp"
#include "server/api/threads.hpp"
#include "server/api/viewer.hpp"
#include "server/control/session.hpp"
#include "server/ingest/keeper.hpp"
#include "server/ingest/spool_watch.hpp"
#include "server/platform/process.hpp"

namespace statescope::api {
namespace {

using asio::ip::tcp;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;
using Failure = boost::system::error_code;

constexpr std::size_t max_http_connections = 512;
constexpr std::size_t max_viewer_calls = 512;
constexpr std::size_t max_games = 512;

Acceptor listen(asio::io_context& io, const ServeOptions& options) {
  Failure failure;
  const auto address =
      asio::ip::make_address(options.bind == "localhost" ? "127.0.0.1" : options.bind, failure);
  if (failure || !address.is_loopback()) {
    throw Error::invalid(
        "cannot bind to " + options.bind +
        ": the server listens on loopback only; use 127.0.0.1, and an SSH tunnel from other machines");
  }
  try {
    return {io.get_executor(), tcp::endpoint(address, options.port)};
  } catch (const boost::system::system_error& refusal) {
    const std::string port = "port " + std::to_string(options.port);
    if (refusal.code() == asio::error::address_in_use) {
      throw Error::conflict(port + " is in use; stop the program that has it, or choose another with --port");
    }
    throw Error::invalid("cannot listen on " + port + " of " + options.bind + " (" +
                         refusal.code().message() + "); choose another with --port or --bind");
  }
}

}  // namespace

struct Server::Parts {
  explicit Parts(ServeOptions given)
      : options(std::move(given)),
        acceptor(listen(io, options)),
        endpoint(acceptor.local_endpoint()),
        hub(options.data, options.files, options.grace, options.retention.keep_free) {
    accept();
    network = std::jthread([this] { io.run(); });
  }

  ~Parts() {
    asio::post(io, [this] {
      acceptor.close();
      retry.cancel();
    });
    closing.request_stop();
    connections.finish();
    calls.finish();
    games.finish();
    work.reset();
  }

  void accept() {
    acceptor.async_accept([this](Failure failure, Socket socket) {
      if (!acceptor.is_open()) return;
      if (failure) {
        // Such as no file descriptor left, which would be the same at once.
        retry.expires_after(std::chrono::milliseconds(100));
        return retry.async_wait([this](Failure) { accept(); });
      }
      socket.set_option(tcp::no_delay(true), failure);
      auto shared = std::make_shared<Socket>(std::move(socket));
      if (!connections.start([this, shared] { serve_http(std::move(*shared), site); })) {
        spdlog::warn("turned a connection away: {} are open", max_http_connections);
      }
      accept();
    });
  }

  MakeReceiver receiver_for(std::string_view path) {
    if (path == viewer_path) {
      return [this](const auto& channel) { return std::make_shared<Viewer>(hub, calls, channel); };
    }
    if (path != game_path) throw Error::not_found("WebSockets are at /api/v1/game and /api/v1/viewer");
    return [this](const auto& channel) {
      auto session = std::make_shared<control::Session>(hub, channel);
      if (!games.start([session] { session->run(); }))
        throw Error(pb::Error::CODE_BUSY, "too many games are connected");
      return session;
    };
  }

  ServeOptions options;
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  Acceptor acceptor;
  tcp::endpoint endpoint;
  asio::steady_timer retry{io};
  control::Hub hub;
  ingest::SpoolWatch spools{hub.library, options.spools, endpoint.address().to_string(), endpoint.port()};
  ingest::Keeper keeper{hub.library, options.retention,
                        [this](const std::string& id) { remove_recording(hub, id); }};
  std::stop_source closing;
  Site site{[this](Exchange& exchange) { route(hub, options, exchange); }, respond_with_error,
            [this](std::string_view path) { return receiver_for(path); }, closing.get_token()};
  Threads connections{max_http_connections};
  Threads calls{max_viewer_calls};
  Threads games{max_games};
  // Last, so that it ends before all that it uses.
  std::jthread network;
};

Server::Server(const ServeOptions& options) : parts_(std::make_unique<Parts>(options)) {}
Server::~Server() = default;

std::uint16_t Server::port() const { return parts_->endpoint.port(); }

std::string Server::url() const {
  const auto address = parts_->endpoint.address();
  const std::string host = address.is_v6() ? "[" + address.to_string() + "]" : address.to_string();
  return "http://" + host + ":" + std::to_string(port());
}

bool Server::has_live_game() const {
  return std::ranges::any_of(parts_->hub.library.list(), &pb::RecordingInfo::live);
}

void Server::collect_spools() const { parts_->spools.collect(); }

void log_to_stderr(bool only_warnings) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("statescope"));
  spdlog::set_pattern("%H:%M:%S %^%l%$ %v");
  if (only_warnings) spdlog::set_level(spdlog::level::warn);
}

void serve(const ServeOptions& options) {
  log_to_stderr(false);
  platform::prepare_to_serve();
  asio::io_context io;
  asio::signal_set signals(io, SIGINT, SIGTERM);
  const Server server(options);
  if (!options.data.empty()) spdlog::info("recordings are kept in {}", options.data.string());
  std::cout << "Statescope is at " << server.url() << '\n' << std::flush;
  signals.async_wait([](Failure, int) { spdlog::info("stopping"); });
  io.run();
}

std::filesystem::path default_data_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
#if defined(_WIN32)
  const auto base = variable("LOCALAPPDATA");
#elif defined(__APPLE__)
  const auto base = variable("HOME") / "Library/Application Support";
#else
  const auto base =
      variable("XDG_DATA_HOME").is_absolute() ? variable("XDG_DATA_HOME") : variable("HOME") / ".local/share";
#endif
  if (!base.is_absolute())
    throw Error::invalid("this user has no home folder; choose a data folder with --data");
  return base / "statescope";
}

}  // namespace statescope::api
