// The two sides of a WebSocket, as the code that speaks over it sees them.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace statescope {

struct Frame {
  std::string bytes;
  bool text = false;
  // Kept until the frame has been written.
  std::shared_ptr<void> held{};
};

// Safe from any thread, and never waits. Once the socket has closed, calls do nothing.
class Channel {
 public:
  virtual ~Channel() = default;

  // A peer that lets too much pile up unread is cut off.
  virtual void send(Frame frame) = 0;
  // After what was sent before. With no `fault`, it is a normal close.
  virtual void close(std::string fault) = 0;
  // Closes at once, whether or not the peer is listening.
  virtual void cut() = 0;
  // Reads on, after Receiver::receive has asked for a pause.
  virtual void resume() = 0;
};

// Called on the network thread, so it must not wait. It is kept until the socket has closed.
class Receiver {
 public:
  virtual ~Receiver() = default;

  // False pauses reading until Channel::resume.
  virtual bool receive(Frame frame) = 0;
  // Nothing more will come.
  virtual void left() = 0;
};

// Called on the network thread. Throws Error to turn the peer away.
using MakeReceiver = std::function<std::shared_ptr<Receiver>(const std::shared_ptr<Channel>&)>;

}  // namespace statescope
