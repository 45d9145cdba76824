#include "trace/remains.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "model/catalog_wire.hpp"
#include "model/snapshot.hpp"
#include "model/wire.hpp"
#include "trace/batcher.hpp"

namespace statescope::trace {
namespace {

using model::Envelope;
using model::Malformed;

template <class Plain>
Plain read_plain(std::string_view bytes, std::size_t offset = 0) {
  Plain plain{};
  if (offset + sizeof plain <= bytes.size())
    std::memcpy(static_cast<void*>(&plain), bytes.data() + offset, sizeof plain);
  return plain;
}

struct FoundPage {
  PageHead head;
  // Up to its cursor.
  std::string_view bytes;
};

// In the order in which they were taken.
std::vector<FoundPage> find_pages(std::string_view bytes) {
  std::vector<FoundPage> pages;
  for (std::size_t at = page_unit; at + sizeof(Page) <= bytes.size();) {
    const auto head = read_plain<PageHead>(bytes, at + offsetof(Page, head));
    const std::uint32_t used = read_plain<std::uint32_t>(bytes, at) - head.address;
    // The file may have grown by a page that has no head yet.
    const std::size_t size =
        std::max<std::uint64_t>(std::min<std::uint64_t>(head.size, bytes.size()), page_unit);
    const std::string_view content =
        bytes.substr(at + sizeof(Page), std::min<std::size_t>(used, size - sizeof(Page)));
    pages.push_back({head, content.substr(0, content.size() / sizeof(Word) * sizeof(Word))});
    at += size;
  }
  std::ranges::stable_sort(pages, {}, [](const FoundPage& page) { return page.head.sequence; });
  return pages;
}

std::vector<std::string_view> messages_on(const std::vector<FoundPage>& pages, PageKind kind) {
  std::vector<std::string_view> messages;
  for (const FoundPage& page : pages) {
    if (page.head.kind != kind) continue;
    // A base replaces the one before it.
    if (kind == PageKind::base) messages.clear();
    for (std::string_view rest = page.bytes; !rest.empty();) {
      const Word size = std::min<Word>(read_plain<Word>(rest), rest.size() - sizeof(Word));
      messages.push_back(rest.substr(sizeof(Word), size));
      rest.remove_prefix(Page::room_for(messages.back()));
    }
  }
  return messages;
}

bool is_time(Micros time) { return time >= Micros(0) && time < Micros(std::int64_t{1} << 52U); }
bool is_stamp(const model::Stamp& stamp) { return is_time(stamp.time) && is_time(stamp.wall); }

// Replays what it takes, so that no receiver will refuse it.
class Salvage {
 public:
  explicit Salvage(Remains& remains) : remains_(remains) {}

  void take_definitions(const std::vector<std::string_view>& definitions) {
    std::string message;
    for (const std::string_view& definition : definitions) {
      message += definition;
      if (message.size() < model::max_message_bytes / 4 && &definition != &definitions.back()) continue;
      model::merge_catalog(catalog_, message);
      remains_.messages.push_back({Envelope::catalog, std::exchange(message, {})});
    }
  }

  void take_base(const std::vector<std::string_view>& parts) {
    model::SnapshotReader reader;
    for (const std::string_view part : parts) {
      if (reader.take(catalog_, part)) states_ = std::exchange(reader.machines(), {});
      remains_.messages.push_back({Envelope::snapshot, std::string(part)});
    }
    remains_.first = states_.position;
  }

  void take_batch(std::string_view message) {
    std::size_t count = message.size() / 2;
    try {
      model::decode_batch(message, decoded_);
      count = decoded_.size();
      if (decoded_.end() <= remains_.first) return;
      if (lost_ == 0 && decoded_.first == states_.position && message.size() < model::max_message_bytes) {
        states_.check(catalog_, decoded_);
        states_.apply(catalog_, decoded_, 0, decoded_.size());
        return remains_.messages.push_back({Envelope::batch, std::string(message)});
      }
    } catch (const Malformed&) {
      count = std::max<std::size_t>(count, 1);
    }
    lost_ += count;
  }

  void take_chunks(const std::vector<FoundPage>& pages, const SpoolHead& head) {
    const Moment& moment = head.moments[head.latest % 2];
    const bool readable = head.layout == spool_layout && is_stamp(moment.reached) &&
                          is_time(moment.clock.wall) && std::isfinite(moment.clock.micros_per_cycle);
    Batcher batcher(
        [this](const model::Records& batch) {
          std::string message;
          model::encode_batch(batch, message);
          take_batch(message);
        },
        states_.position + lost_);
    if (readable) batcher.moment = moment;
    if (batcher.moment.reached.time < states_.time) {
      batcher.moment.reached.time = states_.time;
      batcher.moment.reached.frame = states_.frame;
    }

    std::vector<Run> runs;
    std::size_t unreadable = 0;
    for (const FoundPage& page : pages) {
      if (page.head.kind != PageKind::chunk) continue;
      const std::size_t words = page.bytes.size() / sizeof(Word);
      const std::size_t read = std::min<std::size_t>(
          page.head.read_at <= batcher.batch().first ? page.head.read : page.head.read_before, words);
      if (read < words && !(readable && find_runs(page.bytes, read, runs))) unreadable += words - read;
    }
    std::ranges::stable_sort(runs, {}, [](const Run& run) { return run.header.ticket; });
    for (const Run& run : runs) {
      // The others' records may depend on those that cannot be read.
      if (unreadable != 0) {
        unreadable += run.words.size();
        continue;
      }
      batcher.add_run(run.header.stamp, run.words.data(), run.words.data() + run.words.size());
      batcher.ship_if_full();
    }
    batcher.ship();
    lost_ += unreadable;
    finish(batcher.moment.reached);
  }

 private:
  struct Run {
    RunHeader header;
    std::vector<Word> words;
  };

  // Adds what the chunk's runs have past its first `read` words. False if it is damaged.
  static bool find_runs(std::string_view chunk, std::size_t read, std::vector<Run>& runs) {
    std::vector<Word> words(chunk.size() / sizeof(Word));
    std::memcpy(words.data(), chunk.data(), chunk.size());
    const Word* const end = words.data() + words.size();
    const auto length = [](const Word* from, const Word* to) {
      return Batcher(nullptr).add_run({}, from, to) - from;
    };
    try {
      for (const Word* word = words.data(); word != end;) {
        if (marker_of(*word) != Marker::run || std::cmp_less(end - word, run_header_words)) return false;
        const auto header = read_plain<RunHeader>(chunk, sizeof(Word) * (word - words.data()));
        const Word* const first = std::max<const Word*>(word + run_header_words, words.data() + read);
        word += run_header_words;
        word += length(word, end);
        if (first >= word) continue;
        if (!is_stamp(header.stamp) || length(first, word) != word - first) return false;
        runs.push_back({header, {first, word}});
      }
    } catch (const Malformed&) {
      return false;
    }
    return true;
  }

  void finish(const model::Stamp& reached) {
    remains_.end = states_.position + lost_;
    if (lost_ == 0) {
      remains_.messages.push_back(model::heartbeat(remains_.end, reached));
    } else {
      // Nothing is known of the states after the gap, so it has no machines, and a moment of its own.
      model::Machines after;
      after.position = remains_.end;
      after.time = reached.time + Micros(1);
      after.frame = reached.frame;
      after.transitions = states_.transitions;
      remains_.messages.push_back({Envelope::snapshot, model::encode_snapshot(after).front()});
    }
  }

  Remains& remains_;
  model::Catalog catalog_;
  model::Machines states_;
  model::Records decoded_;
  // Records after `states_` that cannot be read, or that follow such.
  std::uint64_t lost_ = 0;
};

}  // namespace

std::string destination_of(std::string_view bytes) {
  if (!bytes.starts_with(spool_magic)) return {};
  const auto head = read_plain<SpoolHead>(bytes);
  return {head.destination.begin(), std::ranges::find(head.destination, '\0')};
}

Remains read_spool(std::string_view bytes) {
  if (destination_of(bytes).empty()) throw Malformed("it is not a spool");
  const std::vector<FoundPage> pages = find_pages(bytes);
  const std::vector<std::string_view> hellos = messages_on(pages, PageKind::hello);
  if (hellos.empty()) throw Malformed("it has no Hello");

  Remains remains{.hello = std::string(hellos.front())};
  std::uint32_t protocol = 0;
  model::wire::read_fields(remains.hello, protocol, remains.recording, remains.game);
  Salvage salvage(remains);
  salvage.take_definitions(messages_on(pages, PageKind::definitions));
  salvage.take_base(messages_on(pages, PageKind::base));
  for (const std::string_view batch : messages_on(pages, PageKind::batches)) salvage.take_batch(batch);
  const auto head = read_plain<SpoolHead>(bytes);
  salvage.take_chunks(pages, head);
  remains.welcomed = head.welcomed != 0;
  remains.messages.push_back(model::goodbye(remains.end, head.quit == 0));
  return remains;
}

}  // namespace statescope::trace
