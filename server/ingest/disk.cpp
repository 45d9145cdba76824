#include "server/ingest/disk.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>

namespace statescope::ingest {
namespace {

using namespace std::chrono_literals;

// Every message asks, and on a network drive each measure is a round trip.
constexpr auto measure_interval = 20ms;
// Longer than a game waits before it tries again.
constexpr auto failure_lifetime = 5s;
constexpr std::uint64_t default_keep_free = 1'000'000'000;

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
  std::error_code unknown;
  const std::filesystem::space_info space = std::filesystem::space(folder_, unknown);
  // Some file systems do not tell. Their writes still fail when they are full.
  free_ = unknown || space.capacity == 0 ? UINT64_MAX : space.available;
  keep_free_ = wanted_free_.value_or(std::min<std::uint64_t>(default_keep_free, space.capacity / 10));

  const bool full = free_ < keep_free_ + (state_ == State::full ? keep_free_ / 4 : 0);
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
         size_in_words(keep_free_ + keep_free_ / 4) + ", so delete recordings or other files";
}

void Disk::expect_room_to_keep(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  update();
  if (bytes <= free_ - std::min(free_, keep_free_)) return;
  throw Error(pb::Error::CODE_TOO_LARGE,
              "the server's disk has no room for this file; remove some recordings");
}

void Disk::expect_room_for_copy(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  update();
  if (bytes <= free_ - std::min(free_ / 2, keep_free_)) return;
  throw Error(
      pb::Error::CODE_TOO_LARGE,
      "the server's disk has no room for the copy that a download needs; free some, or take the file from "
      "its data folder");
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
