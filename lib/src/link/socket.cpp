#include "link/socket.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <atomic>
#include <vector>

#include "model/limits.hpp"
#include "platform/platform.hpp"

namespace statescope::link {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

// Its handlers keep it alive. Once dropped, it tells the listener nothing more.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::io_context& io, Socket::Listener& listener, Address address)
      : listener_(listener), address_(std::move(address)), resolver_(io), stream_(io) {}

  void open() {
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
    error_code ignored;
    stream_.next_layer().close(ignored);
  }

 private:
  bool goes_on(error_code error) {
    if (dropped_ || !error) return !dropped_;
    drop();
    const websocket::close_reason& close = stream_.reason();
    const bool refused = close.code != websocket::close_code::going_away && !close.reason.empty();
    listener_.on_closed(close.reason.empty() ? error.message() : std::string(close.reason.c_str()), refused);
    return false;
  }

  void connect(const std::vector<tcp::endpoint>& endpoints) {
    asio::async_connect(stream_.next_layer(), endpoints,
                        [self = shared_from_this()](error_code error, const tcp::endpoint& /*chosen*/) {
                          if (self->goes_on(error)) self->shake_hands();
                        });
  }

  void shake_hands() {
    error_code ignored;
    stream_.next_layer().set_option(tcp::no_delay(true), ignored);
    platform::keep_from_children(stream_.next_layer().native_handle());
    stream_.set_option(websocket::stream_base::timeout{
        .handshake_timeout = 10s, .idle_timeout = 30s, .keep_alive_pings = true});
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.write_buffer_bytes(std::size_t{128} * 1024);
    stream_.read_message_max(model::max_message_bytes);
    const bool v6 = address_.host.find(':') != std::string::npos;
    stream_.async_handshake((v6 ? "[" + address_.host + "]" : address_.host) + ":" + address_.port,
                            address_.path, [self = shared_from_this()](error_code error) {
                              if (!self->goes_on(error)) return;
                              self->read();
                              self->listener_.on_open();
                            });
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
  websocket::stream<asio::basic_stream_socket<tcp, asio::io_context::executor_type>, false> stream_;
  boost::beast::flat_buffer incoming_;
  bool dropped_ = false;
};

struct Socket::Loop {
  explicit Loop(Listener& listener) : listener(listener) {}

  Listener& listener;
  asio::io_context io{1};
  asio::steady_timer alarm{io};
  std::atomic<bool> waking{false};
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
  loop_->connection->open();
}

void Socket::disconnect() {
  if (const auto connection = std::move(loop_->connection)) connection->drop();
}

void Socket::write(const std::array<std::string_view, 2>& parts) { loop_->connection->write(parts); }

}  // namespace statescope::link
