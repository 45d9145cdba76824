#include "link/link.hpp"

#include <algorithm>
#include <utility>

#include "model/limits.hpp"
#include "platform/platform.hpp"

namespace statescope::detail {
namespace {

using link::Envelope;
using trace::steady_now;
using namespace std::chrono_literals;

// Nearly all of the cost at a game's pace is by the batch. This keeps a transition within a few frames
// of the screen.
constexpr Micros batch_interval = 30ms;
constexpr Micros idle_interval = 250ms;
// How often the server hears that time passes, when no record says so.
constexpr Micros heartbeat_interval = 100ms;
constexpr Micros first_backoff = 50ms;
constexpr Micros longest_backoff = 1s;
constexpr Micros connect_timeout = 10s;

}  // namespace

Link::Link(Hub& hub, link::Address address, std::string_view recording)
    : hub_(hub),
      address_(std::move(address)),
      hello_(link::encode_hello(hub.options(), recording, trace::wall_now())) {
  hub_.trace().on_wake([this] { socket_.wake(); });
  socket_.wake();
  thread_ = std::thread([this] {
    platform::become_background_thread();
    socket_.run();
  });
}

Link::~Link() { finish(); }

void Link::wait_for_welcome(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  welcomed_.wait_for(lock, limit, [this] { return first_attempt_over_; });
}

void Link::end_first_attempt() {
  const std::lock_guard lock(mutex_);
  first_attempt_over_ = true;
  welcomed_.notify_all();
}

bool Link::finish() {
  if (thread_.joinable()) {
    finish_asked_ = true;
    socket_.wake();
    thread_.join();
    hub_.trace().on_wake({});
    connected_ = false;
  }
  return finished_whole_;
}

void Link::start_finishing(Micros now) {
  finish_by_ = now + std::max(hub_.options().flush_timeout, hub_.options().wait_when_full);
  if (phase_ == Phase::waiting) next_attempt_ = now;
}

void Link::on_wake() {
  const Micros now = steady_now();
  if (finish_asked_ && !finish_by_) start_finishing(now);
  hub_.inbox().expire(now);
  collect();
  if (finish_by_ && now >= *finish_by_) {
    if (phase_ == Phase::streaming)
      hub_.log("the server is too slow; the end of the recording is missing", true);
    return socket_.stop();
  }
  if (phase_ != Phase::streaming && now >= next_attempt_) {
    if (phase_ == Phase::waiting) {
      phase_ = Phase::connecting;
      next_attempt_ = now + connect_timeout;
      socket_.connect(address_);
    } else {
      socket_.disconnect();
      on_closed("no answer", false);
    }
  }
  send_next();
  const Micros wait =
      phase_ == Phase::waiting ? std::min(idle_interval, next_attempt_ - now) : batch_interval;
  socket_.set_alarm(finish_by_ ? std::min(wait, *finish_by_ - now) : wait);
}

void Link::collect() {
  // Taken first, so that the records of these commands are among those collected.
  const std::vector<Answer> answers = hub_.inbox().take_answers();
  collected_ = hub_.trace().collect(!answers.empty() || finish_by_.has_value());
  if (phase_ != Phase::streaming) return;
  for (const Answer& answer : answers) {
    for (std::string& part : link::encode_outcome(answer))
      replies_.push_back({collected_.end, std::move(part)});
  }
}

void Link::on_open() {
  phase_ = Phase::greeting;
  queue(Envelope::hello, hello_);
  send_next();
}

void Link::on_closed(std::string_view why, bool refused) {
  const std::string server = address_.host + ":" + address_.port;
  const std::string complaint =
      refused ? "the server at " + server + " closed the connection: " + std::string(why)
              : "no server at " + server + " (" + std::string(why) + "); trying on";
  if (std::exchange(last_complaint_, complaint) != complaint) {
    hub_.log(complaint, refused || hub_.options().wait_when_full > 0ms);
  }
  end_first_attempt();
  if (connected_.exchange(false)) hub_.inbox().disconnect();
  const bool was_streaming = std::exchange(phase_, Phase::waiting) == Phase::streaming;
  // A game that quits tries once more, and is not held up by a server that is gone.
  if (finish_by_ && !was_streaming && hub_.options().wait_when_full <= 0ms) return socket_.stop();

  queue_.clear();
  head_.clear();
  // The server asks again for the outcomes that it lacks.
  replies_.clear();
  backoff_ = std::clamp(2 * backoff_, first_backoff, longest_backoff);
  // Games that lost one server together come back at different times.
  const Micros delay = backoff_ - trace::wall_now() % (backoff_ / 4);
  next_attempt_ = steady_now() + delay;
  socket_.set_alarm(std::min(delay, idle_interval));
}

void Link::on_message(std::string_view message) {
  try {
    take(link::read_server_message(message));
  } catch (const model::Malformed& fault) {
    socket_.disconnect();
    on_closed(std::string("it sent a wrong message: ") + fault.what(), true);
  }
}

void Link::take(link::ServerMessage message) {
  Inbox& inbox = hub_.inbox();
  const bool controllable = hub_.options().allow_control;
  auto* welcome = std::get_if<link::Welcome>(&message);
  if ((welcome != nullptr) != (phase_ == Phase::greeting))
    throw model::Malformed("Welcome comes first, and once");

  if (welcome != nullptr) {
    if (welcome->position > hub_.trace().collect().end)
      throw model::Malformed("it has records that were never sent");
    phase_ = Phase::streaming;
    definitions_sent_ = 0;
    sent_ = acknowledged_ = welcome->position;
    time_told_ = {};
    said_goodbye_ = false;
    hub_.trace().acknowledge(sent_);
    inbox.connect();
    if (controllable) inbox.set_breakpoints(std::move(welcome->breakpoints));
    connected_ = true;
    end_first_attempt();
    hub_.log("connected to " + address_.host + ":" + address_.port, false);
    on_wake();
  } else if (const auto* ack = std::get_if<link::Ack>(&message)) {
    if (ack->position > sent_) throw model::Malformed("it acknowledged records that were never sent");
    if (ack->ended && said_goodbye_) {
      finished_whole_ = true;
      return socket_.stop();
    }
    if (ack->position <= acknowledged_) return;
    acknowledged_ = ack->position;
    hub_.trace().acknowledge(acknowledged_);
    backoff_ = {};
    last_complaint_.clear();
    if (hub_.options().wait_when_full > 0ms) {
      if (finish_by_) start_finishing(steady_now());
      socket_.wake();
    }
  } else if (auto* remote = std::get_if<RemoteCommand>(&message)) {
    if (controllable) {
      inbox.deliver(std::move(*remote));
    } else {
      inbox.answer(refuse_all(*remote, {Reason::not_allowed,
                                        "the game does not allow control; create its scope with "
                                        "statescope::Scope scope({.allow_control = true});"}));
      socket_.wake();
    }
  } else if (auto* breakpoints = std::get_if<std::vector<Breakpoint>>(&message)) {
    if (controllable) inbox.set_breakpoints(std::move(*breakpoints));
  } else if (auto* watched = std::get_if<link::Watched>(&message)) {
    inbox.set_watched(std::move(watched->machines));
  }
}

void Link::queue(Envelope field, std::string body) {
  queue_.push_back({field, std::make_shared<const std::string>(std::move(body))});
}

void Link::fill_queue() {
  // Batches are taken before definitions, so that these hold every step that those use.
  trace::Shipment shipment = hub_.trace().from(sent_);
  while (true) {
    std::string definitions = hub_.definitions().message_from(definitions_sent_);
    if (definitions.empty()) break;
    queue(Envelope::catalog, std::move(definitions));
  }
  for (std::string& part : shipment.snapshot) queue(Envelope::snapshot, std::move(part));
  for (auto& batch : shipment.batches) queue_.push_back({Envelope::batch, std::move(batch)});
  sent_ = shipment.end;
  for (; !replies_.empty() && replies_.front().after <= sent_; replies_.pop_front()) {
    queue(Envelope::outcome, std::move(replies_.front().message));
  }
  // `collected_` speaks for the whole stream only if no writer has collected since.
  if (!queue_.empty() || sent_ != collected_.end) return;

  const bool due = finish_by_ || steady_now() - last_sent_ >= heartbeat_interval;
  if (due && collected_.reached.time > time_told_) {
    time_told_ = collected_.reached.time;
    model::Records nothing{.first = sent_};
    nothing.stamp(collected_.reached);
    std::string batch;
    model::encode_batch(nothing, batch);
    queue(Envelope::batch, std::move(batch));
  } else if (finish_by_) {
    said_goodbye_ = true;
    queue(Envelope::goodbye, link::encode_goodbye(sent_));
  }
}

void Link::send_next() {
  if (!head_.empty()) return;
  if (queue_.empty() && phase_ == Phase::streaming && !said_goodbye_) fill_queue();
  if (queue_.empty()) return;
  last_sent_ = steady_now();
  const Outgoing& next = queue_.front();
  head_ = link::envelope(next.field, next.body->size(), last_sent_);
  socket_.write({head_, *next.body});
}

void Link::on_written() {
  head_.clear();
  queue_.pop_front();
  send_next();
}

}  // namespace statescope::detail
