// WebSocket connections, of games and viewers alike.
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <optional>

#include "model/names.hpp"
#include "server/api/network.hpp"

namespace statescope::api {
namespace {

namespace beast = boost::beast;
namespace websocket = beast::websocket;

constexpr std::size_t max_unsent_bytes = std::size_t{64} << 20U;
constexpr std::size_t max_reason_bytes = 123;
// For the opening handshake, and for the last messages and the closing one.
constexpr std::chrono::seconds handshake_limit{10};

class WebSocket : public Channel, public std::enable_shared_from_this<WebSocket> {
 public:
  explicit WebSocket(Socket socket)
      : executor_(socket.get_executor()), stream_(std::move(socket)), farewell_(executor_) {}

  void start(const Upgrade& request, MakeReceiver make_receiver, const std::stop_token& closing) {
    on_closing_.emplace(closing, [weak = weak_from_this(), executor = executor_] {
      asio::post(executor, [weak] {
        if (const auto self = weak.lock()) self->finish();
      });
    });
    // A game that is halted in a native debugger may be silent for hours, so there is no idle timeout.
    stream_.set_option(
        websocket::stream_base::timeout{handshake_limit, websocket::stream_base::none(), false});
    stream_.auto_fragment(false);
    // Beast's own limit closes with no reason.
    stream_.read_message_max(0);
    stream_.async_accept(
        request, [self = shared_from_this(), make = std::move(make_receiver)](beast::error_code failure) {
          if (failure || self->finished_) return self->finish();
          try {
            self->receiver_ = make(self);
            self->read();
          } catch (const std::exception& refusal) {
            self->begin_close(websocket::close_code::try_again_later, refusal.what());
          }
        });
  }

  void send(Frame frame) override {
    later([frame = std::move(frame)](WebSocket& self) mutable {
      if (self.reason_) return;
      if (self.unsent_bytes_ > max_unsent_bytes) return self.finish();
      self.unsent_bytes_ += weight(frame);
      self.unsent_.push_back(std::move(frame));
      self.write();
    });
  }

  void close(std::string fault) override {
    later([fault = std::move(fault)](WebSocket& self) {
      self.begin_close(fault.empty() ? websocket::close_code::normal : websocket::close_code::policy_error,
                       fault);
    });
  }

  void cut() override {
    later([](WebSocket& self) { self.finish(); });
  }

  void resume() override {
    later([](WebSocket& self) {
      if (std::exchange(self.paused_, false)) self.read();
    });
  }

 private:
  static std::size_t weight(const Frame& frame) { return frame.bytes.size() + sizeof(Frame); }

  void later(std::function<void(WebSocket&)> work) {
    asio::post(executor_, [self = shared_from_this(), work = std::move(work)] {
      if (!self->finished_) work(*self);
    });
  }

  void read() {
    if (reason_) return;
    stream_.async_read_some(message_, model::max_message_bytes + 1 - message_.size(),
                            [self = shared_from_this()](beast::error_code failure, std::size_t) {
                              if (self->reason_ || self->finished_) return;
                              failure ? self->finish() : self->take_piece();
                            });
  }

  void take_piece() {
    if (message_.size() > model::max_message_bytes) {
      return begin_close(websocket::close_code::too_big, "a message is at most 512 KiB; send it as several");
    }
    if (stream_.is_message_done()) {
      Frame frame{{static_cast<const char*>(message_.data().data()), message_.size()}, stream_.got_text()};
      message_.clear();
      paused_ = !receiver_->receive(std::move(frame));
    }
    if (!paused_) read();
  }

  // Beast allows one write at a time, and a close counts as one.
  void write() {
    if (writing_ || (unsent_.empty() && !reason_)) return;
    writing_ = true;
    if (unsent_.empty()) {
      return stream_.async_close(*reason_,
                                 [self = shared_from_this()](beast::error_code) { self->finish(); });
    }
    stream_.text(unsent_.front().text);
    stream_.async_write(asio::buffer(unsent_.front().bytes),
                        [self = shared_from_this()](beast::error_code failure, std::size_t) {
                          if (self->finished_) return;
                          self->writing_ = false;
                          self->unsent_bytes_ -= weight(self->unsent_.front());
                          self->unsent_.pop_front();
                          // A peer that no longer listens may still have messages on the way, and reading
                          // finds its end.
                          if (failure && self->reason_) return self->finish();
                          self->write();
                        });
  }

  void begin_close(websocket::close_code code, std::string_view fault) {
    if (reason_) return;
    reason_.emplace(code, model::repaired(fault, max_reason_bytes));
    part_with_receiver();
    farewell_.expires_after(handshake_limit);
    farewell_.async_wait([self = shared_from_this()](beast::error_code) { self->finish(); });
    write();
  }

  void finish() {
    finished_ = true;
    stream_.next_layer().close();
    farewell_.cancel();
    // This stops the stream's timer, which would keep the network thread from ending.
    stream_.set_option(websocket::stream_base::timeout{websocket::stream_base::none(),
                                                       websocket::stream_base::none(), false});
    part_with_receiver();
    receiver_.reset();
  }

  void part_with_receiver() {
    if (receiver_ && !std::exchange(parted_, true)) receiver_->left();
  }

  Socket::executor_type executor_;
  websocket::stream<Socket, false> stream_;
  asio::steady_timer farewell_;
  std::shared_ptr<Receiver> receiver_;
  beast::flat_buffer message_;
  std::deque<Frame> unsent_;
  std::size_t unsent_bytes_ = 0;
  std::optional<websocket::close_reason> reason_;
  bool paused_ = false;
  bool writing_ = false;
  bool parted_ = false;
  bool finished_ = false;
  std::optional<std::stop_callback<std::function<void()>>> on_closing_;
};

}  // namespace

void serve_websocket(Socket socket, Upgrade request, MakeReceiver make_receiver,
                     const std::stop_token& closing) {
  const auto executor = socket.get_executor();
  asio::post(executor, [socket = std::move(socket), request = std::move(request),
                        make = std::move(make_receiver), closing]() mutable {
    std::make_shared<WebSocket>(std::move(socket))->start(request, std::move(make), closing);
  });
}

}  // namespace statescope::api
