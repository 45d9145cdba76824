#include "tests/fuzz/fuzz.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "server/json.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::fuzz {
namespace {

constexpr std::string_view piece_mark = "\n~~\n";

template <class Message>
std::string as_protobuf(const std::string& piece) {
  if (!piece.starts_with('{')) return piece;
  Message message;
  from_json(piece, message);
  return message.SerializeAsString();
}

}  // namespace

void expect(bool holds, std::source_location where) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: this does not hold\n", where.file_name(), where.line());
  std::abort();
}

std::string joined(const std::vector<std::string>& pieces) {
  std::string input;
  for (const std::string& piece : pieces) input.append(piece).append(piece_mark);
  return input;
}

std::vector<std::string> pieces_of(std::string_view input) {
  std::vector<std::string> pieces;
  while (!input.empty()) {
    const std::size_t size = pieces.emplace_back(input.substr(0, input.find(piece_mark))).size();
    input.remove_prefix(std::min(input.size(), size + piece_mark.size()));
  }
  return pieces;
}

std::string game_message(const std::string& piece) { return as_protobuf<v1::GameMessage>(piece); }
std::string server_message(const std::string& piece) { return as_protobuf<v1::ServerMessage>(piece); }

std::vector<std::string> in_both_spellings(std::vector<std::string> messages,
                                           std::string (*binary)(const std::string&)) {
  const std::string json = joined(messages);
  for (std::string& message : messages) message = binary(message);
  return {json, joined(messages)};
}

std::filesystem::path scratch(const std::string& name) {
  return std::filesystem::temp_directory_path() / ("fuzz-" + std::to_string(getpid()) + "-" + name);
}

}  // namespace statescope::fuzz

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  if (const char* folder = std::getenv("STATESCOPE_FUZZ_SEEDS")) {
    int number = 0;
    for (const std::string& seed : statescope::fuzz::seeds())
      std::ofstream(std::filesystem::path(folder) / ("seed-" + std::to_string(++number)), std::ios::binary)
          << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  statescope::fuzz::run({data, size});
  return 0;
}
