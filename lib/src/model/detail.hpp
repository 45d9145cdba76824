// The protocol's Detail and Value messages. Readers throw Malformed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "statescope/definitions.hpp"
#include "statescope/value.hpp"

namespace statescope::model {

// Its views point into the bytes that it was read from. Text must be valid UTF-8 to be written.
struct Detail {
  struct Link {
    MachineId machine{};
    StepId step{};
    Micros time{};
  };
  struct Bid {
    StateId state{};
    double bid = 0;
  };

  MachineId machine{};
  std::string_view name;
  Supports supports;
  // A Value message.
  std::string_view value;
  std::string_view by;
  std::string_view text;
  std::optional<Link> sender;
  std::vector<Bid> bids;
};

void encode_detail(const Detail& detail, std::string& append_to);
[[nodiscard]] Detail read_detail(std::string_view message);

// Repairs and cuts text. No value gives no bytes.
void encode_value(const Value& value, std::string& append_to);
[[nodiscard]] Value read_value(std::string_view message);

// A boolean, integer or number as a number.
[[nodiscard]] std::optional<double> as_number(const Value& value);
// For people: 1.5, true, "text", (1, 2).
[[nodiscard]] std::string describe(const Value& value);

}  // namespace statescope::model
