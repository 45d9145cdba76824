// Definitions to and from the protocol's Catalog message.
#pragma once

#include <string>
#include <string_view>

#include "model/catalog.hpp"

namespace statescope::model {

// Each gives a Catalog message with that one definition. Joined end to end, they are one message.
[[nodiscard]] std::string encode_chart(const Catalog& catalog, ChartId id);
[[nodiscard]] std::string encode_state(const Catalog& catalog, ChartId chart, StateId id);
[[nodiscard]] std::string encode_event(const Catalog& catalog, ChartId chart, EventId id);
[[nodiscard]] std::string encode_edge(const Catalog& catalog, ChartId chart, EdgeId id);
[[nodiscard]] std::string encode_value_def(const Catalog& catalog, ValueId id);
[[nodiscard]] std::string encode_step(const Catalog& catalog, StepId id);

// Adds the definitions of a Catalog message that are new, and says whether any was. When it throws
// Malformed some may have been added, so merge untrusted input into a copy.
bool merge_catalog(Catalog& catalog, std::string_view message);
// The same, taking about the memory that each new one needs from `room`, and throwing if that runs out.
bool merge_catalog(Catalog& catalog, std::string_view message, std::size_t& room);

}  // namespace statescope::model
