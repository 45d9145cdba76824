// A worker's day, with states that ask for each other by name. Press Ctrl-C to stop it.
#include <statescope/statescope.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "../game_loop.hpp"

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

// [names]
struct Worker {
  // Metres left to walk. The game's navigation counts it down.
  double route = 0;
  int days = 0;
};

ss::Chart<Worker> workers_day() {
  ss::Chart<Worker> chart("Worker");
  chart.state("wake_up").on_enter([](Worker& worker, ss::Context& state) {
    ++worker.days;
    // It leaves inside its own enter, and letter case does not matter.
    state.go("Working");
  });
  chart.state("working")
      .on_enter([](Worker& worker, ss::Context& state) {
        worker.route = 2;
        // The shift ends sooner, so this never runs.
        state.after(10s, [](ss::Context&) { std::puts("overtime"); });
      })
      .on("navigation_finished")
      .then([](ss::Context& state) { state.after(2s, [](ss::Context& later) { later.go("good_night"); }); });
  chart.state("good_night")
      .on_enter([](Worker& worker) { worker.route = 2; })
      .on("navigation_finished")
      .then([](ss::Context& state) { state.after(1s, [](ss::Context& later) { later.go("WAKE_UP"); }); });
  return chart;
}
// [/names]

}  // namespace

int main(int argc, char** argv) {
  example::Loop loop(argc, argv);
  ss::Scope scope({.game = "worker",
                   .allow_control = true,
                   .wait_when_full = loop.patience(),
                   .wait_for_breakpoints = 100ms});
  Worker worker;
  ss::Machine day(scope, workers_day(), worker, "worker", ss::Start::later);
  day.expose(ss::Exposed("days", &worker.days));
  day.expose(ss::Exposed("route", &worker.route));

  const double pace = loop.varied(2);
  int frame = 0;
  loop.run(scope, [&](ss::Duration dt) {
    if (++frame == 30) {
      scope.bookmark("navigation ready");
      // [late]
      day.start();
      day.force("lunch");    // Refused: unknown state.
      day.force("working");  // Refused: already there.
      // [/late]
    }
    if (worker.route > 0 && !day.paused()) {
      worker.route = std::max(0.0, worker.route - pace * dt.seconds());
      if (worker.route == 0) day.send("navigation_finished");
    }
    day.update(dt);
  });
}
