// A server on loopback that does only what its test tells it, and reads the game with protoc's code.
#pragma once

#include <memory>
#include <string>

#include "statescope/v1/game.pb.h"

namespace statescope::test {

// Every call blocks.
class ScriptedServer {
 public:
  ScriptedServer();
  ~ScriptedServer();

  [[nodiscard]] std::string url() const;
  // Takes the next connection, in place of the last, and gives its Hello.
  v1::Hello accept();
  // A ServerMessage in protobuf's text format.
  void send(const std::string& text);
  // Skips other messages, and batches with no record.
  v1::GameMessage await(v1::GameMessage::MessageCase wanted);
  void refuse(const std::string& reason);
  // Keeps the port, and refuses connections to it.
  void stop_listening();

 private:
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace statescope::test
