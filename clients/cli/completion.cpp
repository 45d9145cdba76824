#include "clients/cli/completion.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "clients/cli/terminal.hpp"

namespace statescope::cli {
namespace {

std::vector<std::string> spellings_of(const Parameter& option) {
  std::vector<std::string> spellings;
  std::istringstream names(option.names);
  for (std::string name; std::getline(names, name, ',');) spellings.push_back(name);
  return spellings;
}

// Null for a flag, and for any word that is no option.
const Parameter* option_with_value(const Command& command, std::string_view word) {
  for (const Parameter& parameter : command.parameters) {
    if (*parameter.value != '\0' && std::ranges::count(spellings_of(parameter), word) != 0) return &parameter;
  }
  return nullptr;
}

bool takes_path(const Parameter& parameter) {
  const auto has = [](std::string_view text, std::string_view part) { return text.find(part) != text.npos; };
  if (parameter.is_argument()) return has(parameter.names, "FILE") || has(parameter.help, "file");
  return has(parameter.value, "FILE") || has(parameter.value, "DIR");
}

bool has_path_argument(const Command& command) {
  return command.take_more != nullptr || std::ranges::any_of(command.parameters, [](const Parameter& one) {
           return one.is_argument() && takes_path(one);
         });
}

}  // namespace

Exit complete(const Command& top, std::span<const std::string_view> words) {
  if (words.empty()) return Exit::yes;
  const Command* command = &top;
  const Parameter* awaited = nullptr;
  for (const std::string_view word : words.first(words.size() - 1)) {
    if (word == "--") return Exit::no;
    if (awaited != nullptr) {
      // bash splits --data=DIR into three words.
      if (word != "=") awaited = nullptr;
      continue;
    }
    awaited = option_with_value(*command, word);
    const auto inner =
        std::ranges::find_if(command->subcommands, [&](const Command& one) { return one.name == word; });
    if (inner != command->subcommands.end()) command = &*inner;
  }
  if (awaited != nullptr) return takes_path(*awaited) ? Exit::no : Exit::yes;

  const std::string_view typed = words.back();
  const auto offer = [&](const std::string& word, const char* help) {
    if (word.starts_with(typed)) print(word + '\t' + help + '\n');
  };
  if (!typed.starts_with('-')) {
    for (const Command& inner : command->subcommands) offer(inner.name, inner.help);
    return has_path_argument(*command) ? Exit::no : Exit::yes;
  }
  for (const Parameter& parameter : command->parameters) {
    for (const std::string& spelling : spellings_of(parameter)) offer(spelling, parameter.help);
  }
  offer("--help", "Show the options, with examples");
  if (command == &top) offer("--version", "Show the version");
  return Exit::yes;
}

}  // namespace statescope::cli
