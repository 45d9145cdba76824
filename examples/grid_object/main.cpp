// An object on a grid, whose states bid for each trigger. Press Ctrl-C to stop it.
#include <statescope/statescope.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string_view>

#include "../game_loop.hpp"

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

// [bids]
struct Quiet : ss::Bidder {
  Quiet() : Bidder("Quiet") {}
  double bid(std::string_view trigger, const ss::Payload& /*data*/) override {
    return trigger == "Hush" ? 0 : -1;
  }
};

struct Noisy : ss::Bidder {
  Noisy() : Bidder("Noisy") {}
  double bid(std::string_view trigger, const ss::Payload& data) override {
    return trigger == "Bump" ? data.as<double>().value_or(1) : -1;
  }
  void enter(std::string_view /*trigger*/, const ss::Payload& data) override {
    volume = data.as<double>().value_or(1);
  }
  void update(double seconds) override { volume = std::max(0.0, volume - seconds); }
  void exit() override { volume = 0; }
  double volume = 0;
};
// [/bids]

ss::Coordinator::Observer announce(const char* change) {
  return [change](ss::Bidder& state) {
    std::printf("%s %s\n", change, state.name().c_str());
    std::fflush(stdout);
  };
}

}  // namespace

int main(int argc, char** argv) {
  example::Loop loop(argc, argv);
  ss::Scope scope({.game = "grid_object",
                   .allow_control = true,
                   .wait_when_full = loop.patience(),
                   .wait_for_breakpoints = 100ms});

  // [coordinator]
  const ss::CoordinatorChart chart("GridObject", {.start_up = "Quiet", .triggers = {"Bump", "Hush"}});
  Quiet quiet;
  Noisy noisy;
  ss::Coordinator crate(scope, chart, "crate");
  crate.on_registered = announce("registered");
  crate.on_unregistered = announce("unregistered");
  crate.on_entered = announce("entered");
  crate.on_exited = announce("exited");
  crate.add(quiet);
  crate.add(noisy);
  // [/coordinator]
  crate.expose(ss::Exposed("volume", &noisy.volume));
  crate.expose(ss::Exposed("noisy_enabled", &noisy.enabled).tunable());

  int frame = 0;
  loop.run(scope, [&](ss::Duration dt) {
    if (loop.happens(5s)) crate.send("Bump", loop.varied(1));
    // [triggers]
    switch (++frame % 600) {
      case 60:
        crate.send("Bump", 2.0);
        break;
      case 180:
        crate.send("Hush");
        break;
      case 300:
        crate.send("Bump", 3.0);
        break;
      case 420:
        crate.remove(noisy);
        break;  // It was active, so now no state is.
      case 450:
        crate.send("Bump", 1.0);
        break;  // Nothing bids, so nothing changes.
      case 480:
        crate.send("Hush");
        break;
      case 540:
        crate.add(noisy);
        break;
      default:
        break;
    }
    crate.update(dt);
    // [/triggers]
  });
}
