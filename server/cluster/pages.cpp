#include "server/cluster/pages.hpp"

namespace statescope::cluster {

wire::Entry::Part start_part(Streams& streams, const std::string& id, std::uint64_t claim,
                             const pb::Hello* hello) {
  wire::Page page;
  page.set_claim(claim);
  if (hello != nullptr) *page.mutable_hello() = *hello;
  wire::Entry::Part part;
  part.set_subject(streams.any_batch_stream().subject(id + '.' + random_name()));
  const auto first = streams.append(stream_of(part.subject()), part.subject(), 0, page.SerializeAsString());
  if (!first) throw Unavailable("NATS did not start the recording's batches");
  part.set_first(*first);
  return part;
}

std::optional<std::uint64_t> fence(Streams& streams, const wire::Entry::Part& part, std::uint64_t claim) {
  for (const Clock::time_point deadline = Clock::now() + lease_time; Clock::now() < deadline;) {
    const auto last = streams.last(stream_of(part.subject()), part.subject());
    if (!last || last->data().empty()) return std::nullopt;
    wire::Page page;
    page.set_previous(last->seq());
    page.set_claim(claim);
    if (const auto added =
            streams.append(stream_of(part.subject()), part.subject(), last->seq(), page.SerializeAsString()))
      return added;
  }
  throw Unavailable("another server is still writing the recording");
}

void read_part(Streams& streams, const wire::Entry::Part& part, std::uint64_t last,
               const std::function<void(const wire::Page&)>& visit) {
  wire::Page page;
  for (std::uint64_t previous = 0; previous < last;) {
    const auto stored =
        streams.next(stream_of(part.subject()), part.subject(), std::max(part.first(), previous + 1));
    if (!stored || !page.ParseFromString(stored->data()) || page.claim() == 0 || page.previous() != previous)
      throw Unavailable("some of the recording's batches are missing from NATS");
    visit(page);
    previous = stored->seq();
  }
}

}  // namespace statescope::cluster
