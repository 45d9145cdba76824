#include "server/cluster/jobs.hpp"

#include "server/cluster/storing.hpp"
#include "server/control/targets.hpp"

namespace statescope::cluster {
namespace {

void send_copy(Context& context, store::Recording& recording, const PieceSink& write,
               const std::stop_token& stop) {
  ingest::Library& library = context.hub.library;
  const ingest::Draft copy(library.draft_folder());
  library.copy_whole(recording, copy, stop);
  each_piece(copy.path(), write);
}

}  // namespace

wire::Candidates candidates_here(control::Hub& hub, const pb::CommandRequest& command) {
  const control::Candidates found = control::find_candidates(hub, command);
  wire::Candidates candidates;
  candidates.set_rank(found.rank);
  for (const control::Targets& targets : found.best) *candidates.add_recordings() = targets.view.info();
  try {
    if (found.unknown) std::rethrow_exception(found.unknown);
  } catch (const Error& unknown) {
    *candidates.mutable_unknown() = error_of(unknown);
  }
  return candidates;
}

Peers::Work work_for_peers(Context& context, Builders& builders, Fleet::ForPeer answer) {
  return [&context, &builders, answer = std::move(answer)](const wire::Job& job, const PieceSink& write,
                                                           const std::stop_token& stop) {
    // A breakpoint that was set before a command must reach the game before it.
    if (job.request().since() == 0) context.bucket.try_to_catch_up();
    const auto recording = builders.find(job.recording());
    if (!recording && !job.recording().empty()) throw Declined("this server does not build it");
    if (job.kind() == wire::Job::KIND_CANDIDATES) {
      write(candidates_here(context.hub, job.command()).SerializeAsString());
    } else if (job.kind() == wire::Job::KIND_ANSWER) {
      write(answer(job.client(), job.request(), stop).SerializeAsString());
    } else if (recording) {
      if (const auto entry = context.directory.row(job.recording()).entry) dress(*recording, *entry);
      send_copy(context, *recording, write, stop);
    }
  };
}

std::shared_ptr<store::Recording> copy_from_builder(Context& context, const wire::Entry& entry) {
  ingest::Library& library = context.hub.library;
  const pb::RecordingInfo& info = entry.info();
  wire::Job job;
  job.set_kind(wire::Job::KIND_COPY);
  job.set_recording(info.id());
  const ingest::Draft draft(library.draft_folder());
  write_pieces(draft.path(), [&](const PieceSink& write) {
    const auto take = [&](std::string_view piece) {
      library.disk().make_copy(piece.size(), [&] { write(piece); });
    };
    run_on(context, entry.builder(), job, take, context.closing.get_token());
  });
  auto recording = store::Recording::open(draft.path(), store::Access::write, "recording " + info.id());
  recording->set_id(info.id());
  // A copy of a recording that goes on says that it ended abruptly, until it has a writer.
  if (!info.has_ended()) static_cast<void>(store::Writer(recording));
  recording->set_live(info.live() && !recording->info().has_ended());
  dress(*recording, entry);
  return recording;
}

}  // namespace statescope::cluster
