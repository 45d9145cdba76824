// A trace with machines to step, and a reader that checks what comes out of it.
#pragma once

#include <gtest/gtest.h>

#include <mutex>
#include <vector>

#include "model/detail.hpp"
#include "model/limits.hpp"
#include "model/snapshot.hpp"
#include "model/stream.hpp"
#include "trace/trace.hpp"

namespace statescope::trace {

// Machines that go round a ring of states, so that a record that is lost, repeated or out of order shows.
class Ring {
 public:
  static constexpr std::uint32_t states = 61;

  Ring(const Trace::Options& options, std::uint32_t count) : trace(options), machines_(count + 1) {
    Definitions& definitions = trace.definitions();
    const ChartId chart = definitions.add_chart("Ring");
    for (std::uint32_t i = 0; i < states; ++i) definitions.add_state(chart, {.name = std::to_string(i)});
    for (std::uint32_t i = 1; i <= states; ++i) {
      definitions.intern({.chart = chart, .from = StateId{i}, .to = StateId{i % states + 1}});
    }
    const StepId began = definitions.intern({.chart = chart, .kind = Kind::began, .to = StateId{1}});
    catalog_ = definitions.read([](const model::Catalog& catalog) { return catalog; });
    for (model::Slot slot = 1; slot <= count; ++slot) {
      std::string detail;
      model::encode_detail({.machine = MachineId{slot}}, detail);
      const Entry entry{detail::record_word(slot, began), detail};
      trace.lanes().append(machines_[slot].ticket, {&entry, 1}, true);
    }
    trace.lanes().tick(std::chrono::milliseconds(1), {});
  }

  // Any thread may step any machine, one thread at a time.
  void step(model::Slot slot) {
    Machine& machine = machines_[slot];
    const std::lock_guard lock(machine.mutex);
    const Word word = detail::record_word(slot, StepId{machine.steps++ % states + 1});
    ASSERT_TRUE(detail::try_append(trace.lanes(), machine.ticket, word));
  }

  // Takes and acknowledges all that there is, as a server would.
  void drain() {
    const model::Position end = trace.collect().end;
    while (seen.position < end) {
      const Shipment shipment = trace.from(seen.position);
      for (const std::string& part : shipment.snapshot) take_snapshot(part);
      for (const std::string& batch : shipment.batches) take(batch);
      trace.acknowledge(seen.position);
    }
  }

  // Takes what another ring's spool gave.
  void take(const std::vector<model::Message>& messages) {
    for (const model::Message& message : messages) {
      if (message.field == model::Envelope::snapshot) take_snapshot(message.body);
      if (message.field == model::Envelope::batch) take(message.body);
    }
    EXPECT_EQ(out_of_order_, 0);
  }

  void expect_every_state_right() {
    for (model::Slot slot = 1; slot < machines_.size(); ++slot) {
      ASSERT_EQ(raw(seen.cells()[slot].leaf), machines_[slot].steps % states + 1);
    }
    EXPECT_EQ(out_of_order_, 0);
  }

  Trace trace;
  model::Machines seen;
  model::Records last;
  std::uint64_t dropped = 0;

 private:
  struct Machine {
    std::mutex mutex;
    std::uint64_t ticket = 0;
    std::uint32_t steps = 0;
  };

  void take_snapshot(const std::string& part) {
    if (!snapshot_.take(catalog_, part)) return;
    dropped += snapshot_.machines().position - seen.position;
    seen = snapshot_.machines();
  }

  void take(const std::string& batch) {
    EXPECT_LT(batch.size(), model::max_message_bytes - 32);
    model::decode_batch(batch, last);
    ASSERT_EQ(last.first, seen.position);
    seen.check(catalog_, last);
    seen.apply(catalog_, last, 0, last.size(), model::Ahead([&](std::uint32_t index, Micros) {
                 const model::Move& move = catalog_.moves()[last.steps[index]];
                 if (move.simple && seen.cells()[last.slots[index]].leaf != move.from) ++out_of_order_;
               }));
  }

  std::vector<Machine> machines_;
  model::Catalog catalog_;
  model::SnapshotReader snapshot_;
  std::uint64_t out_of_order_ = 0;
};

}  // namespace statescope::trace
