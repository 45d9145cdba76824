// The crowd workload recorded by Tracy in its cheapest way: one plot value for each transition.
#include <tracy/Tracy.hpp>

#include "examples/crowd/run.hpp"
#include "tests/bench/table_game.hpp"

#if !defined(TRACY_ONLY_LOCALHOST) || !defined(TRACY_NO_BROADCAST)
#error \
    "Tracy must be built with TRACY_ONLY_LOCALHOST and TRACY_NO_BROADCAST, or it opens itself to the network"
#endif

int main(int argc, char** argv) {
  crowd::Settings settings;
  CLI::App app("The crowd workload, recorded by tracy-capture");
  crowd::add_flags(app, settings);
  CLI11_PARSE(app, argc, argv);

  crowd::Script script = crowd::write_script(settings);
  bench::TableGame game(settings);
  while (!TracyIsConnected) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  crowd::Run run(settings);
  run.play(script.cues, [&](std::span<const crowd::Cue> cues) {
    for (const crowd::Cue cue : cues) TracyPlot("enemy", std::int64_t{cue.machine()} * 8 + game.send(cue));
    return true;
  });
  tracy::GetProfiler().RequestShutdown();
  while (!tracy::GetProfiler().HasShutdownFinished())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  run.report();
  return game.states == script.last ? 0 : 1;
}
