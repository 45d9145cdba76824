#include "trace/backlog.hpp"

#include <algorithm>

#include "model/catalog_wire.hpp"
#include "model/snapshot.hpp"

namespace statescope::trace {

void Backlog::push(const model::Records& batch) {
  encoded_.clear();
  model::encode_batch(batch, encoded_);
  batches_.push_back({.end = batch.end(), .message = std::make_shared<const std::string>(encoded_)});
  bytes_ += batches_.back().bytes();
}

void Backlog::retire_oldest() {
  while (model::merge_catalog(catalog_, definitions_.message_from(definitions_merged_))) {
  }
  model::decode_batch(*batches_.front().message, decoded_);
  base_.apply(catalog_, decoded_, 0, decoded_.size());
  bytes_ -= batches_.front().bytes();
  batches_.pop_front();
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
       batch != batches_.end() && bytes < std::size_t{1} << 20U; ++batch) {
    shipment.batches.push_back(batch->message);
    shipment.end = batch->end;
    bytes += batch->bytes();
  }
  return shipment;
}

}  // namespace statescope::trace
