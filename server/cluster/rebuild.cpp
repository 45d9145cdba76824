#include "server/cluster/rebuild.hpp"

#include "server/cluster/pages.hpp"

namespace statescope::cluster {

void rebuild(Context& context, const wire::Entry& entry, Claim::Start& start, const ingest::Draft& draft) {
  const std::stop_token stop = context.closing.get_token();
  std::optional<ingest::Builder> builder;
  if (entry.has_file()) {
    context.cache.open(entry)->copy_to(draft.path(), stop);
    builder.emplace(store::Recording::open(draft.path(), store::Access::write));
  }
  bool ended = entry.info().has_ended();
  bool clean = false;
  const auto take_page = [&](const wire::Page& page) {
    if (stop.stop_requested()) throw Cancelled();
    context.hub.library.disk().expect_room();
    if (!builder) builder.emplace(draft.path(), page.hello());
    for (const wire::Page::Message& message : page.messages()) {
      // One that is refused, as by a server of another version, fails the takeover and leaves the pages.
      const pb::GameMessage& taken = builder->take(message.bytes(), Micros(message.arrived()));
      clean = clean || (taken.has_goodbye() && !taken.goodbye().abrupt());
      ended = entry.info().has_ended() || clean || taken.has_goodbye();
    }
    start.weight += Claim::weight_of(page);
    ++context.pages_read;
  };
  for (const wire::Entry::Part& part : entry.parts())
    read_part(context.streams, part, part.last() == 0 ? start.last : part.last(), take_page);
  ended ? builder->close() : builder->commit();
}

}  // namespace statescope::cluster
