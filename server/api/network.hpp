// What the sources that use Asio and Beast share.
#pragma once

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <functional>
#include <memory>
#include <stop_token>

#include "net/stream.hpp"
#include "server/api/exchange.hpp"
#include "server/api/sharing.hpp"
#include "server/channel.hpp"

namespace statescope::api {

namespace asio = boost::asio;
// Only the network thread touches one.
using Socket = net::Stream;
using Upgrade = boost::beast::http::request<boost::beast::http::empty_body>;

struct Site {
  // Throws Error for a request that may not reach any route.
  std::function<void(const Exchange::Request&)> check;
  // Responds, or throws.
  std::function<void(Exchange&)> route;
  // Answers with the one error shape.
  std::function<void(Exchange&, const std::exception&)> fail;
  // For a WebSocket. Throws Error to refuse it.
  std::function<MakeReceiver(const Exchange::Request&)> upgrade;
  Lobby& lobby;
  std::chrono::milliseconds header_time;
  // Null for a server with no certificate.
  net::Tls* tls = nullptr;
  // Closes every connection.
  std::stop_token closing;
};

// Serves one connection's requests on the calling thread, until it closes or becomes a WebSocket.
void serve_http(Socket socket, const std::string& address, const Site& site);

// Hands the connection to the network thread.
void serve_websocket(Socket socket, Upgrade request, MakeReceiver make_receiver,
                     const std::stop_token& closing);

}  // namespace statescope::api
