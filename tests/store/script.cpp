#include "tests/store/script.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

namespace statescope::test {

namespace fs = std::filesystem;

TempFolder::TempFolder()
    : path_(fs::temp_directory_path() / ("statescope test " + std::to_string(std::random_device()()))) {
  fs::create_directory(path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::permissions(path_, fs::perms::owner_all, ignored);
  fs::remove_all(path_, ignored);
}

std::vector<std::string> TempFolder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(path_)) found.push_back(entry.path().filename().string());
  std::ranges::sort(found);
  return found;
}

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void write_file(const fs::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

pb::GameMessage hello(const std::string& recording, const std::string& game) {
  auto message = parse<pb::GameMessage>(R"({"hello": {"protocol": 1, "allowControl": true}})");
  message.mutable_hello()->set_recording(recording);
  message.mutable_hello()->set_game(game);
  return message;
}

pb::GameMessage catalog() {
  return parse<pb::GameMessage>(R"({"catalog": {
    "charts": [{"id": 1, "name": "Light"}],
    "states": [{"chart": 1, "id": 1, "name": "Green"}, {"chart": 1, "id": 2, "name": "Orange"},
               {"chart": 1, "id": 3, "name": "Red"}],
    "events": [{"chart": 1, "id": 1, "name": "RedButton"}],
    "edges": [{"chart": 1, "id": 1, "to": [3], "event": 1}],
    "values": [{"id": 1, "chart": 1, "name": "speed"}],
    "steps": [{"id": 1, "chart": 1, "kind": "KIND_BEGAN", "to": 1},
              {"id": 2, "chart": 1, "kind": "KIND_TRANSITION", "from": 1, "to": 2},
              {"id": 3, "chart": 1, "kind": "KIND_TRANSITION", "from": 2, "to": 3},
              {"id": 4, "chart": 1, "kind": "KIND_TRANSITION", "from": 3, "to": 1},
              {"id": 5, "chart": 1, "kind": "KIND_ENDED"},
              {"id": 6, "chart": 1, "kind": "KIND_TRANSITION", "from": 1, "to": 3, "event": 1, "edge": 1},
              {"id": 7, "chart": 1, "kind": "KIND_VALUE", "value": 1}]}})");
}

Line begin(std::uint16_t slot, std::uint64_t id, const std::string& name) {
  return {slot, Does::begin, R"({"machine": )" + std::to_string(id) + R"(, "name": ")" + name + "\"}"};
}

pb::GameMessage batch(std::uint64_t position, std::uint64_t time, const std::vector<Line>& lines) {
  pb::GameMessage message;
  pb::Batch& batch = *message.mutable_batch();
  batch.set_position(position);
  for (const Line& line : lines) {
    if (!line.detail.empty()) {
      (*batch.add_details() = parse<pb::Detail>(line.detail)).set_index(batch.steps().size());
    }
    *batch.mutable_slots() += {static_cast<char>(line.slot), static_cast<char>(line.slot >> 8U)};
    *batch.mutable_steps() += static_cast<char>(line.step);
  }
  batch.add_counts(lines.size());
  batch.add_times(time);
  batch.add_frames(time);
  return message;
}

pb::GameMessage goodbye(std::uint64_t position) {
  pb::GameMessage message;
  message.mutable_goodbye()->set_position(position);
  return message;
}

std::string states_at(const store::View& view, model::Position position) {
  const model::Machines states = view.states_before(position);
  std::string text;
  for (model::Slot slot = 1; slot < states.slot_count(); ++slot) {
    if (!states.live(slot)) continue;
    text += (text.empty() ? "" : ", ") + states.facts(slot).name;
    if (states.leaves(slot).empty()) text += " ?";
    for (const model::Leaf& leaf : states.leaves(slot)) {
      text += " " + std::string(view.catalog().chart(states.cells()[slot].chart).path(leaf.state));
    }
  }
  return text;
}

}  // namespace statescope::test
