#include "trace/spool.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "trace/chunk.hpp"
#include "trace/leftovers.hpp"

namespace statescope::trace {

Spool::Spool(const Options& options) : path_(options.file) {
  if (!path_.empty()) {
    std::error_code error;
    file_ = platform::HeldFile::create(path_, error);
    outlives_crash_ = file_ != nullptr;
    if (file_ == nullptr) give_up(error);
  }
  head_ = new (allocate(page_unit)) SpoolHead;
  options.destination.copy(head_->destination.data(), head_->destination.size() - 1);
  // A few more, for the hello, the first definitions, and the first threads.
  add_pages(page_unit, max_waiting_chunks + 8);
  take_filled(PageKind::hello, {&options.hello, 1});
  in_order();
  spool_magic.copy(head_->magic.data(), head_->magic.size());
}

void Spool::give_up(const std::error_code& error) {
  discard();
  trouble_ =
      "no room for the spool in " + text_of(path_.parent_path()) + " (" + error.message() +
      "), so a crash would lose the last records; make room, or set STATESCOPE_SPOOL to another folder";
}

std::string Spool::take_trouble() {
  const std::lock_guard lock(growing_);
  return std::exchange(trouble_, {});
}

void Spool::discard() {
  if (outlives_crash_.exchange(false)) file_->remove();
}

void Spool::leave_for_server() {
  const std::lock_guard lock(growing_);
  if (head_->welcomed == 0 || !outlives_crash()) return;
  head_->quit = 1;
  disown();
}

void Spool::disown() {
  outlives_crash_ = false;
  if (file_ != nullptr) file_->disown();
}

std::byte* Spool::allocate(std::size_t bytes) {
  const std::lock_guard lock(growing_);
  if (outlives_crash()) {
    std::error_code error;
    if (std::byte* const mapped = file_->extend(bytes, error)) return mapped;
    give_up(error);
  }
  return plain_.emplace_back(std::make_unique_for_overwrite<Unit[]>(bytes / page_unit))[0].bytes.data();
}

void Spool::add_pages(std::size_t size, std::size_t count) {
  std::byte* const start = allocate(size * count);
  while (count-- > 0) give_back(*new (start + count * size) Page{.head = {.size = size}});
}

Page& Spool::take(PageKind kind, std::size_t bytes) {
  const std::size_t size = std::max(page_unit, std::bit_ceil(sizeof(Page) + bytes));
  std::unique_lock lock(mutex_);
  Page*& first_free = free_[size];
  while (first_free == nullptr) {
    lock.unlock();
    add_pages(size, 1);
    lock.lock();
  }
  // The one freed last is still in the cache.
  Page& page = *std::exchange(first_free, first_free->next);
  page.head = {.size = size,
               .sequence = ++taken_,
               .address = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(page.begin()))};
  lock.unlock();
  page.next = nullptr;
  page.lane.cursor.store(page.begin(), std::memory_order_relaxed);
  page.lane.limit = page.begin() + (size - sizeof(Page)) / sizeof(Word);
  in_order();
  page.head.kind = kind;
  in_order();
  return page;
}

Page& Spool::take_filled(PageKind kind, std::span<const std::string> messages) {
  std::size_t bytes = 0;
  for (const std::string& message : messages) bytes += Page::room_for(message);
  Page& page = take(PageKind::free, bytes);
  for (const std::string& message : messages) page.add(message);
  in_order();
  page.head.kind = kind;
  return page;
}

void Spool::give_back(Page& page) {
  in_order();
  page.head.kind = PageKind::free;
  in_order();
  const std::lock_guard lock(mutex_);
  page.next = std::exchange(free_[page.head.size], &page);
}

void Spool::note(const Moment& moment) {
  const std::uint32_t other = head_->latest == 0 ? 1 : 0;
  head_->moments[other] = moment;
  in_order();
  head_->latest = other;
}

std::string_view Log::append(std::string_view message) {
  if (pages_.empty() || !pages_.back()->fits(message)) {
    pages_.push_back(&spool_.take(kind_, std::max(page_size_ - sizeof(Page), Page::room_for(message))));
  }
  return pages_.back()->add(message);
}

void Log::forget_before(std::size_t page) {
  for (; first_page_ < page; ++first_page_) {
    spool_.give_back(*pages_.front());
    pages_.pop_front();
  }
}

}  // namespace statescope::trace
