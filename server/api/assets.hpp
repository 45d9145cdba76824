// The dashboard's files, embedded by the build.
#pragma once

#include <span>
#include <string_view>

namespace statescope::api {

struct Asset {
  // Such as "/index.html".
  std::string_view path;
  std::string_view bytes;
};

[[nodiscard]] std::span<const Asset> assets();

}  // namespace statescope::api
