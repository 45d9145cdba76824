#include "server/api/service.hpp"

#include <cmath>

#include "model/names.hpp"
#include "server/analysis/answer.hpp"
#include "server/api/methods.hpp"
#include "server/control/arguments.hpp"
#include "server/control/breakpoint_calls.hpp"
#include "server/control/commands.hpp"
#include "server/control/wait.hpp"
#include "server/query/answer.hpp"
#include "server/query/cache.hpp"
#include "server/seconds.hpp"
#include "server/store/recording.hpp"

namespace statescope::api {
namespace {

class Call {
 public:
  Call(Commons& commons, const Caller& caller, const pb::Request& request, Ticket& turn,
       const std::stop_token& stop)
      : commons_(commons), hub_(commons.hub), caller_(caller), request_(request), turn_(turn), stop_(stop) {}

  pb::Reply run() {
    switch (request_.method_case()) {
      case pb::Request::METHOD_NOT_SET:
        throw Error::invalid(R"(the request names no method; try {"recordings": {}})");
      case pb::Request::kRecordings:
        follow([&] { return hub_.archive->version(); }, Changes::totals);
        reply_.mutable_recordings()->set_not_recording(model::repaired(hub_.archive->trouble()));
        for (pb::RecordingInfo& info : hub_.archive->list()) {
          *reply_.mutable_recordings()->add_recordings() = std::move(info);
        }
        break;
      case pb::Request::kRemove:
        *reply_.mutable_remove() = remove_recording(hub_, request_.remove().recording());
        break;
      case pb::Request::kPin:
        *reply_.mutable_pin() = hub_.archive->set_pinned(request_.pin().recording(), true);
        break;
      case pb::Request::kUnpin:
        *reply_.mutable_unpin() = hub_.archive->set_pinned(request_.unpin().recording(), false);
        break;
      case pb::Request::kNote:
        add_note(request_.note());
        break;
      case pb::Request::kSend:
        *reply_.mutable_send() = run_command(hub_, pb::VERB_SEND, request_.send(), stop_);
        break;
      case pb::Request::kForce:
        *reply_.mutable_force() = run_command(hub_, pb::VERB_FORCE, request_.force(), stop_);
        break;
      case pb::Request::kSet:
        *reply_.mutable_set() = run_command(hub_, pb::VERB_SET, request_.set(), stop_);
        break;
      case pb::Request::kPause:
        *reply_.mutable_pause() = run_command(hub_, pb::VERB_PAUSE, request_.pause(), stop_);
        break;
      case pb::Request::kResume:
        *reply_.mutable_resume() = run_command(hub_, pb::VERB_RESUME, request_.resume(), stop_);
        break;
      case pb::Request::kStep:
        *reply_.mutable_step() = run_command(hub_, pb::VERB_STEP, request_.step(), stop_);
        break;
      case pb::Request::kWait:
        *reply_.mutable_wait() = wait_for_state(hub_, request_.wait(), stop_);
        break;
      case pb::Request::kBreakpoints:
        follow([&] { return hub_.breakpoints.version(); }, Changes::rare);
        *reply_.mutable_breakpoints() = hub_.breakpoints.list(control::game_of(hub_, request_.breakpoints()));
        break;
      case pb::Request::kAddBreakpoint:
        *reply_.mutable_add_breakpoint() = control::add_breakpoint(hub_, request_.add_breakpoint());
        break;
      case pb::Request::kRemoveBreakpoint:
        *reply_.mutable_remove_breakpoint() =
            hub_.breakpoints.remove(control::game_of(hub_, request_.remove_breakpoint()),
                                    request_.remove_breakpoint().breakpoint().id());
        break;
      case pb::Request::kWhoami:
        *reply_.mutable_whoami() = caller_.pass.identity();
        break;
      case pb::Request::kTokens:
        *reply_.mutable_tokens() = commons_.gate.list();
        break;
      case pb::Request::kAddToken:
        *reply_.mutable_add_token() = commons_.gate.add(request_.add_token(), caller_.pass);
        break;
      case pb::Request::kRevokeToken:
        *reply_.mutable_revoke_token() = commons_.gate.revoke(request_.revoke_token().name(), caller_.pass);
        break;
      default:
        analysis::is_analysis(request_) ? analyse() : ask_recording();
    }
    return std::move(reply_);
  }

 private:
  // Holds the call while the version is the one that the client has.
  template <class Version>
  void follow(Version version, std::string_view topic) {
    hub_.changes.wait(
        stop_, Clock::time_point::max(),
        [&] {
          reply_.set_version(version());
          return reply_.version() != request_.since();
        },
        topic);
  }

  // The start of an id, or none, may come to mean another recording.
  std::string_view topic_of(const std::string& id) {
    const bool whole = request_.has_since() && hub_.archive->identify(id) == id;
    return whole ? std::string_view(id) : Changes::anything;
  }

  void wait_for_turn() {
    turn_ = commons_.queries.wait(method_of(request_)->name + ' ' + caller_.client, stop_);
  }

  void analyse() {
    ingest::Archive& archive = *hub_.archive;
    if (const std::string id = recording_of(request_); analysis::is_about_one(request_)) {
      follow([&] { return archive.find(id)->version(); }, topic_of(id));
    } else {
      follow([&] { return archive.version(); }, Changes::totals);
    }
    wait_for_turn();
    const std::uint64_t version = reply_.version();
    const analysis::Shelf shelf{.list = [&] { return archive.list(); },
                                .open = [&](const std::string& id) { return archive.find(id)->view(); },
                                .identify = [&](const std::string& id) { return archive.identify(id); }};
    reply_ = analysis::answer(shelf, request_, stop_);
    reply_.set_version(version);
  }

  void ask_recording() {
    const std::string id = recording_of(request_);
    std::shared_ptr<store::Recording> recording;
    follow(
        [&] {
          recording = hub_.archive->find(id);
          return recording->version();
        },
        topic_of(id));
    wait_for_turn();
    store::View view = recording->view();
    reply_ = query::answer(view, request_, stop_);
    reply_.set_version(view.version());

    const pb::MachinesRequest& machines = request_.machines();
    if (request_.has_since() && machines.values() && machines.at().at_case() == pb::Moment::AT_NOT_SET) {
      std::vector<std::uint64_t> ids;
      for (const pb::MachineInfo& machine : reply_.machines().machines()) ids.push_back(machine.id());
      hub_.games.watch(view.info().id(), ids);
    }
  }

  void add_note(const pb::NoteRequest& request) {
    if (request.text().empty()) throw Error::invalid(R"(a note needs "text")");
    control::expect_short(request.text(), "text");
    control::expect_short(request.by(), "by");
    const pb::RecordingInfo info = hub_.archive->find(request.recording())->info();
    const double time = request.has_time() ? request.time() : info.time();
    if (std::isnan(time) || time < 0 || time > info.time()) {
      throw Error::invalid("a note's time must lie in the recording, from 0 to " +
                           exact_seconds(info.time()));
    }
    const store::Note note{Micros(std::llround(time * 1e6)), request.text(),
                           request.by().empty() ? "api" : request.by()};
    hub_.archive->add_note(info.id(), note);
    reply_.mutable_note()->set_time(store::to_seconds(note.time));
    reply_.mutable_note()->set_text(note.text);
    reply_.mutable_note()->set_by(note.by);
  }

  Commons& commons_;
  control::Hub& hub_;
  const Caller& caller_;
  const pb::Request& request_;
  Ticket& turn_;
  const std::stop_token& stop_;
  pb::Reply reply_;
};

// Whatever the client says, the sender is its token.
void sign(pb::Request& request, const Method& method, const std::string& name) {
  auto& body = *pb::Request::GetReflection()->MutableMessage(&request, method.request);
  const auto* by = body.GetDescriptor()->FindFieldByName("by");
  if (by != nullptr && !name.empty()) body.GetReflection()->SetString(&body, by, name);
}

}  // namespace

pb::Reply call(Commons& commons, const Caller& caller, pb::Request request, Ticket& turn,
               const std::stop_token& stop) {
  pb::Reply reply;
  ++commons.hub.counters.calls;
  try {
    if (const Method* method = method_of(request)) {
      caller.pass.expect(method->role);
      sign(request, *method, caller.pass.name);
    }
    const auto here = [&](const pb::Request& asked, const std::stop_token& until) {
      turn.reset();
      return Call(commons, caller, asked, turn, until).run();
    };
    reply = commons.fleet ? commons.fleet->route(request, caller.client, here, stop) : here(request, stop);
  } catch (const std::exception& failure) {
    if (!stop.stop_requested()) ++commons.hub.counters.failed_calls;
    reply = error_reply(failure);
  }
  reply.set_id(request.id());
  if (reply.version() == 0) reply.set_version(store::next_version());
  return reply;
}

pb::Reply call_for_peer(Commons& commons, const std::string& client, const pb::Request& request,
                        const std::stop_token& stop) {
  try {
    Ticket turn;
    return Call(commons, Caller(client), request, turn, stop).run();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& failure) {
    return error_reply(failure);
  }
}

pb::RecordingInfo remove_recording(control::Hub& hub, const std::string& id) {
  const ingest::Archive::Removed removed = hub.archive->remove(id);
  if (!removed.identity.empty()) query::forget(removed.identity);
  return removed.info;
}

pb::Reply error_reply(const std::exception& failure) {
  pb::Reply reply;
  pb::Error& error = *reply.mutable_error();
  std::string message = failure.what();
  if (const auto* known = dynamic_cast<const Error*>(&failure)) {
    error.set_code(known->code());
  } else if (dynamic_cast<const model::Malformed*>(&failure) != nullptr) {
    error.set_code(pb::Error::CODE_BAD_FILE);
    message = "the recording is damaged (" + message + "); get another copy of it";
  }
  error.set_message(model::repaired(message, 4096));
  reply.set_version(store::next_version());
  return reply;
}

}  // namespace statescope::api
