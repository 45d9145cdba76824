// A game's messages, in either spelling, through the builder. What it takes must read back from the file
// undamaged.
#include "server/error.hpp"
#include "server/store/file_check.hpp"
#include "server/store/recording.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/sample.hpp"

namespace statescope::fuzz {
namespace {

void offer(ingest::Builder& builder, const std::string& piece) {
  std::string message;
  try {
    message = game_message(piece);
  } catch (const Error&) {
    return;
  }
  const std::uint64_t version = builder.writer().recording()->version();
  try {
    builder.take(message);
  } catch (const model::Malformed&) {
    expect(builder.writer().recording()->version() == version);
  }
}

void expect_same(const model::Machines& written, const store::View& view) {
  for (const store::Gap& gap : view.gaps()) expect(!gap.damaged);
  const model::Machines read = view.states_before(view.end());
  expect(read.position == written.position && read.transitions == written.transitions &&
         read.live_count() == written.live_count());
  for (model::Slot slot = 1; slot < written.slot_count(); ++slot) {
    if (!written.live(slot)) continue;
    expect(read.live(slot) && read.facts(slot) == written.facts(slot) &&
           read.leaves(slot) == written.leaves(slot));
    const auto life = view.life(written.facts(slot).id);
    expect(life && life->slot == slot && life->live());
  }
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all = in_both_spellings(sample_batches(), game_message);
  for (const std::string& seed : in_both_spellings(sample_reports(), game_message)) all.push_back(seed);
  return all;
}

void run(std::string_view input) {
  const std::filesystem::path path = scratch("batches");
  std::optional<ingest::Builder> builder(std::in_place, path, sample_hello(), sample_sizes);
  // As after a killed server.
  const auto resume = [&] {
    builder->commit();
    const model::Machines written = builder->writer().states();
    builder.reset();
    const auto recording = store::Recording::open(path, store::Access::write);
    expect_same(written, recording->view());
    builder.emplace(recording, sample_sizes);
  };
  int resumes = 0;
  for (const std::string& piece : pieces_of(input)) {
    if (!piece.empty()) {
      offer(*builder, piece);
    } else if (++resumes <= 2) {
      resume();
    }
  }
  resume();
  builder->close();
  builder.reset();
  store::remove_file(path);
}

}  // namespace statescope::fuzz
