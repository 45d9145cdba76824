// A door made through the C API, in a scope whose records and commands the test holds.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <memory>

#include "c/objects.hpp"
#include "tests/support/recorder.hpp"

namespace statescope::test {

class CGame : public testing::Test {
 protected:
  enum : std::uint8_t { closed, open, locked };

  CGame() {
    const auto object = std::make_shared<c::CScope>();
    object->scope = recorder;
    scope = c::scopes.add(object);
    static constexpr std::array states{"Closed", "Open", "Shut/Locked"};
    static constexpr std::array events{"Knock", "Push"};
    const statescope_shape shape{.states = {states.data(), states.size()},
                                 .events = {events.data(), events.size()}};
    chart = statescope_chart_create(scope, "Door", &shape);
    door = make("front");
    recorder->rows();
  }
  ~CGame() override { statescope_scope_destroy(scope); }

  // Machines get their ids from 1, in the order in which this makes them.
  statescope_probe make(const char* name) {
    const statescope_probe probe = statescope_probe_create(
        chart, name, STATESCOPE_CAN_SEND | STATESCOPE_CAN_FORCE | STATESCOPE_CAN_PAUSE, this);
    report(probe, closed);
    return probe;
  }

  static statescope_status report(statescope_probe probe, std::int32_t state) {
    return statescope_report(probe, state, nullptr, nullptr, 0);
  }

  std::shared_ptr<Recorder> recorder = std::make_shared<Recorder>();
  statescope_scope scope = 0;
  statescope_chart chart = 0;
  statescope_probe door = 0;
};

}  // namespace statescope::test
