// A game in a shared library, as an engine's editor loads and unloads one.
#include "statescope/machine.hpp"

// Returns how often the lamp was lit.
extern "C" __attribute__((visibility("default"))) int play(const char* url) {
  static int lit = 0;
  statescope::Scope scope({.url = url, .flush_timeout = std::chrono::milliseconds(0)});
  statescope::Chart<> chart("Lamp");
  chart.state("Off").on("Flip", "On");
  chart.state("On").on("Flip", "Off").on_enter([] { ++lit; });
  statescope::Machine<> lamp(scope, chart, "lamp");
  for (int flips = 0; flips < 6; ++flips) lamp.send("Flip");
  scope.shutdown();
  return lit;
}
