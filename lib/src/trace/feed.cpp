#include "trace/feed.hpp"

#include <utility>

namespace statescope::trace {

void Feed::add_records(std::deque<model::Message>& queue) {
  using model::Envelope;
  // Batches are taken before definitions, so that these hold every step that those use.
  Shipment shipment = trace_.from(sent_);
  while (true) {
    std::string definitions = trace_.definitions().message_from(definitions_sent_);
    if (definitions.empty()) break;
    queue.push_back({Envelope::catalog, std::move(definitions)});
  }
  for (std::string& part : shipment.snapshot) queue.push_back({Envelope::snapshot, std::move(part)});
  for (std::string& batch : shipment.batches) queue.push_back({Envelope::batch, std::move(batch)});
  sent_ = shipment.end;
}

void Feed::add_heartbeat(const Trace::Progress& collected, std::deque<model::Message>& queue) {
  // `collected` speaks for the whole stream only if no writer has collected since.
  if (sent_ != collected.end || collected.reached.time <= time_told_) return;
  time_told_ = collected.reached.time;
  queue.push_back(model::heartbeat(sent_, collected.reached));
}

}  // namespace statescope::trace
