// Many cheap games in one process, each with a scope and a connection of its own: swarm GAMES SECONDS.
// It prints each one's recording and its number of transitions, and fails unless the server took them all.
#include <statescope/machine.hpp>

#include <deque>
#include <iostream>
#include <thread>

namespace {

namespace ss = statescope;
using namespace std::chrono_literals;

constexpr int frames_a_second = 2;
constexpr std::size_t lamps_a_game = 500;

struct Lamp {};

class Hall {
 public:
  explicit Hall(const ss::Chart<Lamp>& chart) : chart_(chart) {
    while (lamps_.size() < lamps_a_game) add_lamp();
  }

  // Each lamp changes once, and one is replaced.
  void play_frame() {
    scope_.frame(1.0 / frames_a_second);
    for (ss::Machine<Lamp>& lamp : lamps_) lamp.send(ss::EventId{1});
    transitions_ += lamps_.size();
    lamps_.pop_front();
    add_lamp();
  }

  bool finish() {
    std::cout << scope_.recording() << ' ' << transitions_ << '\n';
    return scope_.shutdown();
  }

 private:
  void add_lamp() { lamps_.emplace_back(scope_, chart_, lamp_, "lamp/" + std::to_string(made_++)); }

  const ss::Chart<Lamp>& chart_;
  ss::Scope scope_{{.game = "swarm", .buffer_bytes = std::size_t{1} << 20U, .flush_timeout = 120s}};
  Lamp lamp_;
  std::deque<ss::Machine<Lamp>> lamps_;
  std::size_t made_ = 0;
  std::size_t transitions_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  ss::Chart<Lamp> chart("Lamp");
  chart.state("Off").on("Switch", "On");
  chart.state("On").on("Switch", "Off");
  std::deque<Hall> halls;
  while (halls.size() < std::stoul(argv[1])) halls.emplace_back(chart);

  const auto start = std::chrono::steady_clock::now();
  const auto end = start + std::chrono::seconds(std::stoi(argv[2]));
  for (int frame = 1; std::chrono::steady_clock::now() < end; ++frame) {
    for (Hall& hall : halls) hall.play_frame();
    std::this_thread::sleep_until(start + frame * 1000ms / frames_a_second);
  }
  bool whole = true;
  for (Hall& hall : halls) whole = hall.finish() && whole;
  return whole ? 0 : 1;
}
