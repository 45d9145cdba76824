// A game for the debugger's tests. It does nothing until a line on its standard input orders it to, and
// answers the Nth order with a line that starts "N: ".
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "world.hpp"

namespace {

using namespace std::chrono_literals;

// Paces the frames too. A negative limit waits for ever.
bool order_arrives(int limit_ms) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  return poll(&input, 1, limit_ms) > 0;
}

// Unbuffered, so that `order_arrives` sees the next one.
std::string read_order() {
  std::string line;
  for (char c = 0; read(STDIN_FILENO, &c, 1) == 1;) {
    if (c == '\n') return line;
    line += c;
  }
  return "quit";
}

std::string yes_or_no(bool fact) { return fact ? "yes" : "no"; }

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> flags(argv + 1, argv + argc);
  const auto given = [&](const char* flag) { return std::ranges::count(flags, flag) != 0; };
  bool hooked = false;
  ss::ScopeOptions options{.game = "lab", .allow_control = !given("--no-control"), .flush_timeout = 60s};
  options.on_pause = [&](bool paused) { hooked = paused; };
  if (given("--wait-for-breakpoints")) options.wait_for_breakpoints = 60s;
  if (given("--small-buffer")) options.buffer_bytes = std::size_t{1} << 20U;
  ss::Scope scope(options);
  World world(scope);
  std::cout << "recording " << scope.recording() << '\n' << std::flush;

  std::string order;
  for (int number = 1; order != "quit"; ++number) {
    // "hold" stops the game's thread, as a long load would, until the next order.
    while (!order_arrives(order == "hold" ? -1 : 10)) world.frame();
    std::istringstream words(read_order());
    int count = 0;
    words >> order >> count;
    std::string answer;
    if (order == "state") answer = world.hero_state();
    if (order == "guard-runs") answer = std::to_string(world.guard_runs());
    if (order == "paused") answer = yes_or_no(scope.paused());
    if (order == "hooked") answer = yes_or_no(hooked);
    if (order == "walk") world.walk();
    if (order == "alert") world.alert();
    if (order == "drain") world.drain();
    if (order == "grow") world.grow();
    if (order == "pester") world.pester(count);
    if (order == "reload") world.reload(count);
    if (order == "churn") world.churn(count);
    std::cout << number << ": " << answer << '\n' << std::flush;
  }
}
