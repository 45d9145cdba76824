#include "tests/link/scripted_server.hpp"

#include <google/protobuf/text_format.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <optional>

namespace statescope::test {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;

struct ScriptedServer::Sockets {
  asio::io_context io;
  tcp::acceptor acceptor{io, {asio::ip::address_v4::loopback(), 0}};
  std::optional<websocket::stream<tcp::socket, false>> stream;
};

ScriptedServer::ScriptedServer() : sockets_(std::make_unique<Sockets>()) {}

ScriptedServer::~ScriptedServer() = default;

std::string ScriptedServer::url() const {
  return "http://127.0.0.1:" + std::to_string(sockets_->acceptor.local_endpoint().port());
}

v1::Hello ScriptedServer::accept() {
  sockets_->stream.reset();
  auto& stream = sockets_->stream.emplace(sockets_->acceptor.accept());
  stream.accept();
  stream.binary(true);
  stream.read_message_max(std::size_t{512} * 1024);
  return await(v1::GameMessage::kHello).hello();
}

void ScriptedServer::send(const std::string& text) {
  v1::ServerMessage message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) throw std::invalid_argument(text);
  sockets_->stream->write(asio::buffer(message.SerializeAsString()));
}

v1::GameMessage ScriptedServer::await(v1::GameMessage::MessageCase wanted) {
  while (true) {
    boost::beast::flat_buffer buffer;
    sockets_->stream->read(buffer);
    v1::GameMessage message;
    if (!message.ParseFromArray(buffer.data().data(), static_cast<int>(buffer.size()))) {
      throw std::runtime_error("protoc's code cannot read the game's message");
    }
    if (message.message_case() == wanted && !(message.has_batch() && message.batch().slots().empty()))
      return message;
  }
}

void ScriptedServer::refuse(const std::string& reason) {
  sockets_->stream->close({websocket::close_code::policy_error, reason});
}

void ScriptedServer::stop_listening() {
  const tcp::endpoint endpoint = sockets_->acceptor.local_endpoint();
  sockets_->acceptor = tcp::acceptor(sockets_->io, tcp::v4());
  sockets_->acceptor.set_option(tcp::acceptor::reuse_address(true));
  sockets_->acceptor.bind(endpoint);
}

}  // namespace statescope::test
