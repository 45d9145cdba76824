#include "platform/windows.hpp"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <cerrno>
#include <cstdlib>

#include "server/platform/desktop.hpp"

namespace statescope::platform {
namespace {

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

}  // namespace

void prepare_streams() {
  for (std::FILE* const stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  if (!is_terminal(stdout) && !is_terminal(stderr)) return;
  // The console outlives this process.
  static const UINT code_page = GetConsoleOutputCP();
  static const auto restore = [] { SetConsoleOutputCP(code_page); };
  SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore);
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        restore();
        return FALSE;
      },
      TRUE);
}

// _isatty would also say so of NUL.
bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

bool takes_colour() {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stdout), &mode) != 0 &&
         SetConsoleMode(handle_of(stdout), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool pipe_is_closed() { return errno == EPIPE || _doserrno == ERROR_NO_DATA; }

bool take_own_console() {
  DWORD only = 0;
  if (!is_terminal(stdout) || GetConsoleProcessList(&only, 1) != 1) return false;
  DWORD mode = 0;
  if (GetConsoleMode(handle_of(stdin), &mode) != 0)
    SetConsoleMode(handle_of(stdin), (mode | ENABLE_EXTENDED_FLAGS) & ~DWORD{ENABLE_QUICK_EDIT_MODE});
  return true;
}

void show_in_browser(const std::string& url) {
  const std::wstring target = wide(url);
  SHELLEXECUTEINFOW request{};
  request.cbSize = sizeof request;
  // This process may end right away.
  request.fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI;
  request.lpVerb = L"open";
  request.lpFile = target.c_str();
  request.nShow = SW_SHOWNORMAL;
  ShellExecuteExW(&request);
}

}  // namespace statescope::platform
