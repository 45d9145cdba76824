#include "clients/cli/http.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/url/parse.hpp>

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "clients/cli/failure.hpp"

namespace statescope::cli {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t piece_bytes = std::size_t{256} * 1024;
constexpr std::chrono::seconds connect_patience{10};

struct Address {
  std::string host;
  std::string port;
  // As in a URL, with brackets around an IPv6 address.
  std::string authority;
};

Address server_address() {
  const char* variable = std::getenv("STATESCOPE_URL");
  std::string text = variable != nullptr ? variable : "";
  std::erase_if(text, [](char c) { return c == ' ' || c == '\r' || c == '\n'; });
  if (text.empty()) text = "127.0.0.1:7867";
  if (text.find("://") == std::string::npos) text = "http://" + text;
  const auto url = boost::urls::parse_uri(text);
  if (!url || url->encoded_host().empty() ||
      (url->scheme_id() != boost::urls::scheme::http && url->scheme_id() != boost::urls::scheme::ws)) {
    throw Failure("STATESCOPE_URL is " + in_quotes(variable) + "; write it like http://127.0.0.1:7867");
  }
  const std::string port = url->port().empty() ? "7867" : std::string(url->port());
  return {url->host_address(), port, std::string(url->encoded_host()) + ':' + port};
}

// One request and its response.
class Exchange {
 public:
  explicit Exchange(const HttpRequest& request) : request_(request) {}

  void connect() {
    error_code error;
    const auto endpoints = tcp::resolver(io_).resolve(address_.host, address_.port, error);
    if (!error) {
      error = finish(connect_patience, [&](auto done) { asio::async_connect(socket_, endpoints, done); });
    }
    if (error) {
      throw NoServer("no server at " + server_url() + " (" + error.message() +
                     "); start one with `statescope serve`, or set STATESCOPE_URL");
    }
    socket_.set_option(tcp::no_delay(true));
  }

  // A server that refuses a request may stop reading it. Its response then says why.
  void send() {
    const auto size =
        request_.file.empty() ? request_.body.size() : std::filesystem::file_size(request_.file);
    bool open = write("POST /api/v1/" + request_.path + " HTTP/1.1\r\nHost: " + address_.authority +
                      "\r\nConnection: close\r\nContent-Type: " + std::string(request_.content_type) +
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
  const Address address_ = server_address();
  asio::io_context io_{1};
  tcp::socket socket_{io_};
};

}  // namespace

std::string server_url() { return "http://" + server_address().authority; }

HttpResponse post(const HttpRequest& request) {
  Exchange exchange(request);
  exchange.connect();
  exchange.send();
  return exchange.receive();
}

}  // namespace statescope::cli
