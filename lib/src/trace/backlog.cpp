#include "trace/backlog.hpp"

#include <algorithm>
#include <utility>

#include "model/catalog_wire.hpp"
#include "model/snapshot.hpp"

namespace statescope::trace {

void Backlog::push(const model::Records& batch) {
  encoded_.clear();
  model::encode_batch(batch, encoded_);
  const std::string_view message = log_.append(encoded_);
  batches_.push_back({.end = batch.end(), .message = message, .page = log_.last_page()});
  bytes_ += batches_.back().bytes();
}

void Backlog::retire_oldest() {
  while (model::merge_catalog(catalog_, definitions_.message_from(definitions_merged_))) {
  }
  model::decode_batch(batches_.front().message, decoded_);
  base_.apply(catalog_, decoded_, 0, decoded_.size());
  bytes_ -= batches_.front().bytes();
  free_pages_before(batches_.front().page);
  batches_.pop_front();
}

void Backlog::free_pages_before(std::size_t page) {
  if (spool_.outlives_crash()) {
    // Saving costs by the machine, so it waits until many records share that.
    const std::size_t saved = saved_base_ == nullptr ? 0 : saved_base_->head.size;
    if (log_.bytes_before(page) <= std::max(budget_ / 2, saved)) return;
    Page* const old =
        std::exchange(saved_base_, &spool_.take_filled(PageKind::base, model::encode_snapshot(base_)));
    if (old != nullptr) spool_.give_back(*old);
  }
  log_.forget_before(page);
}

void Backlog::acknowledge(model::Position position) {
  while (!batches_.empty() && batches_.front().end <= position) retire_oldest();
}

void Backlog::trim() {
  // The newest stays whatever its size, or a small budget would let nothing through.
  while (full() && batches_.size() > 1) retire_oldest();
}

Shipment Backlog::from(model::Position position) const {
  Shipment shipment{.end = std::max(position, base_.position)};
  if (position < base_.position) shipment.snapshot = model::encode_snapshot(base_);
  std::size_t bytes = 0;
  for (auto batch = std::ranges::upper_bound(batches_, position, {}, &Batch::end);
       batch != batches_.end() && bytes < std::size_t{64} * 1024; ++batch) {
    shipment.batches.emplace_back(batch->message);
    shipment.end = batch->end;
    bytes += batch->bytes();
  }
  return shipment;
}

}  // namespace statescope::trace
