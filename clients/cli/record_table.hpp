// Records as `history` and `watch` show them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clients/cli/table.hpp"
#include "proto/pb.hpp"

namespace statescope::cli {

class RecordTable : public Table {
 public:
  explicit RecordTable(bool json);

  void add_record(const pb::Record& record);
};

// Keeps a refusal that comes every frame from flooding a live view. The first is shown at once; its
// repeats become one counted row when the machine changes, or after a few seconds of game time.
class RepeatFolder {
 public:
  // Gives the rows to show now.
  [[nodiscard]] std::vector<pb::Record> take(const pb::Record& record);
  // Gives the repeats that have waited long enough by this time, and forgets refusals that have stopped.
  [[nodiscard]] std::vector<pb::Record> due(double time);

 private:
  struct Held {
    double shown_at = 0;
    std::optional<pb::Record> repeats;
  };

  // By machine, and by what makes two refusals the same.
  std::map<std::pair<std::uint64_t, std::string>, Held> held_;
};

}  // namespace statescope::cli
