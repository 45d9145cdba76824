#include "server/query/answer.hpp"

#include "server/query/queries.hpp"

namespace statescope::query {
namespace {

void dispatch(const Reader& reader, const pb::Request& request, pb::Reply& reply) {
  switch (request.method_case()) {
    case pb::Request::kRecording:
      *reply.mutable_recording() = reader.view.info();
      return;
    case pb::Request::kCharts:
      return charts(reader, request.charts(), *reply.mutable_charts());
    case pb::Request::kMachines:
      return machines(reader, request.machines(), *reply.mutable_machines());
    case pb::Request::kRecords:
      return records(reader, request.records(), *reply.mutable_records());
    case pb::Request::kInspect:
      return inspect(reader, request.inspect().position(), *reply.mutable_inspect());
    case pb::Request::kWhy:
      return why(reader, request.why(), *reply.mutable_why());
    case pb::Request::kLanes:
      return lanes(reader, request.lanes(), *reply.mutable_lanes());
    case pb::Request::kPopulation:
      return population(reader, request.population(), *reply.mutable_population());
    case pb::Request::kStats:
      return stats(reader, request.stats(), *reply.mutable_stats());
    case pb::Request::kBookmarks:
      return bookmarks(reader, *reply.mutable_bookmarks());
    default:
      throw Error::invalid("this method is not a question about one recording; it needs a running server");
  }
}

}  // namespace

pb::Reply answer(const store::View& view, const pb::Request& request, const std::stop_token& stop) {
  pb::Reply reply;
  blaming_the_file([&] { dispatch(Reader(view, stop), request, reply); });
  return reply;
}

}  // namespace statescope::query
