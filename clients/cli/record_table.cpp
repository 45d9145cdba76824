#include "clients/cli/record_table.hpp"

#include "server/export/row_format.hpp"
#include "server/export/text.hpp"
#include "server/query/brief.hpp"

namespace statescope::cli {
namespace {

constexpr double fold_seconds = 5;

Colour colour_of(pb::Kind kind) {
  switch (kind) {
    case pb::KIND_TRANSITION:
      return Colour::good;
    case pb::KIND_REFUSAL:
      return Colour::notice;
    case pb::KIND_GAP:
    case pb::KIND_BREAK:
      return Colour::bad;
    default:
      return Colour::plain;
  }
}

// All that the other columns leave out.
std::string remarks(const pb::Record& record) {
  std::string text;
  const auto add = [&](std::string_view part) {
    if (!part.empty()) text.append(text.empty() ? "" : "; ").append(part);
  };
  add(exports::word(record.reason()));
  if (record.cause() == pb::CAUSE_TIMER || record.cause() == pb::CAUSE_ALWAYS)
    add(exports::word(record.cause()));
  const std::string value = record.has_value() ? query::brief(exports::value_of(record.value())) : "";
  if (record.kind() == pb::KIND_VALUE) {
    add(record.text() + " = " + value);
  } else {
    if (record.text() != record.event()) add(record.text());
    add(value);
  }
  add(comma_list(record.guards(), [](const pb::Record::Guard& guard) {
    return guard.name() + (guard.passed() ? " passed" : " refused");
  }));
  add(comma_list(record.bids(), [](const pb::Record::Bid& bid) {
    return bid.state() + " bid " + query::brief(Value(bid.bid()));
  }));
  if (!record.file().empty()) {
    add(record.file().substr(record.file().find_last_of("/\\") + 1) + ':' + std::to_string(record.line()));
  }
  if (!record.by().empty()) add("by " + record.by());
  if (record.kind() == pb::KIND_GAP || record.count() > 1) {
    add(std::to_string(record.count()) +
        (record.kind() == pb::KIND_GAP ? " records missing until " : " times until ") +
        short_seconds(record.until()));
  }
  return text;
}

std::vector<Cell> record_cells(const pb::Record& record) {
  return {{short_seconds(record.time())},
          {std::to_string(record.frame()), Colour::dim},
          {record.machine()},
          {std::string(exports::word(record.kind())), colour_of(record.kind())},
          {record.from()},
          {record.to()},
          {record.event()},
          {remarks(record)}};
}

}  // namespace

RecordTable::RecordTable(bool json)
    : Table(json, {{"TIME", true, 7},
                   {"FRAME", true},
                   {"MACHINE"},
                   {"KIND", false, 10},
                   {"FROM", false, 8},
                   {"TO", false, 8},
                   {"EVENT"},
                   {"WHY"}}) {}

void RecordTable::add_record(const pb::Record& record) {
  add(record, [](const pb::Record& row) { return exports::json_rows.row(row); }, record_cells);
}

std::vector<pb::Record> RepeatFolder::take(const pb::Record& record) {
  std::vector<pb::Record> rows;
  if (record.kind() != pb::KIND_REFUSAL) {
    auto held = held_.lower_bound({record.machine_id(), ""});
    for (; held != held_.end() && held->first.first == record.machine_id(); held = held_.erase(held)) {
      if (held->second.repeats) rows.push_back(*held->second.repeats);
    }
  } else if (record.by().empty()) {
    pb::Record shape = record;
    shape.clear_value();
    shape.clear_until();
    shape.set_count(1);
    const auto [held, first] = held_.try_emplace({record.machine_id(), exports::json_rows.body(shape)},
                                                 Held{.shown_at = record.time()});
    if (!first) {
      std::optional<pb::Record>& repeats = held->second.repeats;
      const std::uint64_t before = repeats ? repeats->count() : 0;
      if (!repeats) repeats = record;
      repeats->set_count(before + record.count());
      repeats->set_until(record.until());
      return rows;
    }
  }
  rows.push_back(record);
  return rows;
}

std::vector<pb::Record> RepeatFolder::due(double time) {
  std::vector<pb::Record> rows;
  for (auto held = held_.begin(); held != held_.end();) {
    Held& entry = held->second;
    if (time < entry.shown_at + fold_seconds) {
      ++held;
    } else if (entry.repeats) {
      rows.push_back(*entry.repeats);
      entry = {.shown_at = time};
      ++held;
    } else {
      held = held_.erase(held);
    }
  }
  return rows;
}

}  // namespace statescope::cli
