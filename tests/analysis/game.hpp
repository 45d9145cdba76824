// A game that plays straight into a recording, at 60 frames a second of game time and as fast as it can.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/detail.hpp"
#include "server/ingest/builder.hpp"

namespace statescope::test {

using model::Slot;

// It has one chart, "Enemy". Machines are named by their slots, which are never used again.
class Game {
 public:
  explicit Game(const std::string& build = "");
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  // Called after each frame that starts a new second of game time.
  std::function<void(std::int64_t second)> each_second;

  // Each is made on first use, a state with these settings.
  StateId state(const std::string& path, StateDef settings = {});
  EventId event(const std::string& name);
  EdgeId edge(const std::string& from, const std::string& to, const std::string& event,
              EdgeDef settings = {});
  StepId step(Step step);

  Slot begin(const std::string& name, const std::string& path, Supports supports = {});
  // From the machine's latest leaf.
  void go(Slot slot, const std::string& path, Step settings = {});
  void add(Slot slot, const Step& step, const model::Detail& detail = {});
  void add(Slot slot, StepId step) {
    batch_.slots.push_back(slot);
    batch_.steps.push_back(raw(step));
  }
  void end(Slot slot) { add(slot, {.kind = Kind::ended}); }

  void frame(Micros length = Micros(16'667));
  // Runs frames for this many seconds.
  void wait(double seconds);
  // Sends the records so far. Those from then until `drop` are lost.
  void send();
  void drop();

  [[nodiscard]] store::View view();
  // Gives the closed file.
  [[nodiscard]] std::filesystem::path close();

 private:
  void define();

  std::filesystem::path folder_;
  std::unique_ptr<ingest::Builder> builder_;
  model::Catalog catalog_;
  ChartId chart_ = catalog_.add_chart("Enemy");
  std::string definitions_;
  std::unordered_map<Step, StepId, model::StepHash> steps_;
  std::vector<StateId> leaves_{1};
  model::Records batch_;
  Micros time_{};
  std::uint64_t frame_ = 0;
};

// Asks in protobuf's text format. The recordings' ids are "0", "1" and so on, and "0" is the newest.
pb::Reply analyse(const std::vector<store::View>& views, const std::string& request);
pb::CheckReply check(const store::View& view, const std::string& rules);
// Each finding as its kind and machine, such as "stuck enemy/7".
std::vector<std::string> findings(const store::View& view);

}  // namespace statescope::test
