#include "c/boundary.hpp"

#include <array>

namespace statescope::c {
namespace {

// Nothing to destroy, so that a host can unload the library while its threads live on.
constinit thread_local std::array<char, 128> latest_error{};

}  // namespace

statescope_status fail(statescope_status status, const char* message) noexcept {
  latest_error[text_of(message).copy(latest_error.data(), latest_error.size() - 1)] = '\0';
  return status;
}

std::vector<std::string> names_of(const statescope_names& list) {
  std::vector<std::string> names;
  for (const char* name : list_of(list.names, list.count)) {
    require(name != nullptr, "a list holds a NULL name; is its count too large?");
    names.emplace_back(name);
  }
  return names;
}

}  // namespace statescope::c

int32_t statescope_abi() { return STATESCOPE_ABI; }

const char* statescope_error() { return statescope::c::latest_error.data(); }
