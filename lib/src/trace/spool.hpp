// The memory for all that the server has yet to acknowledge: in a mapped file, where it outlives a crash.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platform/files.hpp"
#include "trace/page.hpp"

namespace statescope::trace {

// Thread-safe. It grows when no free page has the size that is asked for, and never shrinks. When its file
// cannot grow it deletes that, which would have holes, and goes on in plain memory.
class Spool {
 public:
  struct Options {
    // With none, it is plain memory.
    std::filesystem::path file{};
    std::string destination{};
    // Without the token.
    std::string hello{};
  };

  explicit Spool(const Options& options);
  ~Spool() { discard(); }

  // An empty page with room for so many bytes.
  [[nodiscard]] Page& take(PageKind kind, std::size_t bytes);
  // A page that has all of the messages, or after a crash does not exist.
  Page& take_filled(PageKind kind, std::span<const std::string> messages);
  void give_back(Page& page);

  // From one thread at a time.
  void note(const Moment& moment);
  void note_welcome() { head_->welcomed = 1; }

  [[nodiscard]] bool outlives_crash() const noexcept { return outlives_crash_.load(); }
  // Why it has no file, once. Empty otherwise.
  [[nodiscard]] std::string take_trouble();

  // Deletes the file. The pages stay valid.
  void discard();
  // For a game that quits with records unsent. If a server has the start of them, it leaves the file to be
  // collected. The pages stay valid.
  void leave_for_server();
  // In the child of a fork, which must leave its parent's file alone.
  void disown();

 private:
  struct alignas(Page) Unit {
    std::array<std::byte, page_unit> bytes;
  };

  [[nodiscard]] std::byte* allocate(std::size_t bytes);
  void add_pages(std::size_t size, std::size_t count);
  void give_up(const std::error_code& error);

  const std::filesystem::path path_;
  std::atomic<bool> outlives_crash_{false};
  SpoolHead* head_ = nullptr;

  // Apart from the other, so that a thread that needs a chunk does not wait while the file grows.
  std::mutex growing_;
  std::unique_ptr<platform::HeldFile> file_;
  std::vector<std::unique_ptr<Unit[]>> plain_;
  std::string trouble_;

  std::mutex mutex_;
  // By size, linked through `next`.
  std::map<std::size_t, Page*> free_;
  std::uint64_t taken_ = 0;
};

// Messages in the order of their arrival, on pages of one kind. One thread uses it at a time.
class Log {
 public:
  Log(Spool& spool, PageKind kind, std::size_t page_size)
      : spool_(spool), kind_(kind), page_size_(page_size) {}

  // Gives the copy, which lasts until its page is forgotten.
  std::string_view append(std::string_view message);

  // Pages are numbered from 0. This is the number of the one that was last appended to.
  [[nodiscard]] std::size_t last_page() const noexcept { return first_page_ + pages_.size() - 1; }
  [[nodiscard]] std::size_t bytes_before(std::size_t page) const noexcept {
    return (page - first_page_) * page_size_;
  }
  void forget_before(std::size_t page);

 private:
  Spool& spool_;
  const PageKind kind_;
  const std::size_t page_size_;
  std::deque<Page*> pages_;
  std::size_t first_page_ = 0;
};

}  // namespace statescope::trace
