#include "tests/support/recorder.hpp"

#include <algorithm>
#include <utility>

#include "model/catalog_wire.hpp"
#include "model/detail.hpp"
#include "model/words.hpp"
#include "report/hub.hpp"

namespace statescope::test {
namespace {

std::shared_ptr<detail::Hub> logging_hub(ScopeOptions options,
                                         const std::shared_ptr<std::vector<std::string>>& log) {
  options.log = [log](std::string_view line) { log->emplace_back(line); };
  return std::make_shared<detail::Hub>(std::move(options));
}

}  // namespace

std::string Row::line() const {
  std::string out = (step.joined ? "+" : "") + (machine.empty() ? "game" : machine);
  const auto add = [&](std::string_view part) {
    if (!part.empty()) out.append(" ").append(part);
  };
  if (step.kind != Kind::transition) add(model::word(step.kind));
  const bool moves =
      step.kind == Kind::transition || step.kind == Kind::rewind || (!from.empty() && !to.empty());
  add(moves ? from + ">" + to : from + to);
  add(event);
  add(step.kind == Kind::value ? text + "=" + model::describe(value) : text);
  if (step.reason != Reason::none) add("(" + std::string(model::word(step.reason)) + ")");
  if (!by.empty()) add("by " + by);
  return out;
}

Recorder::Recorder(ScopeOptions options)
    : Recorder(std::move(options), std::make_shared<Log::element_type>()) {}

Recorder::Recorder(ScopeOptions options, const Log& logged)
    : Recorder(logging_hub(std::move(options), logged), logged) {}

Recorder::Recorder(const std::shared_ptr<detail::Hub>& hub, Log logged)
    : Scope(hub), own_hub_(hub), logged_(std::move(logged)) {}

detail::Inbox& Recorder::inbox() { return hub().inbox(); }

const model::Catalog& Recorder::catalog() {
  while (model::merge_catalog(catalog_, hub().definitions().message_from(definitions_))) {
  }
  return catalog_;
}

Row Recorder::row(const model::Records& records, std::uint32_t index) const {
  const Step& step = catalog_.step(records.step(index));
  const model::ChartDef& chart = catalog_.chart(step.chart);
  const model::Detail detail = model::read_detail(records.detail_of(index));
  const bool begins = raw(detail.machine) != 0;
  Row row{.time = records.stamp_of(index).time,
          .frame = records.stamp_of(index).frame,
          .wall = records.wall_of(index),
          .machine_id = begins ? detail.machine : machines_.facts(records.slots[index]).id,
          .machine = std::string(begins ? detail.name : machines_.facts(records.slots[index]).name),
          .step = step,
          .from = std::string(chart.path(step.from)),
          .to = std::string(chart.path(step.to)),
          .event = std::string(chart.event(step.event)),
          .text = std::string(step.kind == Kind::value ? catalog_.value(step.value).name : detail.text),
          .value = model::read_value(detail.value),
          .by = std::string(detail.by)};
  for (const GuardResult& guard : step.guards) {
    row.guards.push_back(chart.edge(guard.edge).guard + (guard.passed ? "=true" : "=false"));
  }
  for (const auto& bid : detail.bids)
    row.bids.push_back(std::string(chart.path(bid.state)) + "=" + model::describe(bid.bid));
  if (detail.sender) {
    row.sender = detail.sender->machine;
    row.sender_step = detail.sender->step;
  }
  return row;
}

void Recorder::read() {
  const model::Position end = hub().trace().collect().end;
  model::Records records;
  while (machines_.position < end) {
    const trace::Shipment shipment = hub().trace().from(machines_.position);
    if (!shipment.snapshot.empty()) throw std::runtime_error("the recorder's buffer overflowed");
    for (const auto& batch : shipment.batches) {
      model::decode_batch(batch, records);
      machines_.check(catalog(), records);
      machines_.apply(catalog_, records, 0, records.size(), model::Ahead([&](std::uint32_t index, Micros) {
                        const Row& added = rows_.emplace_back(row(records, index));
                        if (added.step.kind == Kind::began)
                          latest_[added.machine] = {added.machine_id, added.step.chart};
                      }));
    }
  }
  hub().trace().acknowledge(machines_.position);
}

std::vector<Row> Recorder::rows() {
  read();
  return std::exchange(rows_, {});
}

std::vector<std::string> Recorder::lines() {
  std::vector<std::string> all;
  for (const Row& row : rows()) all.push_back(row.line());
  return all;
}

std::vector<std::string> Recorder::states(std::string_view machine) {
  read();
  std::vector<std::string> paths;
  for (model::Slot slot = 1; slot < machines_.slot_count(); ++slot) {
    if (!machines_.live(slot) || machines_.facts(slot).name != machine) continue;
    for (const model::Leaf& leaf : machines_.leaves(slot)) {
      paths.emplace_back(catalog_.chart(machines_.cells()[slot].chart).path(leaf.state));
    }
  }
  std::ranges::sort(paths);
  return paths;
}

Reply Recorder::command(std::string_view machine, Verb verb, std::string name, Value value) {
  read();
  const auto [id, chart] =
      machine.empty() ? std::pair<MachineId, ChartId>() : latest_.at(std::string(machine));
  inbox().deliver({.id = ++commands_,
                   .deadline = Micros::max(),
                   .machines = {id},
                   .command = {verb, std::move(name), std::move(value), "qa"}});
  poll();
  const detail::Result result = inbox().take_answers().at(0).results.at(0);
  Reply reply{.outcome = result.outcome};
  for (const StateId state : result.states) reply.states.emplace_back(catalog().chart(chart).path(state));
  return reply;
}

}  // namespace statescope::test
