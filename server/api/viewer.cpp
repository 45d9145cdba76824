#include "server/api/viewer.hpp"

#include "server/api/methods.hpp"
#include "server/api/service.hpp"

namespace statescope::api {
namespace {

constexpr std::size_t max_calls = 64;

}  // namespace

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
  const std::scoped_lock lock(mutex_);
  if (running_.size() < max_calls && calls_.start([self = shared_from_this(), request = std::move(request),
                                                   json, stop] { self->answer(request, json, stop); })) {
    running_.emplace(id, stop);
    return;
  }
  pb::Reply busy =
      error_reply(Error(pb::Error::CODE_BUSY, "too many calls at once; wait for some, or cancel them"));
  busy.set_id(id);
  send(busy, json);
}

void Viewer::answer(const pb::Request& request, bool json, const std::stop_source& stop) {
  const pb::Reply reply = call(hub_, request, stop.get_token());
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(running_, [&](const auto& row) { return row.second == stop; });
  }
  if (stop.stop_requested()) return;
  try {
    send(reply, json);
  } catch (const std::exception& failure) {
    channel_->close(failure.what());
  }
}

void Viewer::send(const pb::Reply& reply, bool json) {
  channel_->send({json ? to_json(reply) : reply.SerializeAsString(), json});
}

void Viewer::left() {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, stop] : running_) stop.request_stop();
}

}  // namespace statescope::api
