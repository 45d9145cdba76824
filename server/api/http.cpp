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
#include "server/changes.hpp"

namespace statescope::api {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

// Other programs on the same host may have left many cookies.
constexpr std::uint32_t max_header_bytes = 64 * 1024;
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

// By default nginx adds no header of its own, but it speaks HTTP/1.0 and says "close", which a client of that
// version need not. Its usual setting for WebSockets says "upgrade" in every request.
bool shows_proxy(const http::request_header<>& header) {
  for (const char* name :
       {"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"}) {
    if (header.count(name) != 0) return true;
  }
  const auto connection = header[http::field::connection];
  return (header.version() == 10 && beast::iequals(connection, "close")) ||
         (beast::iequals(connection, "upgrade") && header.count(http::field::upgrade) == 0);
}

// One client's connection, from request to request.
struct Peer {
  Peer(Socket stream, const std::string& address, const Site& site)
      : address(address), site(site), socket(std::move(stream), site.closing) {
    // Beast reads only as much at a time as the buffer already has room for.
    buffer.reserve(std::size_t{64} * 1024);
    wait_in_lobby();
  }

  void wait_in_lobby() {
    place.reset();
    place = site.lobby.enter(address, socket.closer());
  }

  const std::string& address;
  const Site& site;
  BlockingSocket socket;
  beast::flat_buffer buffer;
  Ticket place;
  bool secure = false;
};

class HttpExchange : public Exchange {
 public:
  explicit HttpExchange(Peer& peer) : peer_(peer), socket_(peer.socket), buffer_(peer.buffer) {
    // Each route has its own limit.
    parser_.body_limit(std::numeric_limits<std::uint64_t>::max());
    parser_.header_limit(max_header_bytes);
  }

  // Beast's own limit misses a header of many lines that comes in pieces.
  void parse_header() {
    for (std::size_t parsed = 0; !parser_.is_header_done();) {
      if (buffer_.size() == 0 || failure_ == http::error::need_more) {
        buffer_.commit(socket_.read_some(buffer_.prepare(max_header_bytes), failure_));
        check_read();
      }
      socket_.deadline = std::min<Clock::time_point>(socket_.deadline, Clock::now() + peer_.site.header_time);
      const std::size_t used = parser_.put(buffer_.data(), failure_);
      buffer_.consume(used);
      parsed += used;
      const std::size_t size = parsed + (failure_ == http::error::need_more ? buffer_.size() : 0);
      if (size > max_header_bytes || failure_ == http::error::header_limit) {
        throw Error(pb::Error::CODE_TOO_LARGE, "a request's header is at most 64 KiB; send a smaller one");
      }
      if (failure_ != http::error::need_more) check_read();
    }
    socket_.deadline = Clock::time_point::max();
  }

  void read_header() {
    parse_header();
    const auto& header = parser_.get();
    request_ = {.verb = std::string(header.method_string()),
                .target = std::string(header.target()),
                .content_type = std::string(header[http::field::content_type]),
                .cookies = std::string(header[http::field::cookie]),
                .address = peer_.address,
                .secure = peer_.secure,
                .websocket = beast::websocket::is_upgrade(header.base()),
                .proxied = shows_proxy(header.base())};
    if (const auto length = parser_.content_length()) request_.length = *length;
    if (header.count(http::field::host) == 1) request_.host = header[http::field::host];
    if (header.count(http::field::origin) != 0) request_.origin.emplace(header[http::field::origin]);
    constexpr std::string_view bearer = "Bearer ";
    const std::string_view authorization = header[http::field::authorization];
    if (beast::iequals(authorization.substr(0, bearer.size()), bearer)) {
      request_.token = authorization.substr(bearer.size());
    }
  }

  [[nodiscard]] Upgrade upgrade() const { return Upgrade(parser_.get().base()); }
  [[nodiscard]] bool keeps_alive() const {
    return parser_.is_done() && parser_.get().keep_alive() && parser_.get().version() == 11;
  }

  [[nodiscard]] const Request& request() const override { return request_; }
  [[nodiscard]] std::stop_token stop() override { return socket_.watch(); }
  void settle() override { peer_.place.reset(); }
  void cut() override { socket_.close(); }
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
    header.set("Referrer-Policy", "same-origin");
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
    throw Error::invalid("not valid HTTP (" + failure_.message() + ")" +
                         (peer_.secure ? "" : "; use an http:// or ws:// address"));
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

  Peer& peer_;
  BlockingSocket& socket_;
  beast::flat_buffer& buffer_;
  http::request_parser<http::buffer_body> parser_;
  Request request_;
  beast::error_code failure_;
  bool reading_ = false;
  bool begun_ = false;
  bool chunked_ = false;
};

// False when the connection is of no more use.
bool serve_request(Peer& peer) {
  const Site& site = peer.site;
  HttpExchange exchange(peer);
  try {
    exchange.read_header();
    if (site.tls != nullptr && !peer.secure)
      throw Error::invalid("this server uses TLS; use an https:// URL");
    site.check(exchange.request());
    if (exchange.request().websocket) {
      MakeReceiver make_receiver = site.upgrade(exchange.request());
      exchange.settle();
      serve_websocket(peer.socket.release(), exchange.upgrade(), std::move(make_receiver), site.closing);
      return false;
    }
    site.route(exchange);
    exchange.finish();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& failure) {
    if (exchange.begun()) throw;
    peer.wait_in_lobby();
    site.fail(exchange, failure);
  }
  peer.wait_in_lobby();
  if (!exchange.keeps_alive()) peer.socket.drain(std::chrono::seconds(2));
  return exchange.keeps_alive();
}

}  // namespace

void serve_http(Socket socket, const std::string& address, const Site& site) {
  try {
    Peer peer(std::move(socket), address, site);
    if (site.tls != nullptr) peer.secure = peer.socket.secure_if_asked(*site.tls, site.header_time);
    while (serve_request(peer)) {
    }
  } catch (const Cancelled&) {
    spdlog::debug("a client left");
  } catch (const std::exception& failure) {
    spdlog::error("a response failed part of the way: {}", failure.what());
  }
}

}  // namespace statescope::api
