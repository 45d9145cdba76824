#include "server/ingest/builder.hpp"

#include <algorithm>
#include <chrono>

#include "model/wire.hpp"
#include "server/ingest/machine_ids.hpp"
#include "server/ingest/reports.hpp"
#include "server/store/recording.hpp"
#include "trace/game_clock.hpp"

namespace statescope::ingest {
namespace {

using model::Malformed;

std::shared_ptr<store::Recording> create(const std::filesystem::path& path, pb::Hello hello) {
  // Recordings are passed around.
  hello.clear_token();
  if (hello.started() == 0) hello.set_started(trace::wall_now().count());
  return store::Recording::create(path, hello.SerializeAsString());
}

std::string_view last_field(std::string_view message, std::uint32_t tag) {
  std::string_view found;
  model::wire::read(message, [&](model::wire::Field& field) {
    if (field.tag() == tag) found = field.bytes();
  });
  return found;
}

void expect_no_hole(model::Position first, model::Position next) {
  if (first <= next) return;
  throw Malformed("records start at position " + std::to_string(first) + ", but the next is " +
                  std::to_string(next) + "; send those between, or a snapshot");
}

}  // namespace

bool is_recording_id(std::string_view id) {
  return id.size() >= 8 && id.size() <= 64 &&
         id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

void check_hello(const pb::Hello& hello) {
  if (hello.protocol() != model::protocol_version) {
    throw Malformed("Hello.protocol is " + std::to_string(hello.protocol()) + ", but this server speaks " +
                    std::to_string(model::protocol_version) + "; use matching versions of Statescope");
  }
  if (!is_recording_id(hello.recording()))
    throw Malformed("Hello.recording must be 8 to 64 of a-z, 0-9 and -");
  store::expect_labels(hello, 64);
}

Builder::Builder(const std::filesystem::path& path, const pb::Hello& hello, store::Sizes sizes)
    : Builder(create(path, hello), sizes) {}

Builder::Builder(std::shared_ptr<store::Recording> recording, store::Sizes sizes)
    : writer_(std::move(recording), sizes) {}

Builder::~Builder() = default;

const pb::GameMessage& Builder::take(std::string_view message, std::optional<Micros> arrived) {
  if (!message_.ParseFromArray(message.data(), static_cast<int>(message.size()))) {
    throw Malformed("not a GameMessage in protobuf with UTF-8 text; send JSON in text frames");
  }
  switch (const auto kind = message_.message_case()) {
    case pb::GameMessage::kCatalog:
      take_catalog(last_field(message, kind));
      break;
    case pb::GameMessage::kBatch:
      model::decode_batch(last_field(message, kind), batch_);
      if (!batch_.details.empty()) expect_dense(std::ranges::max(batch_.slots), batch_.details.size());
      take_records(batch_);
      break;
    case pb::GameMessage::kSnapshot:
      for (const pb::Snapshot::Machine& machine : message_.snapshot().machines())
        expect_dense(machine.slot(), snapshot_.machines().live_count() + message_.snapshot().machines_size());
      take_snapshot(last_field(message, kind));
      break;
    case pb::GameMessage::kReport:
      take_report(message_.report(), arrived.value_or(trace::wall_now()));
      break;
    case pb::GameMessage::kGoodbye:
      take_goodbye(message_.goodbye());
      break;
    case pb::GameMessage::MESSAGE_NOT_SET:
      if (message_.clock() == 0) throw Malformed("the GameMessage is empty");
      break;
    default:
      break;
  }
  return message_;
}

void Builder::take_catalog(std::string_view catalog) {
  expect_no_reports();
  writer_.extend_catalog(catalog);
}

void Builder::take_snapshot(std::string_view snapshot) {
  expect_no_reports();
  if (!snapshot_.take(writer_.catalog(), snapshot)) return;
  model::Machines after = std::exchange(snapshot_.machines(), {});
  const model::Machines& before = writer_.states();
  if (after.position <= before.position) return;
  writer_.expect_not_ended();
  if (after.time < before.time) throw Malformed("the snapshot's time is before that of the last record");
  after.transitions = std::clamp(after.transitions, before.transitions,
                                 before.transitions + (after.position - before.position));
  claim(begun_between(before, after));
  writer_.skip_to(std::move(after));
}

void Builder::take_records(const model::Records& records) {
  expect_no_reports();
  append(records);
}

void Builder::append(const model::Records& records) {
  const model::Position next = writer_.states().position;
  expect_no_hole(records.first, next);
  if (records.end() < next) return;
  if (records.end() >= store::exact_limit) throw Malformed("a batch's position is out of range");
  const std::uint32_t begin = next - records.first;
  if (begin < records.size()) {
    writer_.expect_not_ended();
    writer_.states().check(writer_.catalog(), records, begin);
    claim(begun_in(writer_.catalog(), records, begin));
  }
  writer_.append(records, begin);
}

void Builder::take_report(const pb::Report& report, Micros arrived) {
  if (!writer_.summary().by_name &&
      (writer_.catalog().step_count() != 0 || writer_.catalog().chart_count() != 0)) {
    throw Malformed("this recording uses Catalog and Batch, so it cannot take a Report");
  }
  const model::Position next = writer_.states().position;
  const model::Position first = report.has_position() ? report.position() : next;
  expect_no_hole(first, next);
  if (next - first >= static_cast<std::size_t>(report.entries_size())) return;
  writer_.expect_not_ended();

  // If the report is wrong its tables are thrown away, and made again from the recording.
  std::unique_ptr<Reports> reports = reports_ ? std::move(reports_) : std::make_unique<Reports>(view());
  Reports::Result result = reports->translate(report, static_cast<int>(next - first), writer_, arrived);
  if (result.catalog) writer_.extend_catalog(result.definitions);
  reports_ = std::move(reports);
  writer_.mark_by_name();
  writer_.append(result.records, 0);
}

void Builder::take_goodbye(const pb::Goodbye& goodbye) {
  const model::Position next = writer_.states().position;
  if (goodbye.position() > next) {
    throw Malformed("Goodbye is after " + std::to_string(goodbye.position()) + " records, but only " +
                    std::to_string(next) + " have arrived");
  }
  if (!goodbye.abrupt()) writer_.mark_clean_end();
}

void Builder::expect_no_reports() const {
  if (writer_.summary().by_name)
    throw Malformed("this recording uses Report, so it cannot take Catalog or Batch");
}

MachineIds& Builder::ids() {
  if (!ids_) ids_ = std::make_unique<MachineIds>(view());
  return *ids_;
}

void Builder::claim(std::vector<MachineId> begun) {
  if (!begun.empty()) ids().claim(std::move(begun));
}

// Memory follows the highest slot, so a few bytes must not be able to name any.
void Builder::expect_dense(model::Slot slot, std::uint64_t new_machines) {
  constexpr model::Slot free_range = 1U << 18U;
  if (slot < free_range || slot < writer_.states().slot_count()) return;
  if (slot - free_range < 4 * (ids().count() + new_machines)) return;
  throw Malformed("slot " + std::to_string(slot) + " is too high for so few machines; count slots up from 1");
}

void Builder::add_note(const store::Note& note) { writer_.recording()->add_note(note); }

store::View Builder::view() const { return writer_.recording()->view(); }

}  // namespace statescope::ingest
