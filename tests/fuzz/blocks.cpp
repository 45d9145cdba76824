// The parts of a block. The first byte of an input picks a block of the sample and a kind of part, and the
// pieces after a keyframe are its pages.
#include <fstream>

#include "server/store/file_check.hpp"
#include "server/store/keyframe.hpp"
#include "server/store/recording.hpp"
#include "tests/fuzz/fuzz.hpp"
#include "tests/fuzz/sample.hpp"

namespace statescope::fuzz {
namespace {

enum PartKind : std::uint8_t { records_part, lives_part, keyframe_part, counts_part, part_kinds };

struct Blocks {
  model::Catalog catalog;
  std::vector<store::Entry> entries;
  std::vector<model::Machines> before;
  std::vector<std::string> seeds;
};

std::string keyframe_seed(const model::Machines& states) {
  return joined({expanded(store::pack_keyframe(states, std::vector<store::PartId>{1})),
                 expanded(store::pack_facts(*states.page(0)))});
}

Blocks read_sample() {
  const std::filesystem::path path = scratch("blocks");
  std::ofstream(path, std::ios::binary) << sample_file();
  const store::View view = store::open_file(path);
  store::File file(path, store::Access::read, "the sample");
  Blocks blocks{.catalog = view.catalog()};
  for (std::size_t number = 0; number < view.final_block_count(); ++number) {
    const store::Entry& entry = blocks.entries.emplace_back(file.entry(number));
    blocks.before.push_back(view.states_before(entry.first));
    auto choice = static_cast<char>(number * part_kinds);
    for (const std::string& part :
         {expanded(file.part(entry.records)), expanded(file.part(entry.lives)),
          keyframe_seed(view.states_before(entry.end)), expanded(file.step_counts(number))}) {
      blocks.seeds.push_back(choice++ + part);
    }
  }
  store::remove_file(path);
  return blocks;
}

const Blocks& sample_blocks() {
  static const Blocks blocks = read_sample();
  return blocks;
}

void read_records(const std::string& part, const store::Entry& entry, model::Machines states) {
  const model::Catalog& catalog = sample_blocks().catalog;
  const model::Records records = store::unpack_records(part, entry, catalog);
  store::expect_details(catalog, records);
  const model::Records again = store::unpack_records(store::pack_records(records), entry, catalog);
  expect(again.slots == records.slots && again.steps == records.steps && again.stamps == records.stamps);
  // High slots are allowed, and only slow.
  if (std::ranges::max(records.slots) > 4096) return;
  states.check(catalog, records);
  states.apply(catalog, records, 0, records.size());
}

}  // namespace

std::vector<std::string> seeds() { return sample_blocks().seeds; }

void run(std::string_view input) {
  if (input.size() < 2) return;
  const Blocks& blocks = sample_blocks();
  const auto choice = static_cast<unsigned char>(input.front());
  const std::size_t number = choice / part_kinds % blocks.entries.size();
  const store::Entry& entry = blocks.entries[number];
  const std::vector<std::string> pieces = pieces_of(input.substr(1));
  const std::string part = compressed(pieces.front());
  try {
    switch (choice % part_kinds) {
      case records_part:
        return read_records(part, entry, blocks.before[number]);
      case lives_part:
        return static_cast<void>(store::pack_lives(store::unpack_lives(part, entry, blocks.catalog)));
      case keyframe_part: {
        const model::Machines states =
            store::unpack_keyframe(part, entry, blocks.catalog, [&](store::PartId page) {
              return compressed(pieces[static_cast<std::uint64_t>(page) % pieces.size()]);
            });
        for (model::Slot slot = 0; slot < states.slot_count(); ++slot) {
          for (const model::Leaf& leaf : states.leaves(slot))
            expect(raw(leaf.state) <= blocks.catalog.chart(states.cells()[slot].chart).states.size());
        }
        return;
      }
      default:
        for (const store::StepCount& count : store::unpack_step_counts(part, blocks.catalog))
          expect(raw(count.step) <= blocks.catalog.step_count());
    }
  } catch (const model::Malformed&) {  // NOLINT(bugprone-empty-catch): the right answer to damage.
  }
}

}  // namespace statescope::fuzz
