#include "link/file_link.hpp"

#include <utility>

#include "model/limits.hpp"
#include "platform/platform.hpp"
#include "trace/feed.hpp"
#include "trace/leftovers.hpp"

namespace statescope::detail {

std::filesystem::path create_stream_file(std::string_view wanted, const std::string& recording,
                                         std::error_code& error) {
  // "file:///tmp/run.statescope" and "file:///C:/run.statescope" are how browsers write paths.
  if (wanted.starts_with("///")) wanted.remove_prefix(wanted.size() > 4 && wanted[4] == ':' ? 3 : 2);
  std::filesystem::path path =
      std::filesystem::absolute(trace::path_from(wanted.empty() ? "." : wanted), error);
  if (!path.has_filename() || std::filesystem::is_directory(path, error)) path /= recording + ".statescope";
  path = path.lexically_normal();
  std::filesystem::create_directories(path.parent_path(), error);
  const std::filesystem::path stem = path.stem();
  const std::filesystem::path extension = path.extension();
  for (int number = 2;; ++number) {
    error.clear();
    if (platform::HeldFile::create(path, error) != nullptr || error != std::errc::file_exists) return path;
    path.replace_filename(stem).concat("-" + std::to_string(number)) += extension;
  }
}

FileLink::FileLink(Hub& hub, std::filesystem::path path, const std::string& hello)
    : hub_(hub), path_(std::move(path)), file_(path_, std::ios::binary) {
  file_ << model::stream_magic;
  model::write_message(file_, {model::Envelope::hello, hello});
  file_.flush();
  hub_.log("recording to " + trace::text_of(path_), false);
  hub_.trace().on_wake([this] {
    const std::lock_guard lock(mutex_);
    wake_ = true;
    woken_.notify_one();
  });
  thread_ = std::thread([this] {
    platform::become_background_thread();
    finish_earlier_files();
    write_until_finished();
  });
}

FileLink::~FileLink() { FileLink::finish(); }

bool FileLink::finish() {
  if (thread_.joinable()) {
    {
      const std::lock_guard lock(mutex_);
      finishing_ = true;
    }
    woken_.notify_one();
    thread_.join();
    hub_.trace().on_wake({});
  }
  return static_cast<bool>(file_);
}

void FileLink::finish_earlier_files() {
  const auto to_file = [](const std::string& destination) {
    return destination.starts_with(trace::file_scheme);
  };
  for (const trace::Leftover& leftover :
       trace::claim_leftovers(trace::spool_folder(hub_.options().spool), to_file)) {
    try {
      if (leftover.finish_file())
        hub_.log("added the last records of a crashed run to " + leftover.destination, false);
    } catch (const model::Malformed& damage) {
      hub_.log("cannot read the spool " + trace::text_of(leftover.path) + ": " + damage.what(), false);
    }
  }
}

void FileLink::write_until_finished() {
  trace::Feed feed(hub_.trace(), 0);
  std::deque<model::Message> queue;
  const auto write_queue = [&] {
    for (; !queue.empty(); queue.pop_front()) model::write_message(file_, queue.front());
    if (file_.flush()) hub_.trace().acknowledge(feed.sent());
  };
  Micros heartbeat_due{};
  for (bool last = false; !last && file_;) {
    {
      std::unique_lock lock(mutex_);
      woken_.wait_for(lock, batch_interval, [this] { return wake_ || finishing_; });
      wake_ = false;
      last = finishing_;
    }
    const trace::Trace::Progress collected = hub_.trace().collect(true);
    tell_of_spool(hub_);
    do {
      feed.add_records(queue);
      write_queue();
    } while (file_ && feed.sent() < collected.end);
    if (const Micros now = trace::steady_now(); last || now >= heartbeat_due) {
      heartbeat_due = now + heartbeat_interval;
      feed.add_heartbeat(collected, queue);
    }
    if (last) queue.push_back(model::goodbye(feed.sent(), false));
    write_queue();
  }
  file_.close();
  if (file_) return;
  hub_.log("cannot write " + trace::text_of(path_) + ", so the recording ends here; is the disk full?", true);
  hub_.trace().close();
}

}  // namespace statescope::detail
