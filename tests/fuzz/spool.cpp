// What a dead game leaves. Each piece of an input is one page without the zeros at its end.
#include <fstream>

#include "model/limits.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/game.hpp"
#include "trace/remains.hpp"

namespace statescope::fuzz {
namespace {

std::string pages_in(const std::filesystem::path& path) {
  std::vector<std::string> pages;
  std::ifstream file(path, std::ios::binary);
  for (std::string page(trace::page_unit, '\0'); file.read(page.data(), std::ssize(page));) {
    const std::size_t used = page.find_last_not_of('\0') + 1;
    if (used > sizeof(trace::Page) || pages.empty()) pages.push_back(page.substr(0, used));
  }
  return joined(pages);
}

}  // namespace

// With records in a chunk only, then in batches too, then after an acknowledgement.
std::vector<std::string> seeds() {
  const std::filesystem::path path = scratch("spool");
  const auto hub = std::make_shared<detail::Hub>(
      ScopeOptions{.wall_time_per_record = true},
      trace::Spool::Options{.file = path, .destination = "host:1", .hello = "\x08\x01\x12\x08run-0001"});
  Game game(hub);
  std::vector<std::string> all;
  for (int stage = 0; stage < 3; ++stage) {
    const model::Position end = stage == 0 ? 0 : hub->trace().collect().end;
    if (stage == 2) hub->trace().acknowledge(end);
    game.play();
    game.bookmark("here");
    all.push_back(pages_in(path));
  }
  return all;
}

void run(std::string_view input) {
  std::string bytes;
  for (const std::string& page : pieces_of(input)) {
    if (bytes.size() > 8 * trace::page_unit) return;
    bytes.resize((bytes.size() + trace::page_unit - 1) / trace::page_unit * trace::page_unit);
    bytes += page;
  }
  // The last page is whole, unless the input ends in the middle of it.
  if (input.ends_with('\n')) bytes.resize(bytes.size() + trace::page_unit);
  try {
    const trace::Remains remains = trace::read_spool(bytes);
    expect(remains.first <= remains.end && remains.messages.back().field == model::Envelope::goodbye);
  } catch (const model::Malformed&) {  // NOLINT(bugprone-empty-catch): the right answer to damage.
  }
}

}  // namespace statescope::fuzz
