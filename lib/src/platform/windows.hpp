// The Windows API, with the UTF-8 that the rest of the code speaks. Only for files named windows*.cpp.
#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace statescope::platform {

// A game's code page is its own choice, so only the wide functions can be given any name.
[[nodiscard]] std::wstring wide(std::string_view text);

[[nodiscard]] inline std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Null for either of the values that mean failure.
[[nodiscard]] inline Handle own(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

}  // namespace statescope::platform
