// Lets a thread use a socket as if it blocked, while the network thread does the work and can still notice
// that the peer has left.
#pragma once

#include <boost/asio/post.hpp>
#include <chrono>
#include <future>
#include <optional>
#include <vector>

#include "server/api/network.hpp"

namespace statescope::api {

// A SyncReadStream and SyncWriteStream. Used by one thread, which is not the network thread.
class BlockingSocket {
 public:
  using Failure = boost::system::error_code;

  BlockingSocket(Socket socket, const std::stop_token& closing)
      : executor_(socket.get_executor()),
        shared_(std::make_shared<Shared>(Shared{std::move(socket)})),
        on_closing_(closing, [this] { close(); }) {}
  BlockingSocket(const BlockingSocket&) = delete;
  BlockingSocket& operator=(const BlockingSocket&) = delete;
  ~BlockingSocket() { close(); }

  // How long a read may wait before the socket is closed.
  std::chrono::seconds patience{60};

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, Failure& failure) {
    const asio::mutable_buffer first = *asio::buffer_sequence_begin(buffers);
    return wait(failure, patience,
                [&](Done done) { shared_->socket.async_read_some(first, std::move(done)); });
  }
  // A reader may pause for as long as it likes, as `less` does.
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, Failure& failure) {
    const std::vector<asio::const_buffer> all(asio::buffer_sequence_begin(buffers),
                                              asio::buffer_sequence_end(buffers));
    return wait(failure, std::nullopt,
                [&](Done done) { shared_->socket.async_write_some(all, std::move(done)); });
  }
  // The concepts ask for these too.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers);

  // Stops when the peer leaves, unless it sends more first.
  [[nodiscard]] std::stop_token watch() {
    asio::post(executor_, [shared = shared_] {
      if (!std::exchange(shared->watching, true)) look(shared);
    });
    return shared_->gone.get_token();
  }

  void end_sending() {
    asio::post(executor_, [shared = shared_] {
      Failure ignored;
      shared->socket.shutdown(Socket::shutdown_send, ignored);
    });
  }

  [[nodiscard]] Socket release() {
    std::optional<Socket> released;
    Failure ignored;
    wait(ignored, std::nullopt, [&](const Done& done) {
      shared_->socket.cancel(ignored);
      released.emplace(std::move(shared_->socket));
      done({}, 0);
    });
    return std::move(*released);
  }

 private:
  using Done = std::function<void(Failure, std::size_t)>;

  struct Shared {
    Socket socket;
    std::stop_source gone{};
    bool watching = false;
    char peeked = 0;
  };

  static void look(const std::shared_ptr<Shared>& shared) {
    shared->socket.async_receive(asio::buffer(&shared->peeked, 1), Socket::message_peek,
                                 [shared](Failure failure, std::size_t) {
                                   shared->watching = false;
                                   if (failure) shared->gone.request_stop();
                                 });
  }

  std::size_t wait(Failure& failure, std::optional<std::chrono::seconds> limit,
                   const std::function<void(Done)>& start) {
    const auto promise = std::make_shared<std::promise<std::pair<Failure, std::size_t>>>();
    auto result = promise->get_future();
    asio::post(executor_, [&start, promise] {
      start([promise](Failure why, std::size_t size) { promise->set_value({why, size}); });
    });
    if (limit && result.wait_for(*limit) == std::future_status::timeout) close();
    const auto [why, size] = result.get();
    failure = why;
    return size;
  }

  void close() {
    asio::post(executor_, [shared = shared_] {
      Failure ignored;
      shared->socket.close(ignored);
      shared->gone.request_stop();
    });
  }

  Socket::executor_type executor_;
  std::shared_ptr<Shared> shared_;
  std::stop_callback<std::function<void()>> on_closing_;
};

}  // namespace statescope::api
