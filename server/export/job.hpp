// What the writers of all formats share.
#pragma once

#include <string>

#include "server/export/export.hpp"
#include "server/store/view.hpp"

namespace statescope::exports {

// One export under way. A writer appends to `out`, and calls `reached` as it goes.
class Job {
 public:
  Job(store::View& source, const pb::ExportRequest& asked, const Sink& sink, std::stop_token stop_token);

  // Passes `out` on once there is enough of it.
  void reached(store::Position position) {
    if (out.size() >= chunk_bytes)
      flush(static_cast<double>(position - first) / static_cast<double>(end - first + 1));
  }
  void flush(double done);
  void throw_if_stopped() const;

  static constexpr std::size_t chunk_bytes = std::size_t{256} * 1024;

  store::View& view;
  const pb::ExportRequest& request;
  const std::stop_token stop;
  // The request's range: its records, and the times in which its states are known.
  store::Position first = 0;
  store::Position end = 0;
  Micros start_time{};
  Micros end_time{};
  std::string out;

 private:
  const Sink& sink_;
};

void write_csv(Job& job);
void write_jsonl(Job& job);
void write_perfetto(Job& job);
void write_mermaid(Job& job);
void write_dot(Job& job);
void write_clip(Job& job);

}  // namespace statescope::exports
