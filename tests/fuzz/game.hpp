// A small game with no connection, for the fuzzers of the library's own input.
#pragma once

#include <memory>
#include <string>

#include "report/hub.hpp"
#include "statescope/machine.hpp"

namespace statescope::fuzz {

class Game : public Scope {
 public:
  explicit Game(const std::shared_ptr<detail::Hub>& hub) : Scope(hub) {
    for (Walker* walker : {&north_, &south_}) {
      walker->machine.expose(Exposed("health", &walker->health).tunable(0, 100));
      walker->machine.expose(Exposed("speed", &walker->speed).tunable(0, 10));
      walker->machine.expose(Exposed("title", &walker->title).tunable());
    }
  }

  void play() {
    frame(0.5);
    north_.machine.update(0.5);
    south_.machine.send("Hit");
  }

 private:
  struct Walker {
    Walker(Scope& scope, const Chart<Walker>& chart, std::string_view name)
        : machine(scope, chart, *this, name) {}

    int health = 100;
    float speed = 1;
    std::string title;
    Machine<Walker> machine;
  };

  static Chart<Walker> walker_chart() {
    Chart<Walker> chart("Walker");
    chart.state("Alive").parallel().on("Fall", "Down");
    chart.state("Alive/Legs/Stand").after(std::chrono::seconds(1), "Walk");
    chart.state("Alive/Legs/Walk").after(std::chrono::seconds(1), "Stand");
    chart.state("Alive/Shield/Lowered").on("Hit", "Raised").then([](Walker& walker, Context& hit) {
      walker.health = hit.payload().as<int>().value_or(10);
    });
    chart.state("Alive/Shield/Raised").on("Hit", "Lowered");
    chart.state("Down").after(std::chrono::seconds(1), "Alive");
    return chart;
  }

  Chart<Walker> chart_ = walker_chart();
  Walker north_{*this, chart_, "north"};
  Walker south_{*this, chart_, "south"};
};

}  // namespace statescope::fuzz
