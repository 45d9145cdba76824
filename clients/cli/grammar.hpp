// The commands and their options, as data. arguments.cpp gives them to the parser.
#pragma once

#include <string>
#include <vector>

#include "clients/cli/failure.hpp"
#include "clients/cli/options.hpp"

namespace statescope::cli {

struct Parameter {
  // "-r,--recording" for an option, or "MACHINE" for an argument.
  const char* names = "";
  // What an option's value is called in the help. Empty for a flag or an argument.
  const char* value = "";
  const char* help = "";
  // Called once for each time that it is given. Throws Failure for a wrong value.
  void (*take)(Options& options, const std::string& text) = nullptr;
  // For an argument. Those that are not required come first, and are left out first.
  bool required = false;

  [[nodiscard]] bool is_argument() const { return names[0] != '-'; }
};

struct Command {
  const char* name = "";
  const char* help = "";
  std::vector<const char*> examples;
  Exit (*run)(const Options& options) = nullptr;
  std::vector<Parameter> parameters;
  std::vector<Command> subcommands;
  // Takes each argument beyond those declared, such as the further files of a shell's glob.
  void (*take_more)(Options& options, const std::string& text) = nullptr;
};

// `statescope` itself.
[[nodiscard]] Command grammar();

}  // namespace statescope::cli
