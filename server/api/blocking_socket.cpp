#include "server/api/blocking_socket.hpp"

#include <boost/asio/post.hpp>
#include <future>

namespace statescope::api {

// Only the network thread touches it, but for asking `gone` for a token.
struct BlockingSocket::Shared {
  // Under TLS only a real read tells a peer's farewell from its next request, so `watch` reads one byte
  // ahead.
  void read(asio::mutable_buffer into, const net::Done& done) {
    if (watching) {
      after_watch = [this, into, done] { read(into, done); };
    } else if (ahead_failure) {
      done(ahead_failure, 0);
    } else if (ahead_size != 0) {
      done({}, asio::buffer_copy(into, asio::buffer(&ahead, std::exchange(ahead_size, 0))));
    } else {
      socket->read(into, done);
    }
  }

  // Nothing once it has been released.
  std::optional<Socket> socket;
  std::stop_source gone{};
  bool watching = false;
  std::function<void()> after_watch{};
  char ahead = 0;
  std::size_t ahead_size = 0;
  Failure ahead_failure{};
};

BlockingSocket::BlockingSocket(Socket socket, const std::stop_token& closing)
    : executor_(socket.get_executor()),
      shared_(std::make_shared<Shared>(Shared{std::move(socket)})),
      on_closing_(closing, closer()) {}

bool BlockingSocket::secure_if_asked(net::Tls& tls, Clock::duration limit) {
  Failure failure;
  wait(failure, Clock::now() + limit,
       [&](net::Done done) { shared_->socket->secure_if_asked(tls, std::move(done)); });
  if (failure) throw Cancelled();
  return shared_->socket->cipher() != nullptr;
}

std::size_t BlockingSocket::read(asio::mutable_buffer into, Failure& failure) {
  return wait(failure, std::min<Clock::time_point>(deadline, Clock::now() + std::chrono::minutes(1)),
              [&](const net::Done& done) { shared_->read(into, done); });
}

std::size_t BlockingSocket::write(const net::Pieces& pieces, Failure& failure) {
  return wait(failure, Clock::time_point::max(),
              [&](net::Done done) { shared_->socket->write(pieces, std::move(done)); });
}

std::stop_token BlockingSocket::watch() {
  asio::post(executor_, [shared = shared_] {
    if (shared->ahead_size != 0 || std::exchange(shared->watching, true)) return;
    shared->socket->read(asio::buffer(&shared->ahead, 1), [shared](Failure failure, std::size_t size) {
      shared->watching = false;
      shared->ahead_size = size;
      shared->ahead_failure = failure;
      if (failure) shared->gone.request_stop();
      if (const auto next = std::exchange(shared->after_watch, nullptr)) next();
    });
  });
  return shared_->gone.get_token();
}

void BlockingSocket::drain(Clock::duration limit) {
  Failure ignored;
  wait(ignored, Clock::now() + limit, [&](net::Done done) { shared_->socket->drain(std::move(done)); });
}

Socket BlockingSocket::release() {
  std::optional<Socket> released;
  Failure failure;
  wait(failure, Clock::time_point::max(), [&](const net::Done& done) {
    // Only a client that asked for a WebSocket without awaiting its last answer has a read under way.
    if (!shared_->watching) released = std::exchange(shared_->socket, std::nullopt);
    done({}, 0);
  });
  if (!released) throw Cancelled();
  return std::move(*released);
}

std::function<void()> BlockingSocket::closer() const {
  return [executor = executor_, shared = shared_] {
    asio::post(executor, [shared] {
      if (shared->socket) shared->socket->close();
      shared->gone.request_stop();
    });
  };
}

std::size_t BlockingSocket::wait(Failure& failure, Clock::time_point until,
                                 const std::function<void(net::Done)>& start) {
  const auto promise = std::make_shared<std::promise<std::pair<Failure, std::size_t>>>();
  auto result = promise->get_future();
  asio::post(executor_, [&start, promise] {
    // What it starts may complete at once, and the waiting thread then takes `start` away.
    const auto own = start;
    own([promise](Failure why, std::size_t size) { promise->set_value({why, size}); });
  });
  if (until != Clock::time_point::max() && result.wait_until(until) == std::future_status::timeout) close();
  const auto [why, size] = result.get();
  failure = why;
  return size;
}

}  // namespace statescope::api
