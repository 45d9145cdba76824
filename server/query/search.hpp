// Turns a Match into a walk, and the walk's records into rows.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "server/query/scan.hpp"
#include "server/query/walk.hpp"

namespace statescope::query {

// Knows which machine each slot stands for, one block at a time.
class Roster {
 public:
  explicit Roster(const Reader& reader) : reader_(reader) {}

  // Sets the row's machine from its slot and position, which lies in `block`.
  void identify(const model::Records& block, Row& row);

 private:
  struct Newcomer {
    Position position = 0;
    MachineId id{};
    std::string name;
  };

  void enter(const model::Records& block);
  [[nodiscard]] bool same_machines(std::size_t block, std::size_t other) const;

  const Reader& reader_;
  StepSet comings_and_goings_;
  Window window_;
  std::size_t block_ = 0;
  // The machines as the block starts; their leaves may be those of another moment.
  std::optional<model::Machines> states_;
  std::unordered_map<Slot, std::vector<Newcomer>> newcomers_;
};

class Search {
 public:
  // Throws Error for a name that the recording does not know.
  Search(const Reader& reader, const pb::Match& match);

  [[nodiscard]] const StepSet& steps() const noexcept { return steps_; }
  [[nodiscard]] Walk walk(Window window, Direction direction) const;

  // The row of a record whose step is among `steps()`, or null if the rest of the match rules it out. It
  // lasts until the next call.
  [[nodiscard]] const Row* row(const Excerpt& excerpt, std::uint32_t index);
  [[nodiscard]] Row row(const store::Gap& gap) const;

 private:
  void choose_machines(const std::string& pattern);
  [[nodiscard]] bool identify(const Excerpt& excerpt);

  const Reader& reader_;
  StepSet steps_;
  bool all_values_ = false;
  // Machines are chosen, and the match takes pauses of the whole game.
  bool game_pauses_ = false;
  // The machines by slot, if they are few; else a glob, or nothing, that the roster's names are held against.
  std::optional<std::unordered_map<Slot, std::vector<store::Life>>> lives_;
  std::string glob_;
  Roster roster_;
  // Where the last row's stamp was, since the next row's is usually the same.
  std::size_t stamp_ = 0;
  model::Detail detail_;
  Row row_;
};

void fill_value(std::string_view message, pb::Value& value);

}  // namespace statescope::query
