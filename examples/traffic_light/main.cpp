// A traffic light with a class for each state. Press Ctrl-C to stop it.
#include <statescope/statescope.hpp>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <functional>
#include <vector>

#include "../game_loop.hpp"

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

// [classes]
struct Crossing {
  const char* lamp = "off";
  // The game's own signal: anything may listen, and anything may press.
  std::vector<std::function<void()>> red_button_listeners;

  void press_red_button() const {
    for (const auto& listener : red_button_listeners) listener();
  }
};

struct Green : ss::State<Crossing> {
  void enter() override { owner().lamp = "green"; }
};

struct Orange : ss::State<Crossing> {
  void enter() override { lit_for = 0; }
  void update(double seconds) override {
    lit_for += seconds;
    owner().lamp = std::fmod(lit_for, 0.25) < 0.125 ? "orange" : "off";
  }
  double lit_for = 0;
};

struct Red : ss::State<Crossing> {
  // It listens even while inactive, so it forces: its own `go` would be refused as stale.
  void ready() override {
    owner().red_button_listeners.emplace_back([this] { machine().force("Red"); });
  }
  void enter() override { owner().lamp = "red"; }
};

ss::Chart<Crossing> traffic_light() {
  ss::Chart<Crossing> chart("TrafficLight");
  chart.state<Green>("Green").after(2s, "Orange");
  chart.state<Orange>("Orange").after(1s, "Red");
  chart.state<Red>("Red").after(2s, "Green");
  chart.any().on("RedButton", "Red");
  return chart;
}
// [/classes]

volatile std::sig_atomic_t pressed = 0;

}  // namespace

int main(int argc, char** argv) {
  example::Loop loop(argc, argv);
#ifdef SIGUSR1
  // Stands for a button in the game itself.
  std::signal(SIGUSR1, [](int) { pressed = 1; });
#endif

  ss::Scope scope({.game = "traffic_light",
                   .allow_control = true,
                   .wait_when_full = loop.patience(),
                   .wait_for_breakpoints = 100ms});
  ss::Chart<Crossing> chart = traffic_light();
  chart.on_transition([](ss::Context& change) {
    std::printf("%s\n", std::string(change.path(change.to())).c_str());
    std::fflush(stdout);
  });
  Crossing crossing;
  ss::Machine light(scope, chart, crossing, "north");

  loop.run(scope, [&](ss::Duration dt) {
    if (pressed != 0 || loop.happens(10s)) crossing.press_red_button();
    pressed = 0;
    light.update(dt);
  });
}
