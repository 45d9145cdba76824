#include <winsock2.h>

#include <csignal>

#include "platform/platform.hpp"
#include "platform/windows.hpp"
#include "server/platform/process.hpp"

namespace statescope::platform {
namespace {

// Windows ends the process as soon as this returns, or after five seconds.
BOOL WINAPI stop_serving(DWORD event) {
  if (event == CTRL_C_EVENT) return FALSE;
  std::raise(SIGTERM);
  Sleep(INFINITE);
  return TRUE;
}

// Ctrl-C and Ctrl-Break reach all who share the console, so the child has had them already.
BOOL WINAPI outlive_child(DWORD event) {
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

// As the C runtime of the child will split it again: backslashes count double only before a quote.
std::string as_argument(const std::string& text) {
  if (!text.empty() && text.find_first_of(" \t\n\v\"") == std::string::npos) return text;
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char byte : text) {
    if (byte == '"') quoted.append(backslashes + 1, '\\');
    backslashes = byte == '\\' ? backslashes + 1 : 0;
    quoted += byte;
  }
  return quoted.append(backslashes, '\\') + '"';
}

}  // namespace

void prepare_to_serve() { SetConsoleCtrlHandler(stop_serving, TRUE); }

// SO_REUSEADDR would let two servers listen on one port.
void prepare_to_listen(std::intptr_t socket) {
  const BOOL on = TRUE;
  setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on), sizeof on);
  keep_from_children(socket);
}

std::shared_ptr<void> free_in_background(const std::filesystem::path& /*file*/) { return nullptr; }

std::filesystem::path user_data_folder() { return wide(variable("LOCALAPPDATA")); }

int run_child(std::vector<std::string> arguments, const std::string& name, const std::string& value) {
  const std::string failure = "cannot run \"" + arguments[0] + '"';
  // cmd.exe, which runs a batch file, takes a slash for an option.
  arguments[0] = std::filesystem::path(arguments[0]).make_preferred().string();
  std::wstring line;
  for (const std::string& argument : arguments)
    line += (line.empty() ? L"" : L" ") + wide(as_argument(argument));
  SetEnvironmentVariableW(wide(name).c_str(), wide(value).c_str());
  SetConsoleCtrlHandler(outlive_child, TRUE);

  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &child) == 0)
    throw std::system_error(last_error(), failure);
  const Handle process(child.hProcess);
  const Handle thread(child.hThread);
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD code = 0;
  GetExitCodeProcess(child.hProcess, &code);
  return static_cast<int>(code);
}

}  // namespace statescope::platform
