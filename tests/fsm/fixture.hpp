// A chart whose states note their enters and exits, and a scope that keeps the records.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <utility>

#include "statescope/machine.hpp"
#include "tests/support/recorder.hpp"

namespace statescope::test {

using namespace std::chrono_literals;

template <class Texts>
std::string joined(const Texts& texts, std::string_view between = " ") {
  std::string all;
  for (const auto& text : texts) all.append(all.empty() ? "" : between).append(text);
  return all;
}

class Fixture : public testing::Test {
 protected:
  // Notes "+path" when it is entered and "-path" when it exits.
  StateBuilder<void> state(const std::string& path) {
    return chart.state(path).on_enter(note("+" + path)).on_exit(note("-" + path));
  }
  Context::Callback note(const std::string& text) {
    return [this, text](Context&) { noted.push_back(text); };
  }
  // Starts the machine "m", and forgets the calls and records of its start.
  Machine<>& start() {
    machine.emplace(scope, chart, "m");
    forget();
    return *machine;
  }
  void forget() {
    noted.clear();
    scope.rows();
  }

  // Each gives what is new since its last call.
  std::string calls() { return joined(std::exchange(noted, {})); }
  std::string records() { return joined(scope.lines(), "; "); }

  std::vector<std::string> noted;
  Recorder scope;
  Chart<> chart{"Test"};
  std::optional<Machine<>> machine;
};

}  // namespace statescope::test
