// The OpenAPI description of the HTTP API, made from the table of methods.
#pragma once

#include <string>

namespace statescope::cli {

[[nodiscard]] std::string openapi();

}  // namespace statescope::cli
