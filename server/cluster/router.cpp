#include "server/cluster/router.hpp"

#include "server/analysis/answer.hpp"

namespace statescope::cluster {
namespace {

using google::protobuf::Message;

// Null if the request names no method.
Message* body_of(pb::Request& request) {
  const auto* method = pb::Request::descriptor()->FindFieldByNumber(request.method_case());
  return method == nullptr ? nullptr : pb::Request::GetReflection()->MutableMessage(&request, method);
}

const google::protobuf::FieldDescriptor* recording_field(const Message& body) {
  return body.GetDescriptor()->FindFieldByName("recording");
}

bool same_place(const Directory::Row& a, const Directory::Row& b) {
  return a.entry->info().id() == b.entry->info().id() && a.entry->claim() == b.entry->claim() &&
         (!a.entry->builder().empty() || a.revision == b.revision);
}

}  // namespace

pb::Reply Router::route(const pb::Request& request, const std::string& client, const Fleet::Here& here,
                        const std::stop_token& stop) {
  // So that a client sees what it has just done through another server.
  if (request.since() == 0) context_.bucket.try_to_catch_up();
  Call call{request, client, here, stop};
  Message* body = body_of(call.request);
  if (auto* asked = dynamic_cast<pb::CommandRequest*>(body)) return command(call, *asked);
  if (request.has_wait()) return wait(call);
  if (request.has_add_breakpoint()) return add_breakpoint(call);
  // Those that change only the entry work anywhere.
  if (body == nullptr || recording_field(*body) == nullptr || request.has_remove() || request.has_pin() ||
      request.has_unpin() || !analysis::is_about_one(request)) {
    return here(request, stop);
  }
  return query(call, body->GetReflection()->GetString(*body, recording_field(*body)));
}

void Router::pause(const Unavailable& why, Clock::time_point deadline, const std::stop_token& stop) {
  context_.streams.expect_reachable();
  if (Clock::now() >= deadline) throw Unavailable(std::string(why.what()) + "; try again");
  if (!rest(stop, 50ms)) throw Cancelled();
  context_.bucket.try_to_catch_up();
}

pb::Reply Router::ask(const std::string& server, const Call& call, const std::string& recording,
                      const std::stop_token& stop) {
  wire::Job job;
  job.set_recording(recording);
  job.set_client(call.client);
  *job.mutable_request() = call.request;
  std::string bytes;
  run_on(context_, server, job, [&](std::string_view piece) { bytes += piece; }, stop);
  pb::Reply reply;
  if (!reply.ParseFromString(bytes)) throw Unavailable("another server's answer cannot be read");
  return reply;
}

pb::Reply Router::answer_at(const Call& call, const Directory::Row& row, const std::stop_token& stop) {
  const std::string& builder = row.entry->builder();
  const std::string& id = row.entry->info().id();
  if (builder == context_.servers.self()) {
    if (!builders_.find(id)) throw Declined("the recording is still being taken over");
    return call.here(call.request, stop);
  }
  if (!builder.empty()) return ask(builder, call, id, stop);
  // A stored recording changes only with its entry, whose revision is the same on every server.
  if (call.request.since() == row.revision)
    context_.hub.changes.wait(stop, Clock::time_point::max(), [] { return false; }, id);
  pb::Request once = call.request;
  once.clear_since();
  pb::Reply reply = call.here(once, stop);
  reply.set_version(row.revision);
  return reply;
}

std::optional<pb::Reply> Router::hold_at(const Call& call, const std::string& typed,
                                         const Directory::Row& row) {
  Held held{typed, row};
  const std::stop_callback on_stop(call.stop, [&] { held.moved.request_stop(); });
  std::unique_lock lock(mutex_);
  const auto place = held_.insert(held_.end(), &held);
  const auto leave = [&](Held*) {
    const std::scoped_lock again(mutex_);
    held_.erase(place);
  };
  const std::unique_ptr<Held, decltype(leave)> listed(&held, leave);
  lock.unlock();
  if (has_moved(held)) return std::nullopt;
  try {
    return answer_at(call, row, held.moved.get_token());
  } catch (const Cancelled&) {
    if (call.stop.stop_requested() || !held.moved.stop_requested()) throw;
    return std::nullopt;
  }
}

bool Router::has_moved(const Held& held) const {
  try {
    return !same_place(held.row, context_.directory.resolve(held.typed));
  } catch (const Error&) {
    return true;
  }
}

void Router::review() {
  const std::scoped_lock lock(mutex_);
  for (Held* held : held_) {
    if (has_moved(*held)) held->moved.request_stop();
  }
}

pb::Reply Router::query(Call& call, const std::string& typed) {
  Message& body = *body_of(call.request);
  for (std::optional<Clock::time_point> deadline;;) {
    const Directory::Row row = context_.directory.resolve(typed);
    body.GetReflection()->SetString(&body, recording_field(body), row.entry->info().id());
    try {
      if (!call.request.has_since() || call.request.has_note()) return answer_at(call, row, call.stop);
      if (auto reply = hold_at(call, typed, row)) return std::move(*reply);
      deadline.reset();
    } catch (const Unavailable& why) {
      // A note must not be added twice.
      if (call.request.has_note() && dynamic_cast<const Declined*>(&why) == nullptr) throw;
      if (!deadline) deadline = Clock::now() + takeover_patience;
      pause(why, *deadline, call.stop);
    }
  }
}

// It is checked against a recording of the game, which need not be copied here for that.
pb::Reply Router::add_breakpoint(Call& call) {
  const std::string& game = call.request.add_breakpoint().game();
  for (const pb::RecordingInfo& info : context_.directory.list()) {
    if (!info.live() || (!game.empty() && info.game() != game)) continue;
    try {
      pb::Reply reply = answer_at(call, context_.directory.resolve(info.id()), call.stop);
      context_.bucket.try_to_catch_up();
      return reply;
    } catch (const Declined&) {
      break;
    }
  }
  return call.here(call.request, call.stop);
}

}  // namespace statescope::cluster
