#include "server/ingest/lease.hpp"

#include "server/ingest/reports.hpp"
#include "server/store/recording.hpp"

namespace statescope::ingest {

const pb::GameMessage& Lease::take(std::string_view message) {
  const Micros arrived = wall_clock();
  const pb::GameMessage& taken = builder().take(message, arrived);
  if (journal_) journal_->add(taken, message, arrived);
  return taken;
}

void Lease::replicate() {
  if (journal_) journal_->flush(!builder().writer().dirty());
}

void Lease::expect_usable() {
  library_.disk().expect_room();
  if (journal_) journal_->expect_usable();
}

void Lease::close() {
  if (journal_) journal_->flush(false);
  item_.builder->close();
  if (journal_) journal_->closed();
  const std::scoped_lock lock(library_.mutex_);
  item_.refresh(item_.builder->writer().recording()->info());
  item_.builder.reset();
  release();
}

void Lease::abandon() {
  const std::scoped_lock lock(library_.mutex_);
  if (!held_) return;
  if (journal_) journal_->abandoned();
  item_.builder->writer().recording()->set_live(false);
  item_.info.set_live(false);
  library_.forget_open(item_);
  item_.close_at = Clock::now() + library_.grace_;
  release();
}

Lease::~Lease() {
  const std::scoped_lock lock(library_.mutex_);
  if (!held_) return;
  item_.builder->writer().recording()->set_live(false);
  item_.refresh(item_.builder->writer().recording()->info());
  item_.close_at = Clock::now() + library_.grace_;
  release();
}

void Lease::release() {
  held_ = false;
  --library_.live_;
  item_.evict = nullptr;
  item_.age = {};
  item_.aged_at = Clock::now();
  library_.released_.notify_all();
  library_.announce();
}

}  // namespace statescope::ingest
