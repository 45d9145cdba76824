#include "server/control/session.hpp"

#include <spdlog/spdlog.h>

#include "model/limits.hpp"
#include "server/json.hpp"

namespace statescope::control {
namespace {

using namespace std::chrono_literals;
using model::Malformed;

constexpr auto hello_limit = 10s;
// A commit writes some 50 kB however little it holds, so all games together get about 250 a second.
Clock::duration commit_delay(std::size_t games) { return 4ms * std::max<std::size_t>(games, 60); }
// When only time has passed, nothing waits for an acknowledgement.
constexpr auto idle_commit_delay = 10s;
// Past this, the socket is not read, and the game's own buffer takes the strain.
constexpr std::size_t max_queued_bytes = std::size_t{1} << 20U;

std::size_t weight(const Frame& frame) { return frame.bytes.size() + 64; }

std::string as_binary(const std::string& json) {
  pb::GameMessage message;
  try {
    from_json(json, message);
  } catch (const Error& wrong) {
    throw Malformed(wrong.what());
  }
  return message.SerializeAsString();
}

// A game chooses its name, and the log may be a terminal.
std::string printable(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < 0x20 || byte == 0x7F) text[i] = '?';
    if (byte == 0xC2 && static_cast<unsigned char>(text[i + 1]) < 0xA0) text.replace(i, 2, "?");
  }
  return text;
}

void count(Counters& counters, std::size_t bytes, const store::Summary& before, const store::Summary& after) {
  const std::uint64_t dropped = after.dropped - before.dropped;
  const std::uint64_t records = after.position - before.position - dropped;
  ++counters.messages;
  counters.bytes += bytes;
  counters.dropped += dropped;
  counters.records += records;
  if (records != 0) ++counters.batches;
}

}  // namespace

bool Session::receive(Frame frame) {
  std::unique_lock lock(mutex_);
  if (finished_) return true;
  queued_bytes_ += weight(frame);
  queue_.push_back({std::move(frame), Clock::now()});
  const bool room = queued_bytes_ < max_queued_bytes;
  paused_ = !room;
  lock.unlock();
  arrived_.notify_one();
  return room;
}

void Session::left() {
  const std::scoped_lock lock(mutex_);
  left_ = true;
  arrived_.notify_one();
}

// Nothing if the deadline has passed, or the game has left.
std::optional<Session::Arrival> Session::next(Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  arrived_.wait_until(lock, deadline, [&] { return left_ || !queue_.empty(); });
  if (queue_.empty()) {
    finished_ = left_;
    return std::nullopt;
  }
  Arrival arrival = std::move(queue_.front());
  queue_.pop_front();
  queued_bytes_ -= weight(arrival.frame);
  if (paused_ && queued_bytes_ < max_queued_bytes / 2) {
    paused_ = false;
    link_.channel->resume();
  }
  return arrival;
}

void Session::run() {
  std::string fault;
  try {
    try {
      converse();
    } catch (const Malformed& wrong) {
      fault = wrong.what();
      // What a stranger sends stays out of the log: it may quote a token, and has no end.
      if (admitted_) {
        spdlog::warn("closed the connection of game \"{}\": {}", printable(link_.game), printable(fault));
      }
    } catch (const ingest::NoRoom& full) {
      fault = full.what();
    }
    if (lease_) commit();
  } catch (const ingest::Unavailable& away) {
    // The file and the journal keep what they have, and the game all that was not acknowledged.
    fault = away.what();
  } catch (const std::exception& failure) {
    fault = failure.what();
    if (ingest::is_disk_failure(failure)) {
      hub_.library.disk().failed(
          std::exchange(fault, "the server cannot write to its disk, so it records nothing for now"));
    } else {
      spdlog::error("cannot record game \"{}\": {}", printable(link_.game), printable(fault));
    }
    if (lease_) lease_->abandon();
  }
  hub_.games.disconnect(recording_, link_.channel.get());
  lease_.reset();
  link_.channel->close(fault);
  const std::scoped_lock lock(mutex_);
  finished_ = true;
  link_.channel->resume();
}

void Session::converse() {
  const Clock::time_point hello_due = Clock::now() + hello_limit;
  while (!finished_) {
    auto arrival = next(lease_ ? commit_due_ : hello_due);
    if (arrival) {
      Frame& frame = arrival->frame;
      const std::string message = frame.text ? as_binary(frame.bytes) : std::move(frame.bytes);
      if (!lease_) {
        if (!greet(message, *arrival)) return;
      } else if (!take(message, arrival->time)) {
        return;
      }
    } else if (!lease_ && !finished_) {
      throw Malformed("no Hello came within 10 s");
    }
    if (lease_ && Clock::now() >= commit_due_) commit();
    if (lease_) lease_->expect_usable();
  }
}

bool Session::greet(std::string_view message, const Arrival& arrival) {
  pb::GameMessage first;
  if (!first.ParseFromArray(message.data(), static_cast<int>(message.size())) || !first.has_hello()) {
    throw Malformed("the first message must be a GameMessage with a Hello");
  }
  const pb::Hello& hello = first.hello();
  std::string owner;
  try {
    if (admit_) owner = admit_(hello);
  } catch (const Error& refusal) {
    // It will ask again every second, which is nothing for the log.
    link_.channel->close(refusal.what());
    return false;
  }
  admitted_ = true;
  link_.json = arrival.frame.text;
  link_.max_message = hello.max_message();
  lease_ = hub_.archive->lease(hello, [channel = link_.channel] { channel->cut(); }, owner);
  ++hub_.counters.connections;
  link_.game = hello.game();
  recording_ = hello.recording();
  // A connection that ended for want of NATS has left records that are taken and not committed.
  if (lease_->builder().writer().dirty()) lease_->builder().commit();
  acknowledged_ = lease_->builder().writer().committed();
  spdlog::info("game \"{}\" connected to recording {} at position {}", printable(link_.game), recording_,
               acknowledged_);

  hub_.breakpoints.greet(hello.game(), [&](const pb::Breakpoints& breakpoints) {
    pb::ServerMessage reply;
    reply.mutable_welcome()->set_position(acknowledged_);
    *reply.mutable_welcome()->mutable_breakpoints() = breakpoints;
    link_.send(reply);
    hub_.games.connect(recording_, link_, first.clock(), arrival.time);
  });
  return true;
}

bool Session::take(std::string_view bytes, Clock::time_point received) {
  const store::Writer& writer = lease_->builder().writer();
  const store::Summary before = writer.summary();
  const pb::GameMessage& message = lease_->take(bytes);
  const model::Position end = writer.states().position;
  count(hub_.counters, bytes.size(), before, writer.summary());
  hub_.games.heard(recording_, message.clock(), received);
  if (message.has_hello()) throw Malformed("a connection has only one Hello");
  if (message.has_outcome()) hub_.games.take_outcome(recording_, message.outcome(), end);
  if (message.has_goodbye()) {
    hub_.games.disconnect(recording_, link_.channel.get());
    lease_->close();
    lease_.reset();
    acknowledge(end, true);
    spdlog::info("recording {} ended after {} records", recording_, end);
    return false;
  }

  hub_.changes.announce(recording_);
  // A block that has just filled was committed whole. Flat out, the tail is then never written.
  if (writer.committed() != acknowledged_) {
    acknowledge(writer.committed(), false);
    commit_due_ = Clock::time_point::max();
  }
  commit_due_ = std::min<Clock::time_point>(
      commit_due_,
      Clock::now() + (writer.dirty() ? commit_delay(hub_.library.live_count()) : idle_commit_delay));
  return true;
}

void Session::commit() {
  ingest::Builder& builder = lease_->builder();
  builder.commit();
  commit_due_ = Clock::time_point::max();
  if (builder.writer().committed() != acknowledged_) return acknowledge(builder.writer().committed(), false);
  lease_->replicate();
}

void Session::acknowledge(model::Position position, bool ended) {
  if (lease_) lease_->replicate();
  ++hub_.counters.acknowledgements;
  acknowledged_ = position;
  pb::ServerMessage message;
  message.mutable_ack()->set_position(position);
  message.mutable_ack()->set_ended(ended);
  link_.send(message);
  hub_.library.announce_commit(recording_);
}

}  // namespace statescope::control
