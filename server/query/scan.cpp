#include "server/query/scan.hpp"

#include "server/query/search.hpp"

namespace statescope::query {

void scan(const store::View& view, const pb::Match& match, const pb::Range& range,
          const std::stop_token& stop, const RowVisitor& visit) {
  const Reader reader(view, stop);
  Search search(reader, match);
  const std::uint8_t* const wanted = search.steps().data();
  Walk walk = search.walk(reader.period(range).window, Direction::forward);
  blaming_the_file([&] {
    while (const Excerpt* excerpt = walk.next()) {
      const auto visit_record = [&](std::uint32_t index) {
        const Row* const row =
            wanted[excerpt->records->steps[index]] != 0 ? search.row(*excerpt, index) : nullptr;
        return row == nullptr || visit(*row);
      };
      if (!(excerpt->gap ? visit(search.row(*excerpt->gap))
                         : excerpt->each(Direction::forward, visit_record)))
        return;
    }
  });
}

void fill_value(std::string_view message, pb::Value& value) {
  if (!value.ParseFromArray(message.data(), static_cast<int>(message.size()))) value.Clear();
}

void fill_record(const model::Catalog& catalog, const Row& row, pb::Record& record) {
  const Step& step = *row.step;
  const model::Detail& detail = *row.detail;
  const model::ChartDef& chart = catalog.chart(step.chart);
  // Most are empty, and protobuf would allocate even for those.
  const auto set = [&](std::string* (pb::Record::*field)(), std::string_view text) {
    if (!text.empty()) *(record.*field)() = text;
  };
  record.Clear();
  record.set_position(row.position);
  record.set_time(to_seconds(row.time));
  record.set_frame(row.frame);
  record.set_wall(to_seconds(row.wall));
  record.set_machine_id(raw(row.machine_id));
  set(&pb::Record::mutable_machine, row.machine);
  set(&pb::Record::mutable_chart, row.chart);
  record.set_kind(static_cast<pb::Kind>(step.kind));
  set(&pb::Record::mutable_from, row.from);
  set(&pb::Record::mutable_to, row.to);
  set(&pb::Record::mutable_event, row.event);
  record.set_reason(static_cast<pb::Reason>(step.reason));
  set(&pb::Record::mutable_by, detail.by);
  record.set_cause(static_cast<pb::Cause>(step.cause));
  record.set_edge(raw(step.edge));
  set(&pb::Record::mutable_file, step.file);
  record.set_line(step.line);
  for (const GuardResult& result : step.guards) {
    const EdgeDef& edge = chart.edge(result.edge);
    pb::Record::Guard& guard = *record.add_guards();
    guard.set_name(edge.guard);
    if (!edge.to.empty()) guard.set_to(std::string(chart.path(edge.to.front())));
    guard.set_passed(result.passed);
  }
  for (const model::Detail::Bid& offer : detail.bids) {
    pb::Record::Bid& bid = *record.add_bids();
    if (raw(offer.state) <= chart.states.size()) bid.set_state(std::string(chart.path(offer.state)));
    bid.set_bid(offer.bid);
  }
  if (!detail.value.empty()) fill_value(detail.value, *record.mutable_value());
  set(&pb::Record::mutable_text, step.kind == Kind::value ? catalog.value(step.value).name : detail.text);
  record.set_count(row.count);
  record.set_until(to_seconds(row.until));
  record.set_joined(step.joined);
}

}  // namespace statescope::query
