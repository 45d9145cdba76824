#include <cstdio>
#include <exception>
#include <string_view>
#include <vector>

#include "clients/cli/arguments.hpp"
#include "clients/cli/commands.hpp"
#include "clients/cli/completion.hpp"
#include "clients/cli/terminal.hpp"
#include "server/platform/desktop.hpp"

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#endif

int main(int argc, char** argv) {
  using namespace statescope::cli;
  statescope::platform::prepare_streams();
  const bool double_clicked = argc == 1 && statescope::platform::take_own_console();
  // protobuf would print a line of its own for each wrong message, which we report anyway.
#if GOOGLE_PROTOBUF_VERSION < 4022000
  google::protobuf::SetLogHandler(nullptr);
#else
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#endif
  try {
    if (double_clicked) return static_cast<int>(show_dashboard());
    const Command top = grammar();
    if (argc > 1 && std::string_view(argv[1]) == "--complete") {
      return static_cast<int>(complete(top, std::vector<std::string_view>(argv + 2, argv + argc)));
    }
    Options options;
    const Command* command = read_arguments(top, argc, argv, options);
    return static_cast<int>(command != nullptr ? command->run(options) : Exit::yes);
  } catch (const ClosedPipe&) {
    return static_cast<int>(Exit::yes);
  } catch (const std::exception& failure) {
    tell(failure.what());
    if (double_clicked) {
      tell("press Enter to close this window");
      static_cast<void>(std::getchar());
    }
    return static_cast<int>(Exit::error);
  }
}
