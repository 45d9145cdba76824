// A smaller recording. What came before the range is a gap in it, so that it invents no record.
#include <filesystem>
#include <fstream>
#include <utility>

#include "model/catalog_wire.hpp"
#include "model/detail.hpp"
#include "model/limits.hpp"
#include "model/stream.hpp"
#include "server/error.hpp"
#include "server/export/replay.hpp"
#include "server/export/text.hpp"
#include "server/ingest/builder.hpp"
#include "server/store/free_space.hpp"

namespace statescope::exports {
namespace {

namespace fs = std::filesystem;

// SQLite writes only to a file, which others must not read.
class PrivateFolder {
 public:
  PrivateFolder() : path_(fs::temp_directory_path() / ("statescope-" + model::random_hex(16))) {
    fs::create_directory(path_);
    fs::permissions(path_, fs::perms::owner_all);
  }
  ~PrivateFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

pb::Hello hello_for(const pb::RecordingInfo& source) {
  pb::Hello hello;
  hello.set_protocol(model::protocol_version);
  hello.set_recording(model::random_hex(16));
  hello.set_game(source.game());
  hello.set_build(source.build());
  hello.set_started(static_cast<std::uint64_t>(source.started() * 1e6));
  *hello.mutable_tags() = source.tags();
  (*hello.mutable_tags())["clip_of"] = source.id();
  return hello;
}

std::string whole_catalog(const model::Catalog& catalog) {
  std::string message;
  for (std::uint32_t number = 1; number <= catalog.chart_count(); ++number) {
    const ChartId id{number};
    const model::ChartDef& chart = catalog.chart(id);
    message += model::encode_chart(catalog, id);
    for (std::uint32_t i = 1; i <= chart.states.size(); ++i)
      message += model::encode_state(catalog, id, StateId{i});
    for (std::uint32_t i = 1; i <= chart.events.size(); ++i)
      message += model::encode_event(catalog, id, EventId{i});
    for (std::uint32_t i = 1; i <= chart.edges.size(); ++i)
      message += model::encode_edge(catalog, id, EdgeId{i});
  }
  for (std::uint32_t i = 1; i <= catalog.value_count(); ++i)
    message += model::encode_value_def(catalog, ValueId{i});
  for (std::uint32_t i = 1; i <= catalog.step_count(); ++i) message += model::encode_step(catalog, StepId{i});
  return message;
}

class Clip final : public Replayer {
 public:
  Clip(Job& job, const fs::path& path)
      : job_(job), catalog_(job.view.catalog()), selection_(job), builder_(path, hello_for(job.view.info())) {
    builder_.take_catalog(whole_catalog(catalog_));
  }

  void start(const model::Machines& states) override {
    const model::Machines& written = builder_.writer().states();
    const bool before_range = !std::exchange(started_, true);
    model::Machines kept;
    kept.position = written.position + (states.position - position_);
    kept.transitions = written.transitions + (before_range ? 0 : states.transitions - transitions_);
    kept.time = states.time;
    kept.frame = states.frame;
    selected_.assign(states.slot_count(), false);
    for (store::Slot slot = 0; slot < states.slot_count(); ++slot) {
      selected_[slot] = selection_.has(states, slot);
      if (selected_[slot]) kept.put(slot, states.cells()[slot], states.facts(slot));
    }
    if (kept.position > written.position) builder_.writer().skip_to(std::move(kept), before_range);
    passed(states);
  }

  void advance(model::Machines& states, const model::Records& records, std::uint32_t begin,
               std::uint32_t end) override {
    batch_.clear(builder_.writer().states().position);
    std::uint32_t run = begin;
    states.apply(catalog_, records, begin, end, model::Ahead([&](std::uint32_t index, Micros) {
                   if (keeps(records, index)) return;
                   if (run < index) batch_.append(records, run, index);
                   run = index + 1;
                 }));
    if (run < end) batch_.append(records, run, end);
    if (batch_.size() != 0) builder_.take_records(batch_);
    builder_.commit();
    if (const auto space = store::free_space(fs::temp_directory_path()); space.bytes < space.margin / 2) {
      throw Error(pb::Error::CODE_TOO_LARGE,
                  "the temporary folder's disk is nearly full; free some of it to make a clip");
    }
    passed(states);
  }

  void gap(const store::Gap& gap) override { pass_time(gap.start_time); }

  void finish() {
    pass_time(job_.end_time);
    for (const store::Note& note : job_.view.notes()) {
      if (note.time >= job_.start_time && note.time <= job_.end_time) builder_.add_note(note);
    }
    const bool shows_crash = job_.view.info().ended() == "abrupt" && job_.end_time == job_.view.time();
    if (!shows_crash) builder_.writer().mark_clean_end();
    builder_.close();
  }

 private:
  bool keeps(const model::Records& records, std::uint32_t index) {
    const store::Slot slot = records.slots[index];
    const model::Move& move = catalog_.moves()[records.steps[index]];
    if (move.kind == Kind::began && !move.joined) {
      const model::Detail detail = model::read_detail(records.detail_of(index));
      if (slot >= selected_.size()) selected_.resize(slot + 1);
      selected_[slot] = selection_.has(move.chart, detail.machine, detail.name);
    }
    return selected_[slot];
  }

  void passed(const model::Machines& states) {
    position_ = states.position;
    transitions_ = states.transitions;
  }

  // The states that the last records left held until then.
  void pass_time(Micros time) {
    const model::Machines& written = builder_.writer().states();
    if (time <= written.time) return;
    batch_.clear(written.position);
    batch_.stamp({.time = time, .frame = std::max(written.frame, job_.view.after_time(time).frame)});
    builder_.take_records(batch_);
  }

  Job& job_;
  const model::Catalog& catalog_;
  const Selection selection_;
  ingest::Builder builder_;
  model::Records batch_;
  std::vector<bool> selected_;
  bool started_ = false;
  // How far the source has been read.
  store::Position position_ = 0;
  std::uint64_t transitions_ = 0;
};

}  // namespace

void write_clip(Job& job) {
  if (job.start_time > job.view.time()) {
    throw Error::invalid("the recording ends at " + decimal_seconds(store::to_seconds(job.view.time())) +
                         " s, before the range starts");
  }
  const PrivateFolder folder;
  const fs::path path = folder.path() / "clip.statescope";
  {
    Clip clip(job, path);
    replay(job, clip);
    clip.finish();
  }
  const auto size = fs::file_size(path);
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (std::uintmax_t sent = 0; sent < size;) {
    job.out.resize(std::min<std::uintmax_t>(Job::chunk_bytes, size - sent));
    file.read(job.out.data(), static_cast<std::streamsize>(job.out.size()));
    sent += job.out.size();
    job.flush(static_cast<double>(sent) / static_cast<double>(size));
  }
}

}  // namespace statescope::exports
