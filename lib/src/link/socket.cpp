#include "link/socket.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <algorithm>
#include <atomic>
#include <vector>

#include "model/limits.hpp"
#include "net/tls.hpp"
#include "platform/platform.hpp"

namespace statescope::link {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

namespace {

// A server chooses its words, and the game's log may be a terminal.
std::string plain_text(std::string_view words) {
  std::string text(words);
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < 0x20 || byte >= 0x7F; }, '?');
  return text;
}

}  // namespace

// Its handlers keep it alive. Once dropped, it tells the listener nothing more.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::io_context& io, Socket::Listener& listener, Address address)
      : listener_(listener), address_(std::move(address)), resolver_(io), stream_(net::Tcp(io)) {}

  // `tls` is loaded if it is null, and may be kept for later connections to the same address.
  void open(std::shared_ptr<net::Tls>& tls) {
    try {
      if (address_.secure && !tls) tls = net::client_tls(address_);
    } catch (const std::runtime_error& fault) {
      return asio::post(stream_.get_executor(), [self = shared_from_this(), why = std::string(fault.what())] {
        self->fail(why, true);
      });
    }
    tls_ = tls;
    error_code not_numeric;
    const asio::ip::address ip = asio::ip::make_address(address_.host, not_numeric);
    // The resolver starts a thread, which an address spares.
    if (!not_numeric) return connect({tcp::endpoint(ip, std::stoi(address_.port))});
    resolver_.async_resolve(
        address_.host, address_.port,
        [self = shared_from_this()](error_code error, const tcp::resolver::results_type& found) {
          if (self->goes_on(error)) self->connect({found.begin(), found.end()});
        });
  }

  void write(const std::array<std::string_view, 2>& parts) {
    stream_.async_write(std::array{asio::buffer(parts[0]), asio::buffer(parts[1])},
                        [self = shared_from_this()](error_code error, std::size_t /*bytes*/) {
                          // The pending read reports a failure, with the server's reason if it gave one.
                          if (!error && !self->dropped_) self->listener_.on_written();
                        });
  }

  void drop() {
    dropped_ = true;
    resolver_.cancel();
    stream_.next_layer().close();
  }

 private:
  void fail(std::string_view why, bool refused) {
    if (dropped_) return;
    drop();
    listener_.on_closed(plain_text(why), refused);
  }

  bool goes_on(error_code error) {
    if (!error) return !dropped_;
    const websocket::close_reason& close = stream_.reason();
    const bool refused = close.code != websocket::close_code::going_away && !close.reason.empty();
    fail(close.reason.empty() ? error.message() : std::string(close.reason.c_str()), refused);
    return false;
  }

  void connect(const std::vector<tcp::endpoint>& endpoints) {
    asio::async_connect(stream_.next_layer().tcp(), endpoints,
                        [self = shared_from_this()](error_code error, const tcp::endpoint& /*chosen*/) {
                          if (self->goes_on(error)) self->secure();
                        });
  }

  void secure() {
    net::Stream& stream = stream_.next_layer();
    error_code ignored;
    stream.tcp().set_option(tcp::no_delay(true), ignored);
    platform::keep_from_children(stream.tcp().native_handle());
    if (!tls_) return shake_hands();
    stream.secure(*tls_, [self = shared_from_this(), &stream](error_code error, std::size_t /*bytes*/) {
      const std::string fault = error ? stream.cipher()->fault(error) : "";
      if (!fault.empty()) return self->fail(fault, true);
      if (self->goes_on(error)) self->shake_hands();
    });
  }

  void shake_hands() {
    stream_.set_option(websocket::stream_base::timeout{
        .handshake_timeout = 10s, .idle_timeout = 30s, .keep_alive_pings = true});
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.write_buffer_bytes(std::size_t{128} * 1024);
    stream_.read_message_max(model::max_message_bytes);
    stream_.async_handshake(response_, address_.authority(), address_.prefix + "/api/v1/game",
                            [self = shared_from_this()](error_code error) { self->begin(error); });
  }

  void begin(error_code error) {
    if (error == websocket::error::upgrade_declined) {
      // A busy server, or a proxy whose server is away, needs no mending.
      const unsigned status = response_.result_int();
      const bool lasting = status < 500 && status != 429;
      return fail("it answered HTTP " + std::to_string(status) +
                      (lasting ? "; check the URL's scheme and path, and that a proxy passes WebSockets to a "
                                 "server that has --public-url"
                               : ""),
                  lasting);
    }
    if (!goes_on(error)) return;
    read();
    listener_.on_open();
  }

  void read() {
    stream_.async_read(incoming_, [self = shared_from_this()](error_code error, std::size_t bytes) {
      if (!self->goes_on(error)) return;
      self->listener_.on_message({static_cast<const char*>(self->incoming_.data().data()), bytes});
      self->incoming_.clear();
      if (!self->dropped_) self->read();
    });
  }

  Socket::Listener& listener_;
  Address address_;
  tcp::resolver resolver_;
  std::shared_ptr<net::Tls> tls_;
  websocket::stream<net::Stream, false> stream_;
  websocket::response_type response_;
  boost::beast::flat_buffer incoming_;
  bool dropped_ = false;
};

struct Socket::Loop {
  explicit Loop(Listener& listener) : listener(listener) {}

  Listener& listener;
  asio::io_context io{1};
  asio::steady_timer alarm{io};
  std::atomic<bool> waking{false};
  // For the address of the first connection.
  std::shared_ptr<net::Tls> tls;
  std::shared_ptr<Connection> connection;
};

Socket::Socket(Listener& listener) : loop_(std::make_unique<Loop>(listener)) {}

Socket::~Socket() = default;

void Socket::run() { loop_->io.run(); }

void Socket::stop() {
  disconnect();
  loop_->io.stop();
}

void Socket::wake() {
  if (loop_->waking.exchange(true)) return;
  asio::post(loop_->io, [this] {
    loop_->waking = false;
    loop_->listener.on_wake();
  });
}

void Socket::set_alarm(std::chrono::microseconds delay) {
  loop_->alarm.expires_after(delay);
  loop_->alarm.async_wait([this](error_code error) {
    if (!error) loop_->listener.on_wake();
  });
}

void Socket::connect(const Address& address) {
  disconnect();
  loop_->connection = std::make_shared<Connection>(loop_->io, loop_->listener, address);
  loop_->connection->open(loop_->tls);
}

void Socket::disconnect() {
  if (const auto connection = std::move(loop_->connection)) connection->drop();
}

void Socket::write(const std::array<std::string_view, 2>& parts) { loop_->connection->write(parts); }

}  // namespace statescope::link
