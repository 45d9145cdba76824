#include "server/api/serve.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <iostream>

#include "net/tls.hpp"
#include "server/api/greeting.hpp"
#include "server/api/network.hpp"
#include "server/api/routes.hpp"
#include "server/api/service.hpp"
#include "server/api/sockets.hpp"
#include "server/api/threads.hpp"
#include "server/ingest/keeper.hpp"
#include "server/ingest/spool_watch.hpp"
#include "server/platform/process.hpp"

namespace statescope::api {
namespace {

using asio::ip::tcp;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;
using Failure = boost::system::error_code;

// The limits on clients bound the threads. This is for those that are on their way in or out.
constexpr std::size_t spare_threads = 1024;

Acceptor listen(asio::io_context& io, const ServeOptions& options) {
  Failure failure;
  const auto address =
      asio::ip::make_address(options.bind == "localhost" ? "127.0.0.1" : options.bind, failure);
  if (failure) {
    throw Error::invalid("cannot bind to \"" + options.bind +
                         "\"; give an IP address of this machine, or 0.0.0.0 for all of them");
  }
  try {
    const tcp::endpoint endpoint(address, options.port);
    Acceptor acceptor(io.get_executor(), endpoint.protocol());
    platform::prepare_to_listen(acceptor.native_handle());
    acceptor.bind(endpoint);
    acceptor.listen();
    return acceptor;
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
        tls(options.certificate ? net::server_tls(options.certificate->file, options.certificate->key_file)
                                : nullptr),
        acceptor(listen(io, options)),
        endpoint(acceptor.local_endpoint()),
        hub(options.fleet ? cluster::clear_folder(options.data) : options.data, options.files, options.grace,
            options.retention.keep_free) {
    become_ready();
    if (fleet) fleet->serve_peers(std::bind_front(call_for_peer, std::ref(commons)));
    accept();
    network = std::jthread([this] { io.run(); });
  }

  ~Parts() {
    asio::post(io, [this] {
      acceptor.close();
      retry.cancel();
    });
    closing.request_stop();
    if (fleet) fleet->serve_peers(nullptr);
    connections.finish();
    workers.finish();
    work.reset();
  }

  void accept() {
    acceptor.async_accept([this](Failure failure, net::Tcp socket) {
      if (!acceptor.is_open()) return;
      if (failure) {
        // Such as no file descriptor left, which would be the same at once.
        retry.expires_after(std::chrono::milliseconds(100));
        return retry.async_wait([this](Failure) { accept(); });
      }
      socket.set_option(tcp::no_delay(true), failure);
      // Or a peer whose cable was cut would keep its share for ever.
      socket.set_option(asio::socket_base::keep_alive(true), failure);
      const std::string address = socket.remote_endpoint(failure).address().to_string();
      auto shared = std::make_shared<Socket>(std::move(socket));
      if (!connections.start([this, shared, address] { serve_http(std::move(*shared), address, site); })) {
        spdlog::warn("turned a connection away: no more threads can start");
      }
      accept();
    });
  }

  bool become_ready() {
    try {
      if (!first_tokens && gate.is_ready()) first_tokens = gate.make_first_tokens();
    } catch (const ingest::Unavailable&) {
      return false;
    }
    return first_tokens.has_value();
  }

  [[nodiscard]] std::unique_ptr<access::Store> token_store() const {
    if (fleet) return fleet->token_store();
    return options.data.empty() ? nullptr : access::file_store(options.data);
  }

  [[nodiscard]] std::string url_at(const std::string& host) const {
    return net::Address{.host = host, .port = std::to_string(endpoint.port()), .secure = tls != nullptr}
        .url();
  }

  ServeOptions options;
  Guard guard{options};
  std::unique_ptr<net::Tls> tls;
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  Acceptor acceptor;
  tcp::endpoint endpoint;
  asio::steady_timer retry{io};
  control::Hub hub;
  std::unique_ptr<cluster::Fleet> fleet = options.fleet ? cluster::join(*options.fleet, hub) : nullptr;
  ingest::SpoolWatch spools{*hub.archive, options.spools, endpoint.address().to_string(), endpoint.port()};
  ingest::Keeper keeper{hub.library, *hub.archive, options.retention,
                        [this](const std::string& id) { remove_recording(hub, id); }};
  std::stop_source closing;
  // A folder that has needed tokens does not open because its server joins a fleet that has none.
  access::Gate gate{token_store(), !endpoint.address().is_loopback() || options.public_url.has_value() ||
                                       (fleet && access::has_file_store(options.data))};
  std::optional<std::vector<pb::Token>> first_tokens;
  Commons commons{options, guard, hub, gate, fleet.get()};
  Site site{
      .check = [this](const Exchange::Request& request) { guard.check(request, gate.is_open()); },
      .route = [this](Exchange& exchange) { route(commons, exchange); },
      .fail = respond_with_error,
      .upgrade = [this](const Exchange::Request& request) { return receiver_for(commons, workers, request); },
      .lobby = commons.lobby,
      .header_time = options.limits.header_time,
      .tls = tls.get(),
      .closing = closing.get_token()};
  Threads connections{options.limits.waiting + options.limits.calls.total + options.limits.transfers.total +
                      spare_threads};
  // For games, and the calls of viewers.
  Threads workers{options.limits.waiting + options.limits.calls.total + options.limits.games.total +
                  spare_threads};
  // Last, so that it ends before all that it uses.
  std::jthread network;
};

Server::Server(const ServeOptions& options) : parts_(std::make_unique<Parts>(options)) {}
Server::~Server() = default;

std::uint16_t Server::port() const { return parts_->endpoint.port(); }

std::string Server::url() const {
  const auto address = parts_->endpoint.address();
  if (!address.is_unspecified()) return parts_->url_at(address.to_string());
  return parts_->url_at(address.is_v6() ? "::1" : "127.0.0.1");
}

bool Server::become_ready() { return parts_->become_ready(); }

std::string Server::greeting() const {
  const auto new_tokens = parts_->first_tokens.value_or(std::vector<pb::Token>());
  const auto address = parts_->endpoint.address();
  std::string shared_url = parts_->guard.public_url();
  if (shared_url.empty())
    shared_url = address.is_unspecified() ? parts_->url_at(asio::ip::host_name()) : url();
  return api::greeting({.url = url(),
                        .shared_url = shared_url,
                        .in_fleet = parts_->fleet != nullptr,
                        .open = parts_->gate.is_open(),
                        .unencrypted = !address.is_loopback() && !parts_->tls,
                        .new_tokens = new_tokens});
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

void serve(const ServeOptions& options, const std::function<void()>& on_listening) {
  log_to_stderr(false);
  platform::prepare_to_serve();
  asio::io_context io;
  asio::signal_set signals(io, SIGINT, SIGTERM);
  Server server(options);
  if (!options.data.empty()) {
    spdlog::info("recordings are {} in {}", options.fleet ? "kept in NATS, and cached" : "kept",
                 options.data.string());
  }
  signals.async_wait([](Failure, int) { spdlog::info("stopping"); });
  if (!server.become_ready()) spdlog::warn("{} lets nobody in until NATS answers", server.url());
  while (!server.become_ready()) {
    if (io.run_for(std::chrono::milliseconds(100)) != 0) return;
  }
  std::cout << server.greeting() << std::flush;
  if (on_listening) on_listening();
  io.run();
}

std::filesystem::path default_data_folder() {
  const std::filesystem::path base = platform::user_data_folder();
  if (!base.is_absolute())
    throw Error::invalid("this user has no home folder; choose a data folder with --data");
  return base / "statescope";
}

}  // namespace statescope::api
