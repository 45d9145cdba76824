#include "server/query/summary.hpp"

#include "server/query/cache.hpp"
#include "server/query/index.hpp"
#include "server/query/memo.hpp"

namespace statescope::query {
namespace {

Memo<Summary>& memo() {
  static Memo<Summary> instance(std::size_t{12} << 20U);
  return instance;
}

std::shared_ptr<const Summary> remember(const std::string& key, Summary summary) {
  summary.shrink_to_fit();
  const std::size_t bytes = summary.size() * sizeof(std::uint64_t);
  return memo().keep(key, std::move(summary), bytes);
}

Summary through_cache(CacheFile& file, const std::function<Summary()>& make) {
  std::string bytes;
  if (file.open() && file.read(0, bytes)) {
    Summary summary(bytes.size() / sizeof(std::uint64_t));
    std::copy_n(bytes.data(), summary.size() * sizeof(std::uint64_t),
                reinterpret_cast<char*>(summary.data()));
    return summary;
  }
  Summary summary = make();
  if (file.create()) {
    bytes.assign(reinterpret_cast<const char*>(summary.data()), summary.size() * sizeof(std::uint64_t));
    file.write({&bytes, 1});
  }
  return summary;
}

void add_counts(const store::View& view, std::size_t block, std::vector<std::uint64_t>& counts) {
  for (const store::StepCount& used : view.step_counts(block)) counts.at(raw(used.step)) += used.count;
}

}  // namespace

Summaries::Summaries(const Reader& reader, Window window) : reader_(reader) {
  if (window.empty()) return;
  const store::View& view = reader.view;
  const std::size_t in_sections = view.final_block_count() / section_blocks * section_blocks;
  std::size_t number = view.block_at(window.first);
  if (number < in_sections) number -= number % section_blocks;
  for (const std::size_t last_needed = view.block_at(window.end - 1); number <= last_needed;) {
    const bool section = number < in_sections;
    const store::Block first = view.block(number);
    number += section ? section_blocks : 1;
    const store::Block last = view.block(number - 1);
    stretches_.push_back({{first.first, last.end},
                          first.first_time,
                          last.last_time,
                          section,
                          number <= view.final_block_count()});
  }
}

model::Machines& Summaries::states_before(Position position) {
  if (!states_ || states_->position != position) states_ = reader_.states_before(position);
  return *states_;
}

std::shared_ptr<const Summary> Summaries::find(const Stretch& stretch, const std::string& name, Keep keep,
                                               const std::function<Summary()>& make) const {
  reader_.check_stop();
  const std::string file_name = cache_name(name, stretch.window, stretch.last_time);
  const std::string key = reader_.identity + "/" + file_name;
  if (auto known = memo().find(key)) return known;
  if (keep == Keep::in_memory || !stretch.section) return remember(key, make());
  CacheFile file(reader_.identity, file_name);
  return remember(key, through_cache(file, make));
}

std::vector<std::uint64_t> steps_before(const Reader& reader, Position position) {
  const store::View& view = reader.view;
  const std::size_t block = view.block_at(position);
  const std::size_t whole = std::min(block, view.final_block_count());
  const auto key = [&](std::size_t blocks) { return reader.identity + "/steps-" + std::to_string(blocks); };

  // Running totals are remembered at every 64th block, and at the last that was asked for.
  constexpr std::size_t stride = 64;
  std::size_t done = whole;
  std::shared_ptr<const Summary> known;
  while (done > 0 && !(known = memo().find(key(done)))) done = (done - 1) / stride * stride;
  std::vector<std::uint64_t> counts = known ? *known : Summary();
  counts.resize(reader.catalog.step_count() + 1);
  while (done < whole) {
    reader.check_stop();
    add_counts(view, done++, counts);
    if (done % stride == 0 || done == whole) remember(key(done), counts);
  }

  if (const auto records = whole < view.block_count() ? view.records(whole) : nullptr) {
    for (std::uint32_t index = 0; index < position - records->first; ++index) ++counts[records->steps[index]];
  }
  return counts;
}

}  // namespace statescope::query
