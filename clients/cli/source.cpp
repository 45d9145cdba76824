#include "clients/cli/source.hpp"

#include <cmath>

#include "clients/cli/failure.hpp"
#include "clients/cli/http.hpp"
#include "clients/cli/readable.hpp"
#include "model/names.hpp"
#include "server/api/methods.hpp"
#include "server/control/arguments.hpp"
#include "server/error.hpp"
#include "server/query/answer.hpp"
#include "server/store/view.hpp"

namespace statescope::cli {
namespace {

constexpr std::string_view protobuf_type = "application/x-protobuf";
constexpr std::string_view json_type = "application/json";

// The reply in a response, or its error thrown.
pb::Reply reply_in(const HttpResponse& response) {
  pb::Reply reply;
  bool understood = response.content_type == protobuf_type && reply.ParseFromString(response.body);
  if (response.content_type.starts_with(json_type)) {
    try {
      from_json(response.body, reply);
      understood = reply.has_error();
    } catch (const Error&) {
      understood = false;
    }
  }
  if (!understood && response.status >= 400 && response.status != 404) {
    throw Failure("what answers at " + server_url() + " says HTTP " + std::to_string(response.status) +
                  "; check STATESCOPE_URL, and the settings of any proxy in between");
  }
  if (!understood) {
    throw Failure("what answers at " + server_url() + " (HTTP " + std::to_string(response.status) +
                  ") is not this version of Statescope; check STATESCOPE_URL");
  }
  if (reply.has_error()) throw Error(reply.error().code(), reply.error().message());
  return reply;
}

// A call with a `timeout` promises an answer in time, and the list of recordings is always at hand.
std::optional<std::chrono::seconds> patience_for(const pb::Request& request,
                                                 const google::protobuf::Message& body) {
  constexpr std::chrono::seconds margin{30};
  if (request.has_since()) return std::nullopt;
  if (request.has_recordings() || request.has_recording()) return margin;
  const auto* timeout = body.GetDescriptor()->FindFieldByName("timeout");
  if (timeout == nullptr) return std::nullopt;
  return margin + std::chrono::seconds(std::llround(body.GetReflection()->GetDouble(body, timeout)));
}

}  // namespace

bool names_file(const std::string& recording) {
  std::error_code ignored;
  return recording.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos ||
         std::filesystem::is_regular_file(recording, ignored);
}

Source::Source(std::string recording) : recording_(std::move(recording)) {
  if (names_file(recording_)) file_ = std::make_unique<store::View>(store::open_file(readable(recording_)));
}

Source::~Source() = default;

void Source::need_server(std::string_view command) const {
  if (!is_file()) return;
  throw Failure(std::string(command) + " works on a recording that the server has, and " +
                in_quotes(recording_) + " is a file; leave out -r, or give an id from `statescope ls`");
}

pb::RecordingInfo Source::pin(const std::string& machine, Among among) {
  pb::Request request;
  if (recording_.empty() && !machine.empty()) {
    request.mutable_recordings();
    const pb::Reply all = call(request);
    const auto& recordings = all.recordings().recordings();
    // This reads no record, and fails if there is no such machine.
    pb::RecordsRequest& probe = *request.mutable_records();
    probe.mutable_match()->set_machine(machine);
    probe.set_backward(true);
    probe.set_cursor(0);
    std::string first;
    std::vector<pb::RecordingInfo> found;
    for (const pb::RecordingInfo& info : recordings) {
      if (!info.live() && (among == Among::live || !first.empty())) continue;
      recording_ = info.id();
      if (first.empty()) first = info.id();
      try {
        if (recordings.size() > 1) call(request);
        if (!info.live()) return info;
        found.push_back(info);
      } catch (const Error& error) {
        if (error.code() != pb::Error::CODE_NOT_FOUND) throw;
      }
    }
    // A glob fits every game, even with no machine, so it means the newest.
    if (found.size() > 1 && !model::is_glob(machine)) throw control::ambiguous(found);
    recording_ = found.empty() ? first : found.front().id();
  }
  request.mutable_recording();
  pb::RecordingInfo info = call(request).recording();
  if (!is_file()) recording_ = info.id();
  return info;
}

pb::Reply Source::call(pb::Request request) {
  if (is_file()) return query::answer(*file_, request, {});
  const api::Method& method = *api::method_of(request);
  google::protobuf::Message& body = *pb::Request::GetReflection()->MutableMessage(&request, method.request);
  if (const auto* field = body.GetDescriptor()->FindFieldByName("recording")) {
    body.GetReflection()->SetString(&body, field, recording_);
  }
  return reply_in(post({.path = method.name,
                        .content_type = protobuf_type,
                        .body = request.SerializeAsString(),
                        .patience = patience_for(request, body)}));
}

void Source::export_to(pb::ExportRequest request, const exports::Sink& sink) {
  if (is_file()) return exports::write(*file_, request, sink, {});
  request.set_recording(recording_);
  const HttpResponse response =
      post({.path = "export", .content_type = json_type, .body = to_json(request), .sink = sink});
  if (response.status != 200) static_cast<void>(reply_in(response));
}

pb::RecordingInfo upload(const std::filesystem::path& file) {
  const HttpResponse response =
      post({.path = "file", .content_type = "application/octet-stream", .file = file});
  if (response.status != 200) static_cast<void>(reply_in(response));
  pb::RecordingInfo info;
  from_json(response.body, info);
  return info;
}

}  // namespace statescope::cli
