// Writes a recording, or part of one, in a format that other programs read.
#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "proto/pb.hpp"

namespace statescope::store {
class View;
}

namespace statescope::exports {

struct Format {
  std::string_view name;
  std::string_view content_type;
  // Such as ".csv".
  std::string_view extension;
};

// Throws Error, naming the nearest, if there is no such format.
[[nodiscard]] const Format& format(std::string_view name);
// The format that a file's extension implies, or null.
[[nodiscard]] const Format* format_of_extension(std::string_view extension);

// Takes the next bytes, which are never none, and how far the export has come, from 0 to 1. It may throw
// to end the export.
using Sink = std::function<void(std::string_view bytes, double done)>;

// Memory follows the number of live machines, not the length of the recording. A wrong request throws
// Error before the first byte. Throws Cancelled soon after a stop is asked for.
void write(store::View& view, const pb::ExportRequest& request, const Sink& sink,
           const std::stop_token& stop);

}  // namespace statescope::exports
