// A record as a line of CSV or JSON. `history --json` and the exports share it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "proto/pb.hpp"

namespace statescope::exports {

// A row is four parts end to end. Many rows share each of the first three, so an export spells them once.
struct RowFormat {
  std::string_view header;
  std::string (*stamp)(double time, std::uint64_t frame);
  std::string (*machine)(std::string_view name);
  std::string (*body)(const pb::Record& record);
  // Ends the row, but for its newline.
  void (*append_ids)(std::string& out, std::uint64_t machine_id, std::uint64_t position);

  [[nodiscard]] std::string row(const pb::Record& record) const;
};

extern const RowFormat csv_rows;
extern const RowFormat json_rows;

// The plain words of model/words.hpp, for the protocol's enumerations.
[[nodiscard]] std::string_view word(pb::Kind kind);
[[nodiscard]] std::string_view word(pb::Cause cause);
[[nodiscard]] std::string_view word(pb::Reason reason);

}  // namespace statescope::exports
