// CSV and JSON lines: one row a record.
#include <vector>

#include "server/export/job.hpp"
#include "server/export/row_format.hpp"
#include "server/query/scan.hpp"

namespace statescope::exports {
namespace {

// Whether the row's step says all that there is to say.
bool is_plain(const query::Row& row) {
  const model::Detail& detail = *row.detail;
  return raw(row.step_id) != 0 && detail.value.empty() && detail.by.empty() && detail.text.empty() &&
         detail.bids.empty();
}

// Spells each stamp, machine and step once, so that most rows are three copies and two numbers.
class RowWriter {
 public:
  RowWriter(const RowFormat& format, const model::Catalog& catalog)
      : format_(format), catalog_(catalog), bodies_(catalog.step_count() + 1) {}

  void append(std::string& out, const query::Row& row) {
    out += stamp(row);
    out += machine(row);
    if (is_plain(row)) {
      std::string& shared = bodies_[raw(row.step_id)];
      if (shared.empty()) shared = body(row);
      out += shared;
    } else {
      out += body(row);
    }
    format_.append_ids(out, raw(row.machine_id), row.position);
    out += '\n';
  }

 private:
  struct Name {
    MachineId id{};
    std::string text;
  };

  const std::string& stamp(const query::Row& row) {
    if (stamp_.empty() || row.time != time_ || row.frame != frame_) {
      time_ = row.time;
      frame_ = row.frame;
      stamp_ = format_.stamp(store::to_seconds(time_), frame_);
    }
    return stamp_;
  }

  const std::string& machine(const query::Row& row) {
    if (row.slot >= names_.size()) names_.resize(row.slot + 1);
    Name& name = names_[row.slot];
    if (name.text.empty() || name.id != row.machine_id) name = {row.machine_id, format_.machine(row.machine)};
    return name.text;
  }

  std::string body(const query::Row& row) {
    record_.Clear();
    query::fill_record(catalog_, row, record_);
    return format_.body(record_);
  }

  const RowFormat& format_;
  const model::Catalog& catalog_;
  Micros time_{};
  std::uint64_t frame_ = 0;
  std::string stamp_;
  // By slot, and by step.
  std::vector<Name> names_;
  std::vector<std::string> bodies_;
  pb::Record record_;
};

void write_rows(Job& job, const RowFormat& format) {
  RowWriter writer(format, job.view.catalog());
  job.out = format.header;
  query::scan(job.view, job.request.match(), job.request.range(), job.stop, [&](const query::Row& row) {
    writer.append(job.out, row);
    job.reached(row.position);
    return true;
  });
}

}  // namespace

void write_csv(Job& job) { write_rows(job, csv_rows); }
void write_jsonl(Job& job) { write_rows(job, json_rows); }

}  // namespace statescope::exports
