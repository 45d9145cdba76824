#include "server/cluster/peers.hpp"

#include "model/names.hpp"

namespace statescope::cluster {
namespace {

constexpr std::size_t max_tasks = 8192;
constexpr std::size_t piece_limit = std::size_t{512} * 1024;
// A pull is answered after this long at the latest, if only to say that the job goes on.
constexpr auto pull_hold = 1s;
constexpr auto pull_limit = 5s;
constexpr auto caller_patience = 10s;

std::string subject_of(const std::string& server) { return "statescope.jobs." + server; }

wire::Piece flagged(void (wire::Piece::*set_flag)(bool)) {
  wire::Piece piece;
  (piece.*set_flag)(true);
  return piece;
}

}  // namespace

void run_on(Context& context, const std::string& server, const wire::Job& job, const PieceSink& take,
            const std::stop_token& stop) {
  wire::Signal signal;
  signal.set_job(random_number());
  signal.set_cancel(true);
  const auto cancel = [&, bytes = signal.SerializeAsString()] {
    context.nats.publish(subject_of(server), bytes);
  };
  const auto ask = [&](std::chrono::milliseconds limit) {
    wire::Piece piece;
    if (!piece.ParseFromString(context.nats.request(subject_of(server), signal.SerializeAsString(), limit)))
      piece.set_lost(true);
    return piece;
  };
  const std::string silent = "the server that builds the recording does not answer";
  ++context.jobs_sent;
  *signal.mutable_offer() = job;
  try {
    if (ask(start_limit).declined()) throw Unavailable(silent);
  } catch (const Unavailable&) {
    throw Declined(silent);
  }
  signal.set_pull(true);
  const std::stop_callback on_stop(stop, cancel);
  for (wire::Piece piece; !piece.last();) {
    try {
      piece = ask(pull_limit);
    } catch (const Unavailable&) {
      piece.set_lost(true);
      cancel();
    }
    if (stop.stop_requested()) throw Cancelled();
    if (piece.lost()) throw Unavailable(silent);
    if (piece.declined()) throw Declined("the recording is moving to another server");
    if (piece.has_error()) throw Error(piece.error().code(), piece.error().message());
    if (!piece.bytes().empty()) take(piece.bytes());
  }
}

Peers::Peers(Context& context, Work work)
    : context_(context),
      work_(std::move(work)),
      sweeper_(every(tick, [this] { sweep(); })),
      listener_(
          context.nats.listen(subject_of(context.servers.self()), std::bind_front(&Peers::take, this))) {}

Peers::~Peers() {
  listener_ = {};
  sweeper_ = {};
  for (auto& [number, task] : tasks_) task.thread.request_stop();
  tasks_.clear();
}

void Peers::take(std::string_view data, const std::string& reply_to) {
  wire::Signal signal;
  if (!signal.ParseFromArray(data.data(), static_cast<int>(data.size()))) return;
  const auto reply = [&](const wire::Piece& piece) {
    if (!reply_to.empty()) context_.nats.publish(reply_to, piece.SerializeAsString());
  };
  const std::scoped_lock lock(mutex_);
  const auto found = tasks_.find(signal.job());
  if (signal.has_offer()) {
    if (found != tasks_.end() || tasks_.size() >= max_tasks)
      return reply(flagged(&wire::Piece::set_declined));
    tasks_[signal.job()].job = std::move(*signal.mutable_offer());
    return reply({});
  }
  if (found == tasks_.end() || found->second.done) return reply(flagged(&wire::Piece::set_lost));
  Task& task = found->second;
  const bool started = task.thread.joinable();
  if (signal.cancel()) {
    task.done = !started;
    task.thread.request_stop();
    return;
  }
  task.reply_to = reply_to;
  task.pulled.notify_one();
  const bool late = Clock::now() > std::exchange(task.heard, Clock::now()) + start_limit;
  if (started) return;
  try {
    if (!late) task.thread = std::jthread([this, &task](const std::stop_token& stop) { run(task, stop); });
  } catch (const std::system_error&) {
    task.done = true;
  }
  if (task.thread.joinable()) return;
  task.done = true;
  reply(flagged(&wire::Piece::set_declined));
}

void Peers::send(Task& task, const wire::Piece& piece, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!task.pulled.wait(lock, stop, [&] { return !task.reply_to.empty(); })) throw Cancelled();
  const std::string reply_to = std::exchange(task.reply_to, {});
  lock.unlock();
  context_.nats.publish(reply_to, piece.SerializeAsString());
}

void Peers::run(Task& task, const std::stop_token& stop) {
  // Each piece waits for the next, so that a short result and its end are one.
  wire::Piece piece;
  const auto write = [&](std::string_view bytes) {
    for (; !bytes.empty(); bytes.remove_prefix(piece.bytes().size())) {
      if (!piece.bytes().empty()) send(task, piece, stop);
      piece.set_bytes(bytes.data(), std::min(bytes.size(), piece_limit));
    }
  };
  try {
    try {
      work_(task.job, write, stop);
    } catch (const Declined&) {
      piece.set_declined(true);
    } catch (const Cancelled&) {
      piece.set_lost(true);
    } catch (const std::exception& failure) {
      *piece.mutable_error() = error_of(failure);
    }
    piece.set_last(true);
    send(task, piece, stop);
  } catch (const Cancelled&) {
    piece.Clear();
  }
  const std::scoped_lock lock(mutex_);
  task.done = true;
}

void Peers::sweep() {
  // Their threads are joined with no lock held.
  std::map<std::uint64_t, Task> ended;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (auto row = tasks_.begin(); row != tasks_.end();) {
    Task& task = row->second;
    if (!task.reply_to.empty() && now > task.heard + pull_hold && !task.done)
      context_.nats.publish(std::exchange(task.reply_to, {}), {});
    const bool deserted = now > task.heard + caller_patience;
    if (deserted) task.thread.request_stop();
    const auto next = std::next(row);
    if (task.done || (deserted && !task.thread.joinable())) ended.insert(tasks_.extract(row));
    row = next;
  }
}

pb::Error error_of(const std::exception& failure) {
  pb::Error error;
  if (const auto* known = dynamic_cast<const Error*>(&failure)) error.set_code(known->code());
  error.set_message(model::repaired(failure.what(), 4096));
  return error;
}

}  // namespace statescope::cluster
