#include "clients/cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

#include "clients/cli/terminal.hpp"
#include "model/names.hpp"

namespace statescope::cli {
namespace {

std::vector<Parameter> arguments_of(const Command& command) {
  std::vector<Parameter> arguments;
  std::ranges::copy_if(command.parameters, std::back_inserter(arguments), &Parameter::is_argument);
  return arguments;
}

std::string full_name(const CLI::App& app) {
  return (app.get_parent() != nullptr ? full_name(*app.get_parent()) + ' ' : "") + app.get_name();
}

std::string footer(const Command& command) {
  std::string text = "Examples:\n";
  for (const char* example : command.examples) text.append("  statescope ").append(example).append(1, '\n');
  if (command.run == nullptr) {
    text +=
        "\nSTATESCOPE_URL names the server (default http://127.0.0.1:7867), STATESCOPE_TOKEN holds a token,\n"
        "and STATESCOPE_CA names a private authority's PEM file. Times: 90, 1.5s, 250ms, 1:30.\n"
        "Exit codes: 0 yes, 1 no (not taken, timed out, check failed), 2 error.\n";
  }
  text.pop_back();
  return text;
}

// Newer versions of CLI11 would fill the examples as one paragraph.
void keep_footer_as_it_is(auto& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); })
    formatter.enable_footer_formatting(false);
}

void declare(CLI::App& app, const Command& command, Options& options) {
  app.footer(footer(command));
  app.allow_extras();
  app.require_subcommand(0, 1);
  for (const Parameter& parameter : command.parameters) {
    const auto take = [&options, &parameter](const CLI::results_t& texts) {
      if (parameter.is_argument()) return true;
      for (const std::string& text : texts) parameter.take(options, text);
      return true;
    };
    CLI::Option* option = app.add_option(parameter.names, CLI::callback_t(take), parameter.help);
    if (parameter.is_argument()) continue;
    option->type_name(parameter.value)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (*parameter.value == '\0') option->expected(0)->disable_flag_override();
  }
  for (const Command& subcommand : command.subcommands) {
    declare(*app.add_subcommand(subcommand.name, subcommand.help), subcommand, options);
  }
}

void take_extras(const CLI::App& app, const Command& command, Options& options) {
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    const std::string name = extra.substr(0, extra.find('='));
    model::Nearest nearest(name);
    if (extra.starts_with('-')) {
      for (const CLI::Option* option : app.get_options()) {
        for (const std::string& known : option->get_lnames()) nearest.consider("--" + known);
      }
      throw Failure("`" + full_name(app) + "` has no option " + name + nearest.hint());
    }
    if (command.take_more != nullptr) {
      command.take_more(options, extra);
      continue;
    }
    for (const Command& subcommand : command.subcommands) nearest.consider(subcommand.name);
    if (!command.subcommands.empty()) throw Failure("no command " + in_quotes(extra) + nearest.hint());
    throw Failure(in_quotes(extra) +
                  " is one argument too many; quote globs and names with spaces, as in: statescope " +
                  command.examples[0]);
  }
}

// In `send --chart Enemy Alarm` the one argument is the event: the machine is what was left out.
void take_arguments(const CLI::App& app, const Command& command, Options& options) {
  const std::vector<Parameter> arguments = arguments_of(command);
  std::vector<std::string> given;
  for (const Parameter& argument : arguments) {
    for (const std::string& text : app.get_option(argument.names)->results()) given.push_back(text);
  }
  const bool needs_machine =
      std::ranges::any_of(arguments, &Parameter::required) && options.match.chart().empty();
  const std::size_t left_out =
      given.size() < arguments.size() && !arguments[0].required && !needs_machine ? 1 : 0;
  for (std::size_t i = left_out; i < arguments.size(); ++i) {
    if (i - left_out >= given.size()) {
      throw Failure("`" + full_name(app) + "` needs " + arguments[i].names + ", as in: statescope " +
                    command.examples[0]);
    }
    // An empty name, as from an unset variable, must not mean every machine.
    if (given[i - left_out].empty() && i == 0) throw Failure(std::string(arguments[i].names) + " is empty");
    arguments[i].take(options, given[i - left_out]);
  }
}

}  // namespace

const Command* read_arguments(const Command& top, int argc, const char* const* argv, Options& options) {
  CLI::App root(top.help, top.name);
  root.get_formatter()->column_width(28);
  root.get_formatter()->label("SUBCOMMAND", "COMMAND");
  keep_footer_as_it_is(*root.get_formatter());
  declare(root, top, options);
  root.set_version_flag("--version", "statescope " STATESCOPE_VERSION);
  if (argc > 1 && std::string_view(argv[1]) == "record") {
    // The game's own arguments are not ours to read.
    const auto* const mark = std::find(argv, argv + argc, std::string_view("--"));
    if (mark != argv + argc) options.program.assign(mark + 1, argv + argc);
    argc = static_cast<int>(mark - argv);
  }
  try {
    root.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    print(root.help());
    return nullptr;
  } catch (const CLI::CallForVersion& version) {
    print(std::string(version.what()) + '\n');
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw Failure(std::string(error.what()) + "; see --help");
  }

  const CLI::App* app = &root;
  const Command* command = &top;
  for (;;) {
    if (app == &root && root.remaining() == std::vector<std::string>{"help"}) break;
    take_extras(*app, *command, options);
    if (app->get_subcommands().empty()) break;
    app = app->get_subcommands()[0];
    command = &*std::ranges::find(command->subcommands, app->get_name(), &Command::name);
  }
  if (command->run == nullptr) {
    print(root.help());
    return nullptr;
  }
  take_arguments(*app, *command, options);
  return command;
}

}  // namespace statescope::cli
