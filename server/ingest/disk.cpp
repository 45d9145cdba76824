#include "server/ingest/disk.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>

#include "server/store/free_space.hpp"

namespace statescope::ingest {
namespace {

using namespace std::chrono_literals;

// Every message asks, and on a network drive each measure is a round trip.
constexpr auto measure_interval = 20ms;
// Longer than a game waits before it tries again.
constexpr auto failure_lifetime = 5s;

}  // namespace

std::string size_in_words(std::uint64_t bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; size >= 999.5 && unit + 1 < units.size(); ++unit) size /= 1000;
  return fmt::format("{:.3g} {}", size, units[unit]);
}

bool is_disk_failure(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error != nullptr ? error->code() == pb::Error::CODE_INTERNAL
                          : dynamic_cast<const std::filesystem::filesystem_error*>(&failure) != nullptr;
}

Disk::Disk(std::filesystem::path folder, std::optional<std::uint64_t> keep_free,
           std::function<void()> changed)
    : folder_(std::move(folder)), wanted_free_(keep_free), changed_(std::move(changed)) {}

void Disk::update() {
  const Clock::time_point now = Clock::now();
  if (now < measure_at_) return;
  measure_at_ = now + measure_interval;
  const store::FreeSpace space = store::free_space(folder_);
  free_ = space.bytes;
  keep_free_ = wanted_free_.value_or(space.margin);

  const bool full = free_ < (state_ == State::full ? resume_at() : keep_free_);
  const State next = full ? State::full : (now < failing_until_ ? State::failing : State::recording);
  if (std::exchange(state_, next) == next) return;
  if (next == State::recording) {
    spdlog::info("recording again");
  } else {
    spdlog::error("not recording: {}", describe());
  }
  changed_();
}

std::string Disk::describe() const {
  if (state_ == State::recording) return {};
  if (state_ == State::failing) return "a write to the server's disk failed: " + cause_;
  return "the server's disk has less than " + size_in_words(keep_free_) + " free; it records again at " +
         size_in_words(resume_at()) + ", so delete recordings or other files";
}

void Disk::expect_room_to_keep(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  update();
  if (bytes <= free_ - std::min(free_, resume_at() + promised_)) return;
  throw Error(pb::Error::CODE_TOO_LARGE,
              "the server's disk has no room for this file; remove some recordings");
}

void Disk::make_copy(std::uint64_t bytes, const std::function<void()>& write) {
  std::unique_lock lock(mutex_);
  update();
  const std::uint64_t left_alone = state_ == State::full ? free_ / 2 : resume_at();
  if (bytes > free_ - std::min(free_, left_alone + promised_)) {
    throw Error(pb::Error::CODE_TOO_LARGE,
                "the server's disk has no room for the copy that a download needs; free some, or take the "
                "file from its data folder");
  }
  promised_ += bytes;
  const auto settle = [&] {
    lock.lock();
    promised_ -= bytes;
    measure_at_ = {};
  };
  lock.unlock();
  try {
    write();
  } catch (...) {
    settle();
    throw;
  }
  settle();
}

void Disk::expect_room() {
  const std::scoped_lock lock(mutex_);
  update();
  if (state_ == State::full) throw NoRoom();
}

void Disk::failed(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (state_ != State::failing) cause_ = cause;
  failing_until_ = Clock::now() + failure_lifetime;
  measure_at_ = {};
  update();
}

std::string Disk::trouble() {
  const std::scoped_lock lock(mutex_);
  update();
  return describe();
}

}  // namespace statescope::ingest
