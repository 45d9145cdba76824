#include "server/export/row_format.hpp"

#include "model/detail.hpp"
#include "model/words.hpp"
#include "server/export/json_object.hpp"

namespace statescope::exports {
namespace {

std::string csv_value(const pb::Value& message) {
  const Value value = value_of(message);
  if (std::holds_alternative<std::monostate>(value)) return "";
  if (const auto* text = std::get_if<std::string>(&value)) return csv_field(*text);
  // A number keeps its minus sign.
  return model::as_number(value) ? model::describe(value) : csv_field(model::describe(value));
}

std::string csv_body(const pb::Record& record) {
  std::string out;
  for (const std::string_view field : std::initializer_list<std::string_view>{
           record.chart(), word(record.kind()), record.from(), record.to(), record.event(),
           word(record.reason()), record.by(), word(record.cause()), record.text()}) {
    out.append(csv_field(field)).append(1, ',');
  }
  return out + csv_value(record.value()) + ',' + std::to_string(record.count()) + ',';
}

std::string json_body(const pb::Record& record) {
  JsonObject body;
  body.text("chart", record.chart())
      .text("kind", word(record.kind()))
      .text("from", record.from())
      .text("to", record.to())
      .text("event", record.event())
      .text("reason", word(record.reason()))
      .text("by", record.by())
      .text("cause", word(record.cause()))
      .integer("count", record.count());
  if (record.count() > 1 || record.kind() == pb::KIND_GAP) body.seconds("until", record.until());
  if (record.joined()) body.flag("joined", true);
  if (!record.text().empty()) body.text("text", record.text());
  if (record.has_value()) body.json("value", json_value(value_of(record.value())));
  if (!record.file().empty()) body.text("file", record.file()).integer("line", record.line());
  if (!record.guards().empty()) {
    body.list("guards", record.guards(), [](const pb::Record::Guard& guard) {
      return JsonObject()
          .text("name", guard.name())
          .text("to", guard.to())
          .flag("passed", guard.passed())
          .str();
    });
  }
  if (!record.bids().empty()) {
    body.list("bids", record.bids(), [](const pb::Record::Bid& bid) {
      return JsonObject().text("state", bid.state()).json("bid", json_value(bid.bid())).str();
    });
  }
  return body.fields();
}

}  // namespace

const RowFormat csv_rows{
    .header =
        "time,frame,machine,chart,kind,from,to,event,reason,by,cause,text,value,count,machine_id,position\n",
    .stamp = [](double time,
                std::uint64_t frame) { return decimal_seconds(time) + ',' + std::to_string(frame) + ','; },
    .machine = [](std::string_view name) { return csv_field(name) + ','; },
    .body = csv_body,
    .append_ids =
        [](std::string& out, std::uint64_t machine_id, std::uint64_t position) {
          append_integer(out, machine_id);
          out += ',';
          append_integer(out, position);
        },
};

const RowFormat json_rows{
    .header = "",
    .stamp =
        [](double time, std::uint64_t frame) {
          return R"({"time":)" + decimal_seconds(time) + R"(,"frame":)" + std::to_string(frame);
        },
    .machine = [](std::string_view name) { return R"(,"machine":)" + json_string(name) + ','; },
    .body = json_body,
    .append_ids =
        [](std::string& out, std::uint64_t machine_id, std::uint64_t position) {
          out += R"(,"machine_id":)";
          append_integer(out, machine_id);
          out += R"(,"position":)";
          append_integer(out, position);
          out += '}';
        },
};

std::string RowFormat::row(const pb::Record& record) const {
  std::string out = stamp(record.time(), record.frame()) + machine(record.machine()) + body(record);
  append_ids(out, record.machine_id(), record.position());
  return out;
}

std::string_view word(pb::Kind kind) { return model::word(static_cast<Kind>(kind)); }
std::string_view word(pb::Cause cause) { return model::word(static_cast<Cause>(cause)); }
std::string_view word(pb::Reason reason) { return model::word(static_cast<Reason>(reason)); }

}  // namespace statescope::exports
