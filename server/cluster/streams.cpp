#include "server/cluster/streams.hpp"

#include <google/protobuf/util/json_util.h>
#include <spdlog/spdlog.h>

#include <random>

namespace statescope::cluster {
namespace {

constexpr std::string_view batches_prefix = "statescope.batches.";
constexpr auto api_limit = 2s;
constexpr auto api_patience = 10s;

// JetStream's own numbers.
constexpr int no_such_message = 10037;
constexpr int no_such_sequence = 10043;
constexpr int delete_failed = 10057;
constexpr int no_such_stream = 10059;
constexpr int wrong_last_sequence = 10071;
constexpr int not_clustered = 10074;

void expect_success(const wire::ApiReply& reply) {
  if (reply.has_error()) throw Unavailable(reply.error().description());
}

std::string api_subject(std::string_view verb, const Stream& stream) {
  return fmt::format("$JS.API.STREAM.{}.{}", verb, stream.name);
}

Nats::Headers headers_for(const Stream& stream, std::string_view data) {
  if (!data.empty() || !stream.name.starts_with("KV_")) return {};
  return {{"KV-Operation", "DEL"}};
}

std::string unreachable_because(const std::string& cause) {
  return "NATS is unreachable (" + cause + "); games keep their batches until it is back";
}

}  // namespace

Stream batch_stream(std::uint64_t number) {
  return {fmt::format("STATESCOPE_BATCHES_{}", number), fmt::format("{}{}.", batches_prefix, number)};
}

Stream stream_of(const std::string& subject) {
  if (!subject.starts_with(batches_prefix)) return file_stream;
  return batch_stream(std::stoull(subject.substr(batches_prefix.size())));
}

std::uint64_t random_number() {
  thread_local std::random_device random;
  return std::uniform_int_distribution<std::uint64_t>(1)(random);
}

std::string random_name() { return fmt::format("{:016x}", random_number()); }

wire::ApiReply Streams::ask(const std::string& subject, std::string_view data, const Nats::Headers& headers) {
  google::protobuf::util::JsonParseOptions lenient;
  lenient.ignore_unknown_fields = true;
  wire::ApiReply reply;
  const std::string json = nats_.request(subject, data, api_limit, headers);
  if (!google::protobuf::util::JsonStringToMessage(json, &reply, lenient).ok())
    throw Unavailable("its answer is not JetStream's");
  return reply;
}

template <class Attempt>
auto Streams::persist(Patience patience, Attempt attempt) {
  const Clock::time_point deadline = Clock::now() + api_patience;
  for (;; std::this_thread::sleep_for(100ms)) {
    expect_reachable();
    try {
      return attempt();
    } catch (const Unavailable& failure) {
      if (patience == Patience::patient && Clock::now() < deadline) continue;
      const std::string why =
          fmt::format("NATS is failing ({}); check its nodes and their disks", failure.what());
      if (patience == Patience::patient) {
        const std::scoped_lock lock(mutex_);
        failure_ = why;
        failing_until_ = Clock::now() + api_patience + 2 * api_limit;
      }
      throw Unavailable(why);
    }
  }
}

void Streams::create(const Stream& stream, const std::string& settings) {
  wire::ApiReply reply = ask(api_subject("INFO", stream), "");
  if (reply.error().err_code() != no_such_stream) return expect_success(reply);
  for (const int copies : {3, 1}) {
    reply = ask(api_subject("CREATE", stream),
                fmt::format(R"({{"name":"{}","subjects":["{}>"],"num_replicas":{},"storage":"file",)"
                            R"("discard":"new","allow_rollup_hdrs":true,{}}})",
                            stream.name, stream.prefix, copies, settings));
    if (reply.error().err_code() != not_clustered) break;
  }
  expect_success(reply);
}

void Streams::create() {
  const auto nanoseconds = [](std::chrono::nanoseconds time) { return time.count(); };
  // A 2.9 node that is killed soon after it has refused an id applies its last messages again when it starts,
  // unless it still knows their ids. Each id takes memory, so the busiest streams keep them for less long.
  const auto repeats = [&](std::chrono::nanoseconds window) {
    return fmt::format(R"("duplicate_window":{})", nanoseconds(window));
  };
  const std::string bucket = R"("max_msgs_per_subject":1,)";
  for (; created_ < batch_streams_; ++created_) create(batch_stream(created_), repeats(10min));
  create(file_stream, repeats(6h));
  create(shared_bucket, bucket + repeats(6h));
  create(lease_bucket, bucket + fmt::format(R"("max_age":{})", nanoseconds(lease_time)));
}

std::optional<Streams::Stored> Streams::get(const Stream& stream, const std::string& query,
                                            Patience patience) {
  return persist(patience, [&]() -> std::optional<Stored> {
    wire::ApiReply reply = ask(api_subject("MSG.GET", stream), query);
    if (reply.error().err_code() == no_such_message) return std::nullopt;
    expect_success(reply);
    return std::move(*reply.mutable_message());
  });
}

std::optional<Streams::Stored> Streams::next(const Stream& stream, const std::string& subject,
                                             std::uint64_t from, Patience patience) {
  return get(stream, fmt::format(R"({{"seq":{},"next_by_subj":"{}"}})", from, subject), patience);
}

std::optional<Streams::Stored> Streams::last(const Stream& stream, const std::string& subject) {
  return get(stream, fmt::format(R"({{"last_by_subj":"{}"}})", subject), Patience::patient);
}

std::optional<std::uint64_t> Streams::append(const Stream& stream, const std::string& subject,
                                             std::uint64_t after, std::string_view data) {
  Nats::Headers headers = headers_for(stream, data);
  headers.emplace_back("Nats-Expected-Last-Subject-Sequence", std::to_string(after));
  // A 2.9 cluster checks any sequence but 0 before it replicates, so two writers can both pass. It checks ids
  // afterwards, and theirs is the same.
  if (after != 0) headers.emplace_back("Nats-Msg-Id", std::to_string(after));
  const std::optional<std::uint64_t> added =
      persist(Patience::patient, [&]() -> std::optional<std::uint64_t> {
        const wire::ApiReply reply = ask(subject, data, headers);
        if (reply.duplicate() || reply.error().err_code() == wrong_last_sequence) return std::nullopt;
        expect_success(reply);
        return reply.seq();
      });
  if (added) return added;
  // What came first may be an earlier try, whose answer was lost.
  const std::optional<Stored> first = next(stream, subject, after + 1);
  return first && first->data() == data ? std::optional(first->seq()) : std::nullopt;
}

void Streams::put(const Stream& stream, const std::string& subject, std::string_view data) {
  expect_success(ask(subject, data, headers_for(stream, data)));
}

// A 2.9 node that restarts replays a purge of one subject as a purge of the whole stream. A message that
// rolls up its subject does the same work, and is replayed rightly.
void Streams::purge(const std::string& subject) {
  const std::uint64_t rollup = persist(Patience::patient, [&] {
    const wire::ApiReply reply = ask(subject, "", {{"Nats-Rollup", "sub"}});
    expect_success(reply);
    return reply.seq();
  });
  erase(stream_of(subject), rollup);
}

void Streams::erase(const Stream& stream, std::uint64_t sequence) {
  persist(Patience::patient, [&] {
    const wire::ApiReply reply =
        ask(api_subject("MSG.DELETE", stream), fmt::format(R"({{"seq":{},"no_erase":true}})", sequence));
    const int code = reply.error().err_code();
    if (code != no_such_sequence && code != delete_failed) expect_success(reply);
  });
}

void Streams::set_unreachable(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (cause.empty() && !unreachable_.empty()) failing_until_ = {};
  unreachable_ = cause.empty() ? cause : unreachable_because(cause);
}

void Streams::expect_reachable() const {
  const std::scoped_lock lock(mutex_);
  if (!unreachable_.empty()) throw Unavailable(unreachable_);
}

std::string Streams::trouble() const {
  const std::scoped_lock lock(mutex_);
  if (!unreachable_.empty()) return unreachable_;
  return Clock::now() < failing_until_ ? failure_ : std::string();
}

}  // namespace statescope::cluster
