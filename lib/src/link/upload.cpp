#include "link/upload.hpp"

#include <utility>

#include "link/messages.hpp"
#include "model/limits.hpp"
#include "model/names.hpp"
#include "platform/platform.hpp"
#include "trace/leftovers.hpp"

namespace statescope::link {
namespace {

class Upload final : Socket::Listener {
 public:
  Upload(std::string hello, const trace::Remains& remains, const std::function<bool()>& give_up)
      : hello_{model::Envelope::hello, std::move(hello)}, messages_(remains.messages), give_up_(give_up) {}

  std::string run(const Address& address) {
    socket_.connect(address);
    socket_.wake();
    socket_.run();
    return failure_;
  }

 private:
  void on_open() override { write(hello_); }

  void on_message(std::string_view bytes) override {
    try {
      const ServerMessage message = read_server_message(bytes);
      if (const auto* ack = std::get_if<Ack>(&message); ack != nullptr && ack->ended) return stop({});
      welcomed_ = welcomed_ || std::holds_alternative<Welcome>(message);
      write_next();
    } catch (const model::Malformed& fault) {
      stop(std::string("it sent a wrong message: ") + fault.what());
    }
  }

  void on_written() override {
    head_.clear();
    write_next();
  }

  void on_closed(std::string_view why, bool /*refused*/) override { stop(why.empty() ? "it hung up" : why); }

  void on_wake() override {
    if (give_up_()) return stop("it is too slow");
    socket_.set_alarm(std::chrono::milliseconds(20));
  }

  void write_next() {
    if (welcomed_ && head_.empty() && next_ < messages_.size()) write(messages_[next_++]);
  }

  void write(const model::Message& message) {
    head_ = model::envelope(message.field, message.body.size());
    socket_.write({head_, message.body});
  }

  void stop(std::string_view failure) {
    failure_ = failure;
    socket_.stop();
  }

  const model::Message hello_;
  const std::vector<model::Message>& messages_;
  const std::function<bool()>& give_up_;
  bool welcomed_ = false;
  std::size_t next_ = 0;
  // The envelope of the message being written, if one is.
  std::string head_;
  std::string failure_;
  Socket socket_{*this};
};

}  // namespace

std::string destination_of(const Address& address) {
  return address.host + ":" + address.port + address.prefix;
}

std::string upload(const Address& address, std::string_view token, const trace::Remains& remains,
                   const std::function<bool()>& give_up) {
  return Upload(with_token(remains.hello, token), remains, give_up).run(address);
}

Courier::Courier(detail::Hub& hub, const Address& address) {
  auto leftovers =
      trace::claim_leftovers(trace::spool_folder(hub.options().spool),
                             [&](const std::string& to) { return to == destination_of(address); });
  if (leftovers.empty()) return;
  thread_ = std::thread([this, &hub, address, leftovers = std::move(leftovers)] {
    platform::become_background_thread();
    const std::function<bool()> give_up = [this] { return trace::steady_now() >= deadline_.load(); };
    for (const trace::Leftover& leftover : leftovers) {
      if (give_up()) return;
      std::string failure;
      try {
        const trace::Remains remains = leftover.read();
        // This game's token may not be another's.
        if (remains.game != model::repaired(hub.options().game)) continue;
        failure = upload(address, hub.options().token, remains, give_up);
      } catch (const model::Malformed& damage) {
        failure = damage.what();
      }
      if (failure.empty()) leftover.file->remove();
      const std::string what = "the last records of the crashed run " + trace::text_of(leftover.path.stem());
      hub.log(failure.empty() ? "uploaded " + what : "cannot upload " + what + ": " + failure, false);
    }
  });
}

void Courier::finish(Micros deadline) {
  deadline_ = deadline;
  if (thread_.joinable()) thread_.join();
}

}  // namespace statescope::link
