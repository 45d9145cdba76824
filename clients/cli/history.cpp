// history and watch.
#include <algorithm>
#include <limits>
#include <thread>

#include "clients/cli/commands.hpp"
#include "clients/cli/live_game.hpp"
#include "clients/cli/record_table.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/terminal.hpp"
#include "server/error.hpp"

namespace statescope::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t page_records = 100'000;

pb::Request records_request(const Options& options) {
  pb::Request request;
  pb::RecordsRequest& asked = *request.mutable_records();
  *asked.mutable_match() = options.match;
  *asked.mutable_range() = options.range;
  asked.set_unfolded(options.unfolded);
  asked.set_limit(page_records);
  return request;
}

// Where the last `rows` rows before `end` start.
std::uint64_t start_of_last(Source& source, pb::Request request, std::uint64_t rows, std::uint64_t end) {
  pb::RecordsRequest& asked = *request.mutable_records();
  asked.set_backward(true);
  asked.set_cursor(end);
  std::uint64_t start = end;
  for (bool more = true; more && rows > 0;) {
    asked.set_limit(std::min(rows, page_records));
    const pb::Reply reply = source.call(request);
    for (const pb::Record& record : reply.records().records()) start = std::min(start, record.position());
    rows -= std::min<std::uint64_t>(rows, reply.records().records_size());
    asked.set_cursor(reply.records().cursor());
    more = reply.records().more();
  }
  return start;
}

}  // namespace

Exit history(const Options& options) {
  Source source(options.recording);
  // A game that runs flat out could otherwise stay ahead of the reader for ever.
  const std::uint64_t end = source.pin(options.match.machine()).position();
  pb::Request request = records_request(options);
  if (options.last) request.mutable_records()->set_cursor(start_of_last(source, request, *options.last, end));

  RecordTable table(options.json);
  std::uint64_t wanted = options.first.value_or(std::numeric_limits<std::uint64_t>::max());
  for (bool more = true; more && wanted > 0;) {
    request.mutable_records()->set_limit(std::min(wanted, page_records));
    const pb::Reply reply = source.call(request);
    for (const pb::Record& record : reply.records().records()) {
      if (record.position() >= end || wanted == 0) break;
      table.add_record(record);
      --wanted;
    }
    table.flush();
    request.mutable_records()->set_cursor(reply.records().cursor());
    more = reply.records().more() && reply.records().cursor() < end;
  }
  if (table.blank()) tell("no record matches");
  return Exit::yes;
}

Exit watch(const Options& options) {
  const auto [recording, awaited] = options.recording.empty() ? game_to_watch() : LiveGame{options.recording};
  // Among several live games, `pin` finds the one that has the machine.
  Source source(awaited || options.match.machine().empty() ? recording : options.recording);
  pb::RecordingInfo info = source.pin(options.match.machine(), Source::Among::live);
  pb::Request request = records_request(options);
  // The server would add later repeats to a row that is printed already.
  request.mutable_records()->set_unfolded(true);
  const bool from_start = awaited || source.is_file() || info.has_ended() || options.range.has_start();
  if (!from_start) request.mutable_records()->set_cursor(info.position());
  if (!options.json) tell("watching " + info.game() + ", recording " + info.id());

  RecordTable table(options.json);
  RepeatFolder folder;
  const auto show = [&](const std::vector<pb::Record>& rows) {
    for (const pb::Record& row : rows) table.add_record(row);
  };
  pb::Request changed;
  changed.mutable_recording();
  for (bool known = !awaited;;) {
    const bool over = source.is_file() || info.has_ended() ||
                      (options.range.has_end() && info.time() > options.range.end());
    try {
      for (bool more = true; more; table.flush()) {
        const pb::Reply reply = source.call(request);
        for (const pb::Record& record : reply.records().records()) {
          options.unfolded ? table.add_record(record) : show(folder.take(record));
        }
        request.mutable_records()->set_cursor(reply.records().cursor());
        more = reply.records().more();
      }
      known = true;
    } catch (const Error& error) {
      if (known || over || !may_yet_appear(error, info)) throw;
    }
    show(folder.due(over ? std::numeric_limits<double>::infinity() : info.time()));
    table.flush();
    if (over) return Exit::yes;
    // Nobody reads faster than this, and each round costs the server two calls.
    std::this_thread::sleep_for(15ms);
    const pb::Reply reply = source.call(changed);
    changed.set_since(reply.version());
    info = reply.recording();
  }
}

}  // namespace statescope::cli
