#include "tests/api/client.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace statescope::test {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;

struct HttpClient::Parts {
  asio::io_context io;
  tcp::socket socket{io};
  beast::flat_buffer buffer;
};

HttpClient::HttpClient(std::uint16_t port) : parts_(std::make_unique<Parts>()) {
  parts_->socket.connect({asio::ip::address_v4::loopback(), port});
}

HttpClient::~HttpClient() = default;

void HttpClient::send(const std::string& verb, const std::string& target, const std::string& body,
                      const Headers& headers) {
  http::request<http::string_body> request(http::string_to_verb(verb), target, 11, body);
  request.set(http::field::host, "127.0.0.1:" + std::to_string(parts_->socket.remote_endpoint().port()));
  for (const auto& [name, value] : headers) request.set(name, value);
  request.prepare_payload();
  http::write(parts_->socket, request);
}

void HttpClient::send_bytes(const std::string& bytes) { asio::write(parts_->socket, asio::buffer(bytes)); }

Response HttpClient::receive() {
  http::response<http::string_body> message;
  http::read(parts_->socket, parts_->buffer, message);
  Response response{.status = message.result_int(), .body = message.body()};
  for (const auto& field : message) response.headers.emplace(field.name_string(), field.value());
  return response;
}

bool HttpClient::leave() {
  parts_->socket.shutdown(tcp::socket::shutdown_send);
  beast::error_code failure;
  return parts_->socket.read_some(parts_->buffer.prepare(1), failure) == 0;
}

struct SocketClient::Parts {
  asio::io_context io;
  beast::websocket::stream<tcp::socket, false> stream{io};
};

SocketClient::SocketClient(std::uint16_t port, const std::string& name) : parts_(std::make_unique<Parts>()) {
  parts_->stream.next_layer().connect({asio::ip::address_v4::loopback(), port});
  parts_->stream.handshake("localhost:" + std::to_string(port), "/api/v1/" + name);
}

SocketClient::~SocketClient() = default;

void SocketClient::send(const Frame& frame) {
  parts_->stream.text(frame.text);
  parts_->stream.write(asio::buffer(frame.bytes));
}

std::optional<Frame> SocketClient::receive() {
  beast::flat_buffer buffer;
  beast::error_code failure;
  parts_->stream.read(buffer, failure);
  if (failure) return std::nullopt;
  return Frame{beast::buffers_to_string(buffer.data()), parts_->stream.got_text()};
}

std::string SocketClient::close_reason() {
  while (receive()) {
  }
  return parts_->stream.reason().reason.c_str();
}

}  // namespace statescope::test
