#include "clients/cli/http.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <limits>

#include "clients/cli/failure.hpp"
#include "net/tls.hpp"
#include "platform/platform.hpp"

namespace statescope::cli {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t piece_bytes = std::size_t{256} * 1024;
constexpr std::chrono::seconds connect_patience{10};

std::string setting_of(const char* variable) {
  return std::string(net::without_blanks(platform::variable(variable)));
}

// A line of the request's header, or nothing.
std::string authorization() {
  const std::string token = server_token();
  if (std::ranges::any_of(token, [](unsigned char byte) { return byte <= ' ' || byte > '~'; })) {
    throw Failure("STATESCOPE_TOKEN has a blank or a special character; set it to the token alone");
  }
  return token.empty() ? "" : "Authorization: Bearer " + token + "\r\n";
}

// One request and its response.
class Exchange {
 public:
  explicit Exchange(const HttpRequest& request) : request_(request) {}

  void connect() {
    error_code error;
    const auto endpoints = tcp::resolver(io_).resolve(address_.host, address_.port, error);
    if (!error) {
      error =
          finish(connect_patience, [&](auto done) { asio::async_connect(socket_.tcp(), endpoints, done); });
    }
    if (error) {
      throw NoServer("no server at " + server_url() + " (" + error.message() +
                     "); start one with `statescope serve`, or set STATESCOPE_URL");
    }
    socket_.tcp().set_option(tcp::no_delay(true));
    if (!address_.secure) return;
    // A command may make many exchanges, and the system's authorities take long to load.
    static const std::unique_ptr<net::Tls> tls = net::client_tls(address_);
    error = finish(connect_patience, [&](auto done) { socket_.secure(*tls, done); });
    if (!error) return;
    const std::string fault = socket_.cipher()->fault(error);
    throw Failure("cannot use the server at " + server_url() + ": " +
                  (fault.empty() ? error.message() : fault));
  }

  // A server that refuses a request may stop reading it. Its response then says why.
  void send() {
    const auto size =
        request_.file.empty() ? request_.body.size() : std::filesystem::file_size(request_.file);
    bool open = write("POST " + address_.prefix + "/api/v1/" + request_.path +
                      " HTTP/1.1\r\nHost: " + address_.authority() + "\r\n" + authorization() +
                      "Connection: close\r\nContent-Type: " + std::string(request_.content_type) +
                      "\r\nContent-Length: " + std::to_string(size) + "\r\n\r\n" + request_.body);
    if (request_.file.empty()) return;
    std::ifstream file(request_.file, std::ios::binary);
    std::string piece(piece_bytes, '\0');
    while (open && file.read(piece.data(), piece_bytes).gcount() > 0) {
      open = write(std::string_view(piece).substr(0, file.gcount()));
    }
  }

  HttpResponse receive() {
    // An export's chunks say how far it has come, as ";done=42".
    double done = 0;
    auto on_chunk = [&](std::uint64_t, boost::beast::string_view extensions, error_code&) {
      int percent = 0;
      if (extensions.starts_with(";done=")) {
        std::from_chars(extensions.data() + 6, extensions.data() + extensions.size(), percent);
        done = percent / 100.0;
      }
    };
    http::response_parser<http::buffer_body> parser;
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    parser.eager(true);
    parser.on_chunk_header(on_chunk);
    boost::beast::flat_buffer buffer;
    buffer.reserve(piece_bytes);
    std::string piece(piece_bytes, '\0');
    HttpResponse response;
    while (!parser.is_done()) {
      auto& body = parser.get().body();
      body.data = piece.data();
      body.size = piece.size();
      const error_code error =
          finish(request_.patience, [&](auto read) { http::async_read_some(socket_, buffer, parser, read); });
      if (error && error != http::error::need_buffer) {
        throw Failure("lost the server at " + server_url() + " (" + error.message() +
                      "); check that it runs");
      }
      const std::string_view bytes(piece.data(), piece.size() - body.size);
      if (bytes.empty()) continue;
      if (request_.sink && parser.get().result_int() == 200) {
        request_.sink(bytes, done);
      } else {
        response.body += bytes;
      }
    }
    response.status = parser.get().result_int();
    response.content_type = parser.get()[http::field::content_type];
    return response;
  }

 private:
  bool write(std::string_view bytes) {
    return !finish(request_.patience, [&](auto done) {
      asio::async_write(socket_, asio::buffer(bytes.data(), bytes.size()), done);
    });
  }

  // Starts an operation and waits for it.
  template <class Start>
  error_code finish(std::optional<std::chrono::seconds> patience, Start start) {
    std::optional<error_code> result;
    start([&](const error_code& error, const auto&) { result = error; });
    io_.restart();
    if (patience) {
      io_.run_for(*patience);
      if (result) return *result;
      socket_.close();
    }
    io_.run();
    return patience ? asio::error::timed_out : *result;
  }

  const HttpRequest& request_;
  const net::Address address_ = server_address();
  asio::io_context io_{1};
  net::Stream socket_{net::Tcp(io_)};
};

}  // namespace

net::Address server_address() {
  const std::string url = setting_of("STATESCOPE_URL");
  auto address = net::parse_address(url.empty() ? "127.0.0.1" : url);
  if (!address)
    throw Failure("STATESCOPE_URL is " + in_quotes(url) + "; write it like http://127.0.0.1:7867");
  address->ca_file = setting_of("STATESCOPE_CA");
  return *address;
}

std::string server_token() { return setting_of("STATESCOPE_TOKEN"); }

std::string server_url() { return server_address().url(); }

HttpResponse post(const HttpRequest& request) {
  Exchange exchange(request);
  exchange.connect();
  exchange.send();
  return exchange.receive();
}

}  // namespace statescope::cli
