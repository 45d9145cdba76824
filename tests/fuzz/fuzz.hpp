// What each fuzzer defines, and what they share.
#pragma once

#include <filesystem>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

namespace statescope::fuzz {

// Valid inputs. They are written to the folder that STATESCOPE_FUZZ_SEEDS names.
[[nodiscard]] std::vector<std::string> seeds();
// An exception that leaves it is a finding.
void run(std::string_view input);

// Stops with a finding.
void expect(bool holds, std::source_location where = std::source_location::current());

// An input that stands for several messages has a mark between them, which survives more mutations than a
// length.
[[nodiscard]] std::string joined(const std::vector<std::string>& pieces);
[[nodiscard]] std::vector<std::string> pieces_of(std::string_view input);

// A piece that starts with "{" is JSON, and any other is protobuf already. Each throws Error for wrong JSON.
[[nodiscard]] std::string game_message(const std::string& piece);
[[nodiscard]] std::string server_message(const std::string& piece);
// One seed in each spelling.
[[nodiscard]] std::vector<std::string> in_both_spellings(std::vector<std::string> messages,
                                                         std::string (*binary)(const std::string&));

// In the temporary folder, and this process's own.
[[nodiscard]] std::filesystem::path scratch(const std::string& name);

}  // namespace statescope::fuzz
