// The queries behind `answer`, and the parts that several of them share.
#pragma once

#include <cstdint>
#include <vector>

#include "server/query/reader.hpp"
#include "server/query/walk.hpp"

namespace statescope::query {

inline constexpr std::uint32_t most_rows = 100'000;
inline constexpr std::uint32_t usual_pixels = 1'000;
inline constexpr std::uint32_t most_pixels = 8'192;

void charts(const Reader& reader, const pb::ChartsRequest& request, pb::ChartsReply& reply);
void machines(const Reader& reader, const pb::MachinesRequest& request, pb::MachinesReply& reply);
void records(const Reader& reader, const pb::RecordsRequest& request, pb::RecordsReply& reply);
void inspect(const Reader& reader, Position position, pb::InspectReply& reply);
void why(const Reader& reader, const pb::WhyRequest& request, pb::WhyReply& reply);
void lanes(const Reader& reader, const pb::LanesRequest& request, pb::LanesReply& reply);
void population(const Reader& reader, const pb::PopulationRequest& request, pb::PopulationReply& reply);
void stats(const Reader& reader, const pb::StatsRequest& request, pb::StatsReply& reply);
void bookmarks(const Reader& reader, pb::BookmarksReply& reply);

// `records` within a window, which stands in for the request's range.
void records_in(const Reader& reader, Window window, const pb::RecordsRequest& request,
                pb::RecordsReply& reply);

// All but its leaves and values.
void fill_machine(const model::Catalog& catalog, const model::Machines& states, Slot slot,
                  pb::MachineInfo& out);
// Its leaves and, if asked for, its values.
void fill_states(const model::Catalog& catalog, const model::Machines& states, Slot slot, bool values,
                 pb::MachineInfo& out);

// The region that is drawn on a row of its own and holds this state, or none. A parallel state's first
// region shares its parent's row. Indexed by state id.
[[nodiscard]] std::vector<StateId> row_regions(const model::ChartDef& chart);

}  // namespace statescope::query
