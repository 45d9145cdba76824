// What each function of the C API needs at the border: no exceptions outward, and C's arguments inward.
#pragma once

#include <exception>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "statescope/statescope.h"

namespace statescope::c {

// Keeps the message for statescope_error.
statescope_status fail(statescope_status status, const char* message) noexcept;

// Gives what `call` does, or the status of its exception: std::invalid_argument is the caller's mistake.
template <class Call>
statescope_status guarded(Call call) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return STATESCOPE_OK;
    } else {
      return call();
    }
  } catch (const std::invalid_argument& error) {
    return fail(STATESCOPE_INVALID, error.what());
  } catch (const std::exception& error) {
    return fail(STATESCOPE_FAILED, error.what());
  } catch (...) {
    return fail(STATESCOPE_FAILED, "an unknown exception");
  }
}

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

[[nodiscard]] inline std::string_view text_of(const char* text) noexcept {
  return text == nullptr ? std::string_view() : text;
}

template <class T>
[[nodiscard]] std::span<const T> list_of(const T* items, std::size_t count) {
  require(items != nullptr || count == 0, "a list is NULL, but its count is not 0");
  return {items, count};
}

[[nodiscard]] std::vector<std::string> names_of(const statescope_names& list);

}  // namespace statescope::c
