// The game's end of a session, with no socket in between.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "server/control/session.hpp"
#include "tests/store/script.hpp"

namespace statescope::test {

class FakeGame {
 public:
  // Says its Hello, and waits for the Welcome.
  FakeGame(control::Hub& hub, const pb::GameMessage& greeting)
      : session_(hub, inbox_), thread_([this] { session_.run(); }) {
    say(greeting);
    welcome = next(pb::ServerMessage::kWelcome).welcome();
  }
  ~FakeGame() { session_.left(); }

  void say(const pb::GameMessage& message) { session_.receive({message.SerializeAsString()}); }

  // Skips messages of other kinds.
  pb::ServerMessage next(pb::ServerMessage::MessageCase kind) {
    for (;;) {
      std::unique_lock lock(inbox_->mutex);
      if (!inbox_->arrived.wait_for(lock, std::chrono::minutes(1), [&] { return !inbox_->frames.empty(); })) {
        throw std::runtime_error("the server sent no message of kind " + std::to_string(kind));
      }
      pb::ServerMessage message;
      message.ParseFromString(inbox_->frames.front().bytes);
      inbox_->frames.pop_front();
      if (message.message_case() == kind) return message;
    }
  }
  pb::Command command() { return next(pb::ServerMessage::kCommand).command(); }

  // Returns once the server has committed it.
  void record(const pb::GameMessage& batch) {
    say(batch);
    while (next(pb::ServerMessage::kAck).ack().position() <
           batch.batch().position() + batch.batch().counts(0)) {
    }
  }

  // `result` is an Outcome.Result in JSON, given for each of the command's machines.
  void answer(const pb::Command& command, const std::string& result) {
    pb::GameMessage message;
    message.mutable_outcome()->set_command(command.id());
    for (const std::uint64_t machine : command.machines()) {
      (*message.mutable_outcome()->add_results() = parse<pb::Outcome::Result>(result)).set_machine(machine);
    }
    say(message);
  }

  pb::Welcome welcome;

 private:
  struct Inbox : Channel {
    void send(Frame frame) override {
      const std::scoped_lock lock(mutex);
      frames.push_back(std::move(frame));
      arrived.notify_one();
    }
    void close(std::string /*fault*/) override {}
    void cut() override {}
    void resume() override {}

    std::mutex mutex;
    std::condition_variable arrived;
    std::deque<Frame> frames;
  };

  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  control::Session session_;
  std::jthread thread_;
};

}  // namespace statescope::test
