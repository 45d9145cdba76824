// A game's messages for the server's tests, written as a game with no library would write them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/ingest/builder.hpp"
#include "server/json.hpp"

namespace statescope::test {

class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  // Sorted.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& bytes);

template <class Message>
[[nodiscard]] Message parse(const std::string& json) {
  Message message;
  from_json(json, message);
  return message;
}

// The steps of `catalog()`, whose chart Light goes from Green to Orange to Red.
enum class Does : std::uint8_t { begin = 1, green_orange, orange_red, red_green, end, green_red, speed };

struct Line {
  std::uint16_t slot = 0;
  Does step{};
  // A Detail in JSON.
  std::string detail;
};

[[nodiscard]] pb::GameMessage hello(const std::string& recording = "run-0001",
                                    const std::string& game = "city");
[[nodiscard]] pb::GameMessage catalog();
[[nodiscard]] Line begin(std::uint16_t slot, std::uint64_t id, const std::string& name);
// All at one time, in the frame of the same number.
[[nodiscard]] pb::GameMessage batch(std::uint64_t position, std::uint64_t time,
                                    const std::vector<Line>& lines);
[[nodiscard]] pb::GameMessage goodbye(std::uint64_t position);

// Such as "north Green, south Red", by slot. A machine whose state is unknown has "?".
[[nodiscard]] std::string states_at(const store::View& view, model::Position position);

}  // namespace statescope::test
