// Records to and from the protocol's Batch message.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "model/records.hpp"
#include "model/wire.hpp"

namespace statescope::model {
namespace {

static_assert(std::endian::native == std::endian::little, "columns are copied as they lie in memory");

using wire::Field;
using wire::Writer;

template <class Narrow>
void narrow(std::span<const std::uint32_t> column, char* __restrict out) {
  for (const std::uint32_t entry : column) {
    const auto small = static_cast<Narrow>(entry);
    std::memcpy(out, &small, sizeof small);
    out += sizeof small;
  }
}

template <class Narrow>
void widen(std::string_view bytes, std::span<std::uint32_t> column) {
  const char* __restrict in = bytes.data();
  for (std::uint32_t& entry : column) {
    Narrow small = 0;
    std::memcpy(&small, in, sizeof small);
    entry = small;
    in += sizeof small;
  }
}

// Writes in place, since protozero would want the narrowed column as a copy.
void put_column(std::string& out, std::uint32_t tag, std::span<const std::uint32_t> column) {
  if (column.empty()) return;
  std::uint32_t bits = 0;
  for (const std::uint32_t entry : column) bits |= entry;
  const std::size_t width = bits <= 0xFF ? 1 : (bits <= 0xFFFF ? 2 : 4);
  const std::size_t bytes = width * column.size();
  protozero::add_varint_to_buffer(&out,
                                  protozero::tag_and_type(tag, protozero::pbf_wire_type::length_delimited));
  protozero::add_varint_to_buffer(&out, bytes);
  out.resize(out.size() + bytes);
  char* const start = out.data() + out.size() - bytes;
  if (width == 1) narrow<std::uint8_t>(column, start);
  if (width == 2) narrow<std::uint16_t>(column, start);
  if (width == 4) narrow<std::uint32_t>(column, start);
}

void read_column(std::string_view bytes, std::size_t count, const char* name,
                 std::vector<std::uint32_t>& column) {
  if (bytes.size() != count && bytes.size() != 2 * count && bytes.size() != 4 * count) {
    throw Malformed(std::string("a batch of ") + std::to_string(count) + " records has " +
                    std::to_string(bytes.size()) + " bytes of " + name + "; each must take 1, 2 or 4");
  }
  column.resize(count);
  if (bytes.size() == count) widen<std::uint8_t>(bytes, column);
  if (bytes.size() == 2 * count) widen<std::uint16_t>(bytes, column);
  if (bytes.size() == 4 * count) widen<std::uint32_t>(bytes, column);
}

template <class Get>
void put_stamps(Writer& out, std::uint32_t tag, const std::vector<Stamp>& stamps, Get get) {
  protozero::packed_field_uint64 field(out, tag);
  for (const Stamp& stamp : stamps) field.add_element(get(stamp));
}

// Keeps all of the message but its index, which changes when records move to a block.
void take_detail(std::string_view message, Records& into) {
  DetailRef detail{.offset = static_cast<std::uint32_t>(into.detail_bytes.size())};
  for (wire::Reader reader(message.data(), message.size()); reader;) {
    const char* const start = reader.data().data();
    reader.next();
    Field field(reader);
    if (field.tag() == 1) {
      field.into(detail.index);
    } else {
      reader.skip();
      into.detail_bytes.append(start, reader.data().data());
    }
  }
  if (!into.details.empty() && detail.index <= into.details.back().index) {
    throw Malformed("a batch's details are out of order");
  }
  detail.size = into.detail_bytes.size() - detail.offset;
  into.details.push_back(detail);
}

}  // namespace

void encode_batch(const Records& records, std::string& append_to) {
  Writer out(append_to);
  wire::put(out, 1, records.first);
  put_column(append_to, 2, records.slots);
  put_column(append_to, 3, records.steps);
  put_stamps(out, 4, records.stamps, [begin = 0U](const Stamp& stamp) mutable {
    return stamp.end - std::exchange(begin, stamp.end);
  });
  put_stamps(out, 5, records.stamps, [](const Stamp& stamp) { return stamp.time.count(); });
  put_stamps(out, 6, records.stamps, [](const Stamp& stamp) { return stamp.frame; });
  put_stamps(out, 7, records.stamps, [](const Stamp& stamp) { return stamp.wall.count(); });
  put_column(append_to, 8, records.wall_offsets);
  std::string index;
  for (const DetailRef& detail : records.details) {
    index.clear();
    Writer(index).add_uint32(1, detail.index);
    out.add_bytes_vectored(9, index, records.bytes_of(detail));
  }
}

void decode_batch(std::string_view message, Records& into) {
  into.first = 0;
  into.stamps.clear();
  into.details.clear();
  into.detail_bytes.clear();
  std::string_view slots;
  std::string_view steps;
  std::string_view wall_offsets;
  std::uint64_t count = 0;
  // A reader of one column of the stamps, which counts its entries in `size`.
  const auto stamp_column = [&](std::size_t& size, auto set) {
    return [&into, &size, set](Field& field) {
      field.each_number([&](std::uint64_t number) {
        if (size == into.stamps.size()) into.stamps.emplace_back();
        set(into.stamps[size++], number);
      });
    };
  };
  std::size_t counts = 0;
  std::size_t times = 0;
  std::size_t frames = 0;
  std::size_t walls = 0;
  wire::read_fields(
      message, into.first, slots, steps,
      stamp_column(counts,
                   [&](Stamp& stamp, std::uint64_t number) {
                     if (number > max_message_bytes)
                       throw Malformed("a stamp counts more records than a batch holds");
                     stamp.end = count += number;
                   }),
      stamp_column(times, [](Stamp& stamp, std::uint64_t number) { stamp.time = Field::to_time(number); }),
      stamp_column(frames, [](Stamp& stamp, std::uint64_t number) { stamp.frame = number; }),
      stamp_column(walls, [](Stamp& stamp, std::uint64_t number) { stamp.wall = Field::to_time(number); }),
      wall_offsets, [&](Field& detail) { take_detail(detail.bytes(), into); });

  if (times != counts || (frames != 0 && frames != counts) || (walls != 0 && walls != counts)) {
    throw Malformed("a batch's counts, times, frames and walls differ in length");
  }
  if (into.first >= std::uint64_t{1} << 53U) throw Malformed("a batch's position is out of range");
  if (!std::ranges::is_sorted(into.stamps, {}, &Stamp::time))
    throw Malformed("time goes back within a batch");
  read_column(slots, count, "slots", into.slots);
  read_column(steps, count, "steps", into.steps);
  read_column(wall_offsets, wall_offsets.empty() ? 0 : count, "wall offsets", into.wall_offsets);
  if (!into.details.empty() && into.details.back().index >= count) {
    throw Malformed("a detail lies past the end of its batch");
  }
}

}  // namespace statescope::model
