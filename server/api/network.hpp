// What the sources that use Asio and Beast share.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <functional>
#include <memory>
#include <stop_token>

#include "server/api/exchange.hpp"
#include "server/channel.hpp"

namespace statescope::api {

namespace asio = boost::asio;
// Only the network thread touches one.
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using Upgrade = boost::beast::http::request<boost::beast::http::empty_body>;

// Called on the network thread. Throws Error to turn the peer away.
using MakeReceiver = std::function<std::shared_ptr<Receiver>(const std::shared_ptr<Channel>&)>;

struct Site {
  // Responds, or throws.
  std::function<void(Exchange&)> route;
  // Answers with the one error shape.
  std::function<void(Exchange&, const std::exception&)> fail;
  // For a WebSocket at this path. Throws Error if there is none.
  std::function<MakeReceiver(std::string_view path)> upgrade;
  // Closes every connection.
  std::stop_token closing;
};

// Serves one connection's requests on the calling thread, until it closes or becomes a WebSocket.
void serve_http(Socket socket, const Site& site);

// Hands the connection to the network thread.
void serve_websocket(Socket socket, Upgrade request, MakeReceiver make_receiver,
                     const std::stop_token& closing);

}  // namespace statescope::api
