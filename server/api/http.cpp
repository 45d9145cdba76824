// HTTP connections.
#include <spdlog/spdlog.h>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/chunk_encode.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <limits>

#include "server/api/blocking_socket.hpp"
#include "server/api/guard.hpp"
#include "server/changes.hpp"

namespace statescope::api {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

constexpr const char* content_policy =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; worker-src 'self' "
    "blob:; "
    "base-uri 'none'; frame-ancestors 'none'";

class HttpExchange : public Exchange {
 public:
  HttpExchange(BlockingSocket& socket, beast::flat_buffer& buffer) : socket_(socket), buffer_(buffer) {
    // Each route has its own limit. Other programs on localhost may have left many cookies.
    parser_.body_limit(std::numeric_limits<std::uint64_t>::max());
    parser_.header_limit(64 * 1024);
  }

  void read_header() {
    http::read_header(socket_, buffer_, parser_, failure_);
    check_read();
    const auto& header = parser_.get();
    request_ = {std::string(header.method_string()), std::string(header.target()),
                std::string(header[http::field::content_type])};
    if (const auto length = parser_.content_length()) request_.length = *length;
    std::optional<std::string_view> origin;
    if (header.count(http::field::origin) != 0) origin = header[http::field::origin];
    check_host_and_origin(header.count(http::field::host) == 1 ? header[http::field::host] : "", origin);
  }

  [[nodiscard]] bool wants_websocket() const { return beast::websocket::is_upgrade(parser_.get().base()); }
  [[nodiscard]] Upgrade upgrade() const { return Upgrade(parser_.get().base()); }
  [[nodiscard]] bool keeps_alive() const {
    return parser_.is_done() && parser_.get().keep_alive() && parser_.get().version() == 11;
  }

  [[nodiscard]] const Request& request() const override { return request_; }
  [[nodiscard]] std::stop_token stop() override { return socket_.watch(); }
  [[nodiscard]] bool begun() const override { return begun_; }

  std::size_t read(std::span<char> into) override {
    if (parser_.is_done()) return 0;
    if (!std::exchange(reading_, true) &&
        beast::iequals(parser_.get()[http::field::expect], "100-continue")) {
      send_header(http::response<http::empty_body>(http::status::continue_, 11));
    }
    auto& body = parser_.get().body();
    body.data = into.data();
    body.size = into.size();
    http::read(socket_, buffer_, parser_, failure_);
    if (failure_ != http::error::need_buffer) check_read();
    return into.size() - body.size;
  }

  void respond(const Response& response, std::string_view body) override {
    begin(response, body.size());
    write(body, std::nullopt);
  }

  void begin(const Response& response, std::optional<std::uint64_t> length) override {
    http::response<http::empty_body> header(static_cast<http::status>(response.status), 11);
    header.set(http::field::content_type, response.content_type);
    header.set(http::field::cache_control, "no-store");
    header.set("Content-Security-Policy", content_policy);
    header.set("Cross-Origin-Resource-Policy", "same-origin");
    header.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) header.set(name, value);
    header.keep_alive(keeps_alive());
    chunked_ = !length && parser_.get().version() == 11;
    header.chunked(chunked_);
    if (length) header.content_length(*length);
    begun_ = true;
    send_header(header);
  }

  void write(std::string_view bytes, std::optional<int> percent) override {
    if (bytes.empty() || request_.verb == "HEAD") return;
    if (!chunked_) return send(asio::buffer(bytes));
    const std::string extension = percent ? ";done=" + std::to_string(*percent) : "";
    send(http::make_chunk(asio::buffer(bytes), beast::string_view(extension)));
  }

  // A response in chunks that lacks this is known by its client to have failed.
  void finish() {
    if (chunked_) send(http::make_chunk_last());
  }

 private:
  void check_read() const {
    if (!failure_) return;
    if (failure_ == http::error::end_of_stream || failure_ == http::error::partial_message ||
        failure_.category() != make_error_code(http::error::end_of_stream).category()) {
      throw Cancelled();
    }
    throw Error::invalid("not valid HTTP (" + failure_.message() + "); use an http:// or ws:// address");
  }

  void send_header(const http::response<http::empty_body>& header) {
    http::response_serializer<http::empty_body> serializer(header);
    http::write_header(socket_, serializer, failure_);
    if (failure_) throw Cancelled();
  }

  template <class Buffers>
  void send(const Buffers& buffers) {
    asio::write(socket_, buffers, failure_);
    if (failure_) throw Cancelled();
  }

  BlockingSocket& socket_;
  beast::flat_buffer& buffer_;
  http::request_parser<http::buffer_body> parser_;
  Request request_;
  beast::error_code failure_;
  bool reading_ = false;
  bool begun_ = false;
  bool chunked_ = false;
};

// Closing with bytes unread resets the connection, and the client may then never see its answer.
void linger(BlockingSocket& socket) {
  socket.end_sending();
  socket.patience = std::chrono::seconds(1);
  std::string unread(std::size_t{64} * 1024, '\0');
  beast::error_code failure;
  for (const auto until = Clock::now() + std::chrono::seconds(2); !failure && Clock::now() < until;) {
    socket.read_some(asio::buffer(unread), failure);
  }
}

// False when the connection is of no more use.
bool serve_request(BlockingSocket& socket, beast::flat_buffer& buffer, const Site& site) {
  HttpExchange exchange(socket, buffer);
  try {
    exchange.read_header();
    if (exchange.wants_websocket()) {
      const std::string& target = exchange.request().target;
      MakeReceiver make_receiver = site.upgrade(target.substr(0, target.find('?')));
      serve_websocket(socket.release(), exchange.upgrade(), std::move(make_receiver), site.closing);
      return false;
    }
    site.route(exchange);
    exchange.finish();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& failure) {
    if (exchange.begun()) throw;
    site.fail(exchange, failure);
  }
  if (!exchange.keeps_alive()) linger(socket);
  return exchange.keeps_alive();
}

}  // namespace

void serve_http(Socket socket, const Site& site) {
  try {
    BlockingSocket blocking(std::move(socket), site.closing);
    beast::flat_buffer buffer;
    // Beast reads only as much at a time as the buffer already has room for.
    buffer.reserve(std::size_t{64} * 1024);
    while (serve_request(blocking, buffer, site)) {
    }
  } catch (const Cancelled&) {
    spdlog::debug("a client left");
  } catch (const std::exception& failure) {
    spdlog::error("a response failed part of the way: {}", failure.what());
  }
}

}  // namespace statescope::api
