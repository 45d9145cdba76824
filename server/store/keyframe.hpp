// The states of all machines as compressed parts of a file. Unpacking throws as in parts.hpp.
#pragma once

#include <functional>

#include "server/store/parts.hpp"

namespace statescope::store {

// A keyframe names a part for each page of facts, since most pages are the same as in the one before.
[[nodiscard]] std::string pack_facts(const model::Machines::Page& page);
[[nodiscard]] std::string pack_keyframe(const model::Machines& states, std::span<const PartId> pages);
[[nodiscard]] model::Machines unpack_keyframe(std::string_view part, const Block& block,
                                              const model::Catalog& catalog,
                                              const std::function<std::string(PartId)>& read_part);

}  // namespace statescope::store
