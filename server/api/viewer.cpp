#include "server/api/viewer.hpp"

#include "server/api/methods.hpp"

namespace statescope::api {
namespace {

constexpr std::size_t max_calls = 64;

Answerer::Spelling spelling(bool json) {
  return json ? Answerer::Spelling::json : Answerer::Spelling::binary;
}

}  // namespace

Viewer::Viewer(Commons& commons, Threads& threads, Caller caller, Ticket seat,
               std::shared_ptr<Channel> channel)
    : commons_(commons),
      threads_(threads),
      answerer_(commons, std::move(caller)),
      seat_(std::move(seat)),
      channel_(std::move(channel)),
      on_revoked_(answerer_.caller().pass.revoked,
                  [this] { channel_->close(access::unauthorized().what()); }) {}

bool Viewer::receive(Frame frame) {
  pb::Request request;
  try {
    if (frame.text) {
      from_json(frame.bytes, request);
    } else if (!request.ParseFromString(frame.bytes)) {
      throw Error::invalid("not a Request in protobuf; send JSON in text frames");
    }
  } catch (const Error& wrong) {
    // With no id to answer to, the client would wait for ever.
    channel_->close(wrong.what());
    return true;
  }
  if (!request.cancel()) {
    start(std::move(request), frame.text);
    return true;
  }
  const std::scoped_lock lock(mutex_);
  for (auto [call, end] = running_.equal_range(request.id()); call != end; call = running_.erase(call)) {
    call->second.request_stop();
  }
  return true;
}

void Viewer::start(pb::Request request, bool json) {
  const std::uint32_t id = request.id();
  const std::stop_source stop;
  try {
    const std::scoped_lock lock(mutex_);
    Ticket ticket = commons_.calls.take(answerer_.caller().client, "calls");
    if (running_.size() >= max_calls ||
        !threads_.start([self = shared_from_this(), request = std::move(request), json, stop,
                         ticket = std::move(ticket)]() mutable {
          self->finish(request, json, stop, std::move(ticket));
        })) {
      throw Error(pb::Error::CODE_BUSY,
                  "too many calls at once: a socket has at most 64; wait for some, or cancel them");
    }
    running_.emplace(id, stop);
  } catch (const Error& busy) {
    send(answerer_.refuse(id, busy, spelling(json)), json);
  }
}

void Viewer::finish(const pb::Request& request, bool json, const std::stop_source& stop, Ticket ticket) {
  try {
    Answer answer = answerer_.answer(request, spelling(json), stop.get_token());
    ticket.reset();
    {
      const std::scoped_lock lock(mutex_);
      std::erase_if(running_, [&](const auto& row) { return row.second == stop; });
    }
    if (!stop.stop_requested()) send(std::move(answer), json);
  } catch (const std::exception& failure) {
    channel_->close(failure.what());
  }
}

void Viewer::send(Answer answer, bool json) {
  // It has left so much unread that not even a refusal fits.
  if (!answer.room) return channel_->cut();
  channel_->send({std::move(answer.bytes), json, std::move(answer.room)});
}

void Viewer::left() {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, stop] : running_) stop.request_stop();
}

}  // namespace statescope::api
