// A file's first parts are pages of the section's stamps, and its tag says how many. Then comes a part for
// each slot. There a record is varints: its distance from the slot's last record, its step with two flags,
// and its distance in stamps; then, as flagged, its wall offset, and its detail's size and bytes.
#include "server/query/index.hpp"

#include <protozero/varint.hpp>

#include <array>
#include <cstring>

#include "server/query/cache.hpp"

namespace statescope::query {
namespace {

using StoredStamp = std::array<std::int64_t, 3>;
constexpr std::uint32_t page_stamps = 1024;
constexpr std::uint64_t has_wall_offset = 1;
constexpr std::uint64_t has_detail = 2;
constexpr std::uint64_t has_lap = 4;
constexpr unsigned flag_bits = 3;
// Higher slots go round again, and share these. With a list each, a million machines would make an index cost
// dozens of scans to build.
constexpr Slot most_lists = 1U << 15U;

class IndexBuilder {
 public:
  void add(const model::Records& records) {
    const Slot highest = std::min(std::ranges::max(records.slots), most_lists - 1);
    if (highest >= lists_.size()) lists_.resize(highest + 1);
    auto detail = records.details.begin();
    std::uint32_t index = 0;
    for (const model::Stamp& stamp : records.stamps) {
      for (; index < stamp.end; ++index) {
        const bool detailed = detail != records.details.end() && detail->index == index;
        add_record(records, index, detailed ? records.bytes_of(*detail++) : std::string_view());
      }
      if (stamps_++ % page_stamps == 0) parts_.emplace_back();
      const StoredStamp stored{stamp.time.count(), static_cast<std::int64_t>(stamp.frame),
                               stamp.wall.count()};
      parts_.back().append(reinterpret_cast<const char*>(stored.data()), sizeof stored);
    }
  }

  void write(CacheFile& file) {
    const auto pages = static_cast<std::uint32_t>(parts_.size());
    for (List& list : lists_) parts_.push_back(std::move(list.bytes));
    file.write(parts_, pages);
  }

 private:
  struct List {
    std::string bytes;
    std::uint32_t offset = 0;
    std::uint32_t stamp = 0;
  };

  void add_record(const model::Records& records, std::uint32_t index, std::string_view detail) {
    List& list = lists_[records.slots[index] % most_lists];
    const Slot lap = records.slots[index] / most_lists;
    std::array<char, 6 * protozero::max_varint_length> numbers;
    std::size_t size = 0;
    const auto put = [&](std::uint64_t number) {
      size += protozero::add_varint_to_buffer(&numbers[size], number);
    };
    const std::uint32_t wall_offset = records.wall_offsets.empty() ? 0 : records.wall_offsets[index];
    put(offset_ - list.offset);
    put(std::uint64_t{records.steps[index]} << flag_bits | (wall_offset != 0 ? has_wall_offset : 0) |
        (detail.empty() ? 0 : has_detail) | (lap != 0 ? has_lap : 0));
    put(stamps_ - list.stamp);
    if (lap != 0) put(lap);
    if (wall_offset != 0) put(wall_offset);
    if (!detail.empty()) put(detail.size());
    list.bytes.append(numbers.data(), size);
    if (!detail.empty()) list.bytes += detail;
    list.offset = offset_++;
    list.stamp = stamps_;
  }

  std::vector<List> lists_;
  std::vector<std::string> parts_;
  std::uint32_t offset_ = 0;
  std::uint32_t stamps_ = 0;
};

bool build_index(const Reader& reader, const Section& section, CacheFile& file) {
  if (!reader.gaps(section.window).empty() || !file.create()) return false;
  IndexBuilder builder;
  for (std::size_t block = section.number * section_blocks; block < (section.number + 1) * section_blocks;
       ++block) {
    reader.check_stop();
    const auto records = reader.view.records(block, store::Keep::no);
    if (!records) return false;
    builder.add(*records);
  }
  builder.write(file);
  return file.open();
}

struct Entry {
  std::uint32_t offset = 0;
  Slot slot = 0;
  std::uint32_t step = 0;
  std::uint32_t stamp = 0;
  std::uint32_t wall_offset = 0;
  std::string_view detail;
};

// `offsets` is the window, counted from the section's first record.
void decode_list(std::string_view list, Slot slot, Window offsets, std::vector<Entry>& entries) {
  const char* next = list.data();
  const char* const end = next + list.size();
  const auto take = [&] { return protozero::decode_varint(&next, end); };
  for (Entry entry{.slot = slot}; next < end;) {
    entry.offset += take();
    const std::uint64_t flagged = take();
    entry.step = flagged >> flag_bits;
    entry.stamp += take();
    const std::uint64_t lap = (flagged & has_lap) != 0 ? take() : 0;
    entry.wall_offset = (flagged & has_wall_offset) != 0 ? take() : 0;
    const std::size_t size = (flagged & has_detail) != 0 ? take() : 0;
    entry.detail = {next, std::min<std::size_t>(size, end - next)};
    next += entry.detail.size();
    if (lap == slot / most_lists && offsets.holds(entry.offset)) entries.push_back(entry);
  }
}

// Offsets are distinct and spread thinly, so one pass into buckets leaves little to sort.
void sort_by_offset(std::vector<Entry>& entries, std::uint64_t offset_limit) {
  const auto bucket = [&, scale = (entries.size() << 32U) / offset_limit](const Entry& entry) {
    return (entry.offset * scale) >> 32U;
  };
  std::vector<std::uint32_t> ends(entries.size() + 1);
  for (const Entry& entry : entries) ++ends[bucket(entry) + 1];
  for (std::size_t i = 1; i < ends.size(); ++i) ends[i] += ends[i - 1];
  std::vector<Entry> sorted(entries.size());
  for (const Entry& entry : entries) sorted[ends[bucket(entry)]++] = entry;
  std::uint32_t begin = 0;
  for (const std::uint32_t end : ends) {
    if (end > begin + 1) std::ranges::sort(sorted.begin() + begin, sorted.begin() + end, {}, &Entry::offset);
    begin = end;
  }
  entries = std::move(sorted);
}

}  // namespace

std::string cache_name(const std::string& kind, Window window, Micros last_time) {
  return kind + "-" + std::to_string(window.first) + "-" + std::to_string(window.end) + "-" +
         std::to_string(last_time.count());
}

void Picked::clear() {
  records.clear(0);
  positions.clear();
}

void Picked::add(Position position, Slot slot, std::uint32_t step, const model::Stamp& stamp,
                 std::uint32_t wall_offset, std::string_view detail) {
  positions.push_back(position);
  records.slots.push_back(slot);
  records.steps.push_back(step);
  records.wall_offsets.push_back(wall_offset);
  records.stamp(stamp);
  if (!detail.empty()) records.add_detail(detail);
}

bool read_index(const Reader& reader, const Section& section, std::span<const Slot> slots, Window window,
                bool build, Picked& into) {
  CacheFile file(reader.identity, cache_name("slots", section.window, section.last_time));
  if (!file.open() && !(build && build_index(reader, section, file))) return false;

  const Position first = section.window.first;
  const Window offsets{window.first - first, window.end - first};
  std::vector<std::string> lists(slots.size());
  std::vector<Entry> entries;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!file.read(std::uint64_t{file.tag()} + slots[i] % most_lists, lists[i])) return false;
    bytes += lists[i].size();
    if (bytes > std::max<std::size_t>(file.size() / 8, 4096)) return false;
    decode_list(lists[i], slots[i], offsets, entries);
  }
  if (slots.size() > 1) sort_by_offset(entries, offsets.end);

  into.clear();
  std::string page;
  std::optional<std::uint32_t> page_number;
  for (const Entry& entry : entries) {
    if (const std::uint32_t wanted = entry.stamp / page_stamps; page_number != wanted) {
      page_number = wanted;
      if (!file.read(wanted, page)) return false;
    }
    StoredStamp stamp;
    const std::size_t at = entry.stamp % page_stamps * sizeof stamp;
    if (at + sizeof stamp > page.size() || entry.step - 1 >= reader.catalog.step_count()) return false;
    std::memcpy(stamp.data(), page.data() + at, sizeof stamp);
    into.add(
        first + entry.offset, entry.slot, entry.step,
        {.time = Micros(stamp[0]), .frame = static_cast<std::uint64_t>(stamp[1]), .wall = Micros(stamp[2])},
        entry.wall_offset, entry.detail);
  }
  return true;
}

}  // namespace statescope::query
