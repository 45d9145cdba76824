#include "server/export/export.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/names.hpp"
#include "server/error.hpp"
#include "server/export/job.hpp"

namespace statescope::exports {
namespace {

struct Writer {
  Format format;
  void (*write)(Job&);
};

constexpr std::array<Writer, 6> writers{{
    {{"csv", "text/csv; charset=utf-8", ".csv"}, write_csv},
    {{"jsonl", "application/x-ndjson", ".jsonl"}, write_jsonl},
    {{"perfetto", "application/json", ".json"}, write_perfetto},
    {{"mermaid", "text/plain; charset=utf-8", ".mmd"}, write_mermaid},
    {{"dot", "text/vnd.graphviz; charset=utf-8", ".dot"}, write_dot},
    {{"clip", "application/octet-stream", ".statescope"}, write_clip},
}};

const Writer& writer_of(std::string_view name) {
  model::Nearest nearest(name);
  for (const Writer& writer : writers) {
    if (model::same_name(writer.format.name, name)) return writer;
    nearest.consider(writer.format.name);
  }
  throw Error::invalid("no export format \"" + model::repaired(name) + '"' + nearest.hint());
}

Micros to_micros(double seconds) {
  if (std::isnan(seconds)) throw Error::invalid("the range's start and end must be numbers of seconds");
  return Micros(std::llround(std::clamp(seconds, -1.0, 9e9) * 1e6));
}

}  // namespace

Job::Job(store::View& source, const pb::ExportRequest& asked, const Sink& sink, std::stop_token stop_token)
    : view(source),
      request(asked),
      stop(std::move(stop_token)),
      end(view.end()),
      end_time(view.time()),
      sink_(sink) {
  const pb::Range& range = request.range();
  if (range.has_start() && range.has_end() && range.start() > range.end()) {
    throw Error::invalid("the range ends before it starts; swap its start and end");
  }
  if (range.has_end()) {
    end_time = std::min(end_time, to_micros(range.end()));
    const store::Place place = view.after_time(end_time);
    end = place.position;
    if (place.gap) end_time = place.gap->start_time;
  }
  start_time = std::max(to_micros(range.start()), Micros(0));
  if (start_time > Micros(0)) first = std::min(view.after_time(start_time - Micros(1)).position, end);
}

void Job::flush(double done) {
  if (!out.empty()) sink_(out, done);
  out.clear();
}

void Job::throw_if_stopped() const {
  if (stop.stop_requested()) throw Cancelled();
}

const Format& format(std::string_view name) { return writer_of(name).format; }

const Format* format_of_extension(std::string_view extension) {
  for (const Writer& writer : writers) {
    if (model::same_name(writer.format.extension, extension)) return &writer.format;
  }
  return nullptr;
}

void write(store::View& view, const pb::ExportRequest& request, const Sink& sink,
           const std::stop_token& stop) {
  const Writer& writer = writer_of(request.format());
  Job job(view, request, sink, stop);
  writer.write(job);
  job.flush(1);
}

}  // namespace statescope::exports
