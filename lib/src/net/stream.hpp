// A TCP connection with or without TLS, as one type, so that Beast's templates are compiled once.
#pragma once

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/role.hpp>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>

namespace statescope::net {

namespace asio = boost::asio;
using Failure = boost::system::error_code;
using Tcp = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using Done = std::function<void(Failure, std::size_t)>;
using Pieces = std::array<asio::const_buffer, 8>;

// TLS over one socket.
class Cipher {
 public:
  virtual ~Cipher() = default;

  virtual void shake_hands(Done done) = 0;
  virtual void read(asio::mutable_buffer into, Done done) = 0;
  virtual void write(const Pieces& pieces, Done done) = 0;
  // What a client must mend after this failed handshake. Empty if it was the network that failed.
  [[nodiscard]] virtual std::string fault(Failure failure) = 0;
};

// One side's certificates, for any number of connections. tls.hpp makes them.
class Tls {
 public:
  virtual ~Tls() = default;
  [[nodiscard]] virtual std::unique_ptr<Cipher> over(Tcp& socket) = 0;
};

// An AsyncReadStream and AsyncWriteStream, for an io_context that one thread runs.
class Stream {
 public:
  using executor_type = Tcp::executor_type;

  explicit Stream(Tcp socket) : parts_(std::make_unique<Parts>(Parts{std::move(socket)})) {}

  [[nodiscard]] executor_type get_executor() noexcept { return tcp().get_executor(); }
  [[nodiscard]] Tcp& tcp() noexcept { return parts_->socket; }
  // Null while the stream is plain.
  [[nodiscard]] Cipher* cipher() noexcept { return parts_->cipher.get(); }

  void secure(Tls& tls, Done done);
  // For a server. The stream stays plain if the client's first byte is not that of TLS.
  void secure_if_asked(Tls& tls, Done done);

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    asio::mutable_buffer first;
    for (auto at = asio::buffer_sequence_begin(buffers);
         first.size() == 0 && at != asio::buffer_sequence_end(buffers); ++at) {
      first = *at;
    }
    read(first, erased(std::forward<Handler>(handler)));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    write(pieces_of(buffers), erased(std::forward<Handler>(handler)));
  }

  template <class Buffers>
  [[nodiscard]] static Pieces pieces_of(const Buffers& buffers) {
    Pieces pieces;
    std::size_t count = 0;
    for (auto at = asio::buffer_sequence_begin(buffers);
         count < pieces.size() && at != asio::buffer_sequence_end(buffers); ++at) {
      if (const asio::const_buffer piece = *at; piece.size() != 0) pieces[count++] = piece;
    }
    return pieces;
  }

  void read(asio::mutable_buffer into, Done done);
  void write(const Pieces& pieces, Done done);
  // Stops sending, and discards what arrives until the peer closes too. Closing with bytes unread would
  // reset the connection, and the peer might never see what it was sent last.
  void drain(Done done);
  void close() noexcept;

  // Beast finds these two by their names.
  friend void beast_close_socket(Stream& stream) { stream.close(); }
  template <class Handler>
  friend void async_teardown(boost::beast::role_type /*role*/, Stream& stream, Handler&& handler) {
    stream.drain(erased([handler = std::forward<Handler>(handler)](Failure, std::size_t) mutable {
      std::move(handler)(Failure());
    }));
  }

 private:
  // Apart, so that a stream can move while its cipher refers to its socket.
  struct Parts {
    Tcp socket;
    std::unique_ptr<Cipher> cipher{};
    std::string scrap{};
  };

  // Asio's handlers cannot be copied, as a std::function must be.
  template <class Handler>
  static Done erased(Handler&& handler) {
    return [held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               Failure failure, std::size_t size) { std::move (*held)(failure, size); };
  }

  void discard(Done done);

  std::unique_ptr<Parts> parts_;
};

}  // namespace statescope::net
