// Calls into each public class, and prints what its machines do: the same however the library was built.
#include <statescope/statescope.hpp>

#include <iostream>

namespace {

namespace ss = statescope;

void show(const ss::BasicMachine& machine) { std::cout << machine.state() << ' '; }

// The second time round, each edge takes the inline path.
void door(ss::Scope& scope) {
  ss::Chart<> chart("Door");
  const ss::EventId push = chart.event("Push");
  chart.state("Shut").on(push, "Ajar");
  chart.state("Ajar").on(push, "Open");
  chart.state("Open").on(push, "Shut").on_enter([] { std::cout << "creak "; });
  ss::Machine machine(scope, chart, "door");
  for (int i = 0; i < 6; ++i) {
    machine.send(push);
    show(machine);
  }

  ss::Checkpoint shut;
  machine.save(shut);
  machine.pause();
  machine.send(push);
  show(machine);
  machine.resume();
  show(machine);
  machine.restore(shut);
  show(machine);
}

struct Awake : ss::State<> {};
struct Asleep : ss::State<> {
  void update(double /*seconds*/) override { go<Awake>(); }
};

void sleeper(ss::Scope& scope) {
  ss::Chart<> chart("Sleeper");
  chart.state<Asleep>("Asleep");
  chart.state<Awake>("Awake");
  ss::Machine machine(scope, chart, "sleeper");
  int health = 3;
  machine.expose(ss::Exposed("health", &health));
  machine.update(0.1);
  show(machine);
}

struct Eager : ss::Bidder {
  Eager() : Bidder("Eager") {}
  double bid(std::string_view /*trigger*/, const ss::Payload& data) override {
    return data.as<int>().value_or(-1);
  }
};

void auction(ss::Scope& scope) {
  const ss::CoordinatorChart chart("Auction", {});
  ss::Coordinator coordinator(scope, chart, "auction");
  Eager eager;
  coordinator.add(eager);
  coordinator.send("Go", 1);
  show(coordinator);
}

void probed(ss::Scope& scope) {
  ss::Probe probe(ss::ProbeChart(scope, "Lamp"), "lamp");
  probe.allow_pause();
  probe.report("On");
  std::cout << (probe.may_step() ? "free" : "held") << '\n';
}

}  // namespace

int main() {
  ss::Scope scope({.game = "every_style", .wait_when_full = std::chrono::minutes(1)});
  scope.frame(0.1);
  for (const auto style : {door, sleeper, auction, probed}) style(scope);
}
