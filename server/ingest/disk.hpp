// Whether the data folder's disk can take more.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "server/changes.hpp"
#include "server/error.hpp"

namespace statescope::ingest {

// Such as "1.5 GB".
[[nodiscard]] std::string size_in_words(std::uint64_t bytes);

// The disk has already logged it, so a game that keeps trying need not fill the log.
class NoRoom : public Error {
 public:
  // A game logs each new reason, so this one has no figure in it.
  NoRoom()
      : Error(pb::Error::CODE_TOO_LARGE,
              "the server's disk is nearly full, so it records nothing until there is room") {}
};

// Whether the same write may succeed later.
[[nodiscard]] bool is_disk_failure(const std::exception& failure);

// Safe from any thread. It logs each change of its state, and then calls `changed`.
class Disk {
 public:
  // The default for `keep_free` is FreeSpace::margin.
  Disk(std::filesystem::path folder, std::optional<std::uint64_t> keep_free, std::function<void()> changed);

  // Throws Error unless so many more bytes leave a quarter more than `keep_free`, so that games go on.
  void expect_room_to_keep(std::uint64_t bytes);
  // The same for a copy that is soon deleted, whose bytes count as taken while `write` runs. Once the disk is
  // full it may take half of what is free, so that one can still save a recording.
  void make_copy(std::uint64_t bytes, const std::function<void()>& write);
  // Throws NoRoom from when the free space falls below `keep_free` until it is a quarter above that.
  void expect_room();
  // A write has failed. That is the state until none has for a few seconds.
  void failed(const std::string& cause);
  // For users: why records are not being kept, and what to do. Empty if they are.
  [[nodiscard]] std::string trouble();

 private:
  enum class State : std::uint8_t { recording, full, failing };

  void update();
  [[nodiscard]] std::uint64_t resume_at() const noexcept { return keep_free_ + keep_free_ / 4; }
  [[nodiscard]] std::string describe() const;

  const std::filesystem::path folder_;
  const std::optional<std::uint64_t> wanted_free_;
  const std::function<void()> changed_;

  std::mutex mutex_;
  State state_ = State::recording;
  Clock::time_point measure_at_;
  std::uint64_t free_ = 0;
  std::uint64_t keep_free_ = 0;
  // To the copies that are being written.
  std::uint64_t promised_ = 0;
  Clock::time_point failing_until_;
  std::string cause_;
};

}  // namespace statescope::ingest
