// Lets a thread use a socket as if it blocked, while the network thread does the work and can still notice
// that the peer has left.
#pragma once

#include <chrono>
#include <optional>

#include "server/api/network.hpp"
#include "server/changes.hpp"

namespace statescope::api {

// A SyncReadStream and SyncWriteStream. Used by one thread, which is not the network thread.
class BlockingSocket {
 public:
  using Failure = net::Failure;

  BlockingSocket(Socket socket, const std::stop_token& closing);
  BlockingSocket(const BlockingSocket&) = delete;
  BlockingSocket& operator=(const BlockingSocket&) = delete;
  ~BlockingSocket() { close(); }

  // A read closes the socket when this passes, or after a minute of silence.
  Clock::time_point deadline = Clock::time_point::max();

  // Says whether the client asked for TLS. Throws Cancelled if the handshake fails.
  [[nodiscard]] bool secure_if_asked(net::Tls& tls, Clock::duration limit);

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, Failure& failure) {
    return read(*asio::buffer_sequence_begin(buffers), failure);
  }
  // A reader may pause for as long as it likes, as `less` does.
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, Failure& failure) {
    return write(Socket::pieces_of(buffers), failure);
  }
  // The concepts ask for these too.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers);

  // Stops when the peer leaves, unless it sends more first.
  [[nodiscard]] std::stop_token watch();
  // Gives the peer time to read the last response, and closes.
  void drain(Clock::duration limit);
  [[nodiscard]] Socket release();

  // Safe from any thread, and what `closer` gives is safe at any time.
  void close() const { closer()(); }
  [[nodiscard]] std::function<void()> closer() const;

 private:
  struct Shared;

  std::size_t read(asio::mutable_buffer into, Failure& failure);
  std::size_t write(const net::Pieces& pieces, Failure& failure);
  // Runs `start` on the network thread, and waits for what it starts.
  std::size_t wait(Failure& failure, Clock::time_point until, const std::function<void(net::Done)>& start);

  Socket::executor_type executor_;
  std::shared_ptr<Shared> shared_;
  std::stop_callback<std::function<void()>> on_closing_;
};

}  // namespace statescope::api
