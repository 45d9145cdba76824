#include "net/stream.hpp"

namespace statescope::net {

void Stream::secure(Tls& tls, Done done) {
  parts_->cipher = tls.over(tcp());
  cipher()->shake_hands(std::move(done));
}

void Stream::secure_if_asked(Tls& tls, Done done) {
  constexpr char handshake_record = 0x16;
  parts_->scrap.resize(1);
  tcp().async_receive(asio::buffer(parts_->scrap), Tcp::message_peek,
                      Done([this, &tls, done = std::move(done)](Failure failure, std::size_t) {
                        if (failure || parts_->scrap[0] != handshake_record) return done(failure, 0);
                        secure(tls, done);
                      }));
}

void Stream::read(asio::mutable_buffer into, Done done) {
  if (cipher() != nullptr) return cipher()->read(into, std::move(done));
  tcp().async_read_some(into, std::move(done));
}

void Stream::write(const Pieces& pieces, Done done) {
  if (cipher() != nullptr) return cipher()->write(pieces, std::move(done));
  tcp().async_write_some(pieces, std::move(done));
}

void Stream::drain(Done done) {
  Failure ignored;
  tcp().shutdown(Tcp::shutdown_send, ignored);
  parts_->scrap.resize(std::size_t{16} * 1024);
  discard(std::move(done));
}

void Stream::discard(Done done) {
  tcp().async_read_some(asio::buffer(parts_->scrap),
                        Done([this, done = std::move(done)](Failure failure, std::size_t) mutable {
                          if (!failure) return discard(std::move(done));
                          close();
                          done(failure, 0);
                        }));
}

void Stream::close() noexcept {
  Failure ignored;
  tcp().close(ignored);
}

}  // namespace statescope::net
