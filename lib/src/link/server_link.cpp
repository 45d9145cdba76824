#include "link/server_link.hpp"

#include <algorithm>
#include <utility>

#include "model/limits.hpp"
#include "platform/platform.hpp"

namespace statescope::detail {
namespace {

using model::Envelope;
using trace::steady_now;
using namespace std::chrono_literals;

// While someone watches a machine, this keeps its transitions within a few frames of their screen.
constexpr Micros watched_interval = 5ms;
constexpr Micros idle_interval = 250ms;
constexpr std::size_t max_unsent_outcomes = std::size_t{32} << 20U;
constexpr Micros first_backoff = 50ms;
constexpr Micros longest_backoff = 1s;
constexpr Micros connect_timeout = 10s;

}  // namespace

ServerLink::ServerLink(Hub& hub, link::Address address, std::string hello)
    : hub_(hub),
      address_(std::move(address)),
      hello_(link::with_token(std::move(hello), hub.options().token)) {
  hub_.trace().on_wake([this] { socket_.wake(); });
  socket_.wake();
  thread_ = std::thread([this] {
    platform::become_background_thread();
    socket_.run();
  });
}

ServerLink::~ServerLink() { ServerLink::finish(); }

void ServerLink::wait_for_welcome(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  welcomed_.wait_for(lock, limit, [this] { return first_attempt_over_; });
}

void ServerLink::end_first_attempt() {
  const std::lock_guard lock(mutex_);
  first_attempt_over_ = true;
  welcomed_.notify_all();
}

bool ServerLink::finish() {
  if (thread_.joinable()) {
    finish_asked_ = true;
    socket_.wake();
    thread_.join();
    if (courier_) courier_->finish(*finish_by_);
    hub_.trace().on_wake({});
    connected_ = false;
  }
  return finished_whole_;
}

void ServerLink::start_finishing(Micros now) {
  finish_by_ = now + std::max(hub_.options().flush_timeout, hub_.options().wait_when_full);
  if (phase_ == Phase::waiting) next_attempt_ = now;
}

void ServerLink::on_wake() {
  const Micros now = steady_now();
  if (finish_asked_ && !finish_by_) start_finishing(now);
  hub_.inbox().expire(now);
  collect();
  if (finish_by_ && now >= *finish_by_) {
    if (phase_ == Phase::streaming)
      hub_.log("the server is too slow to take the end of the recording now", true);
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
  const Micros interval = watched_ ? watched_interval : batch_interval;
  const Micros wait = phase_ == Phase::waiting ? std::min(idle_interval, next_attempt_ - now) : interval;
  socket_.set_alarm(finish_by_ ? std::min(wait, *finish_by_ - now) : wait);
}

void ServerLink::collect() {
  // Taken first, so that the records of these commands are among those collected.
  const std::vector<Answer> answers = hub_.inbox().take_answers();
  collected_ = hub_.trace().collect(!answers.empty() || finish_by_.has_value());
  tell_of_spool(hub_);
  if (phase_ != Phase::streaming || answers.empty()) return;
  std::size_t unsent = 0;
  for (const Reply& reply : replies_) unsent += reply.message.size() + 256;
  for (const Answer& answer : answers) {
    // A server that sends commands and reads nothing gets no more outcomes, until it asks again.
    if (unsent > max_unsent_outcomes) return;
    for (std::string& part : link::encode_outcome(answer)) {
      unsent += part.size() + 256;
      replies_.push_back({collected_.end, std::move(part)});
    }
  }
}

void ServerLink::on_open() {
  phase_ = Phase::greeting;
  queue_.push_back({Envelope::hello, hello_});
  send_next();
}

void ServerLink::on_closed(std::string_view why, bool refused) {
  const std::string server = address_.host + ":" + address_.port;
  const std::string complaint = refused ? "cannot report to the server at " + server + ": " + std::string(why)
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
  watched_ = false;
  // The server asks again for the outcomes that it lacks.
  replies_.clear();
  backoff_ = std::clamp(2 * backoff_, first_backoff, longest_backoff);
  // Games that lost one server together come back at different times.
  const Micros delay = backoff_ - trace::wall_now() % (backoff_ / 4);
  next_attempt_ = steady_now() + delay;
  socket_.set_alarm(std::min(delay, idle_interval));
}

void ServerLink::on_message(std::string_view message) {
  try {
    take(link::read_server_message(message));
  } catch (const model::Malformed& fault) {
    socket_.disconnect();
    on_closed(std::string("it sent a wrong message: ") + fault.what(), true);
  }
}

void ServerLink::take(link::ServerMessage message) {
  Inbox& inbox = hub_.inbox();
  const bool controllable = hub_.options().allow_control;
  auto* welcome = std::get_if<link::Welcome>(&message);
  if ((welcome != nullptr) != (phase_ == Phase::greeting))
    throw model::Malformed("Welcome comes first, and once");

  if (welcome != nullptr) {
    if (welcome->position > hub_.trace().collect().end)
      throw model::Malformed("it has records that were never sent");
    phase_ = Phase::streaming;
    feed_.emplace(hub_.trace(), welcome->position);
    acknowledged_ = welcome->position;
    said_goodbye_ = false;
    hub_.trace().acknowledge(acknowledged_);
    hub_.trace().spool().note_welcome();
    inbox.connect();
    if (controllable) inbox.set_breakpoints(std::move(welcome->breakpoints));
    connected_ = true;
    end_first_attempt();
    if (!courier_) courier_.emplace(hub_, address_);
    hub_.log("connected to " + address_.host + ":" + address_.port, false);
    on_wake();
  } else if (const auto* ack = std::get_if<link::Ack>(&message)) {
    if (ack->position > feed_->sent()) throw model::Malformed("it acknowledged records that were never sent");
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
    watched_ = !watched->machines.empty();
    inbox.set_watched(std::move(watched->machines));
  }
}

void ServerLink::fill_queue() {
  feed_->add_records(queue_);
  for (; !replies_.empty() && replies_.front().after <= feed_->sent(); replies_.pop_front())
    queue_.push_back({Envelope::outcome, std::move(replies_.front().message)});
  if (!queue_.empty()) return;

  if (finish_by_ || steady_now() - last_sent_ >= heartbeat_interval) feed_->add_heartbeat(collected_, queue_);
  if (finish_by_ && feed_->sent() == collected_.end) {
    said_goodbye_ = true;
    queue_.push_back(model::goodbye(collected_.end, false));
  }
}

void ServerLink::send_next() {
  if (!head_.empty()) return;
  if (queue_.empty() && phase_ == Phase::streaming && !said_goodbye_) fill_queue();
  if (queue_.empty()) return;
  last_sent_ = steady_now();
  const model::Message& next = queue_.front();
  head_ = model::envelope(next.field, next.body.size(), last_sent_);
  socket_.write({head_, next.body});
}

void ServerLink::on_written() {
  head_.clear();
  queue_.pop_front();
  send_next();
}

}  // namespace statescope::detail
