#include "server/cluster/storing.hpp"

#include <cmath>

#include "server/cluster/chunks.hpp"
#include "server/ingest/recovery.hpp"
#include "server/store/file_check.hpp"

namespace statescope::cluster {
namespace {

wire::Entry edit_or_fail(Context& context, const std::string& id, std::uint64_t claim,
                         const std::function<void(wire::Entry&)>& change) {
  std::optional<wire::Entry> entry = edit_claimed(context.directory, id, claim, change);
  if (!entry) throw Unavailable("another server has taken the recording over");
  return std::move(*entry);
}

// Only for an entry that this server has just written: no write that is still on its way can then name any of
// them again.
void purge_garbage(Context& context, const wire::Entry& written, const std::string& but = {}) {
  for (const std::string& subject : written.garbage()) {
    if (subject != but) context.streams.purge(subject);
  }
}

void discard_before(wire::Entry& entry, const std::string& next_subject) {
  if (entry.has_file()) entry.add_garbage(entry.file().subject());
  entry.clear_file();
  auto& parts = *entry.mutable_parts();
  while (!parts.empty() && parts[0].subject() != next_subject) {
    entry.add_garbage(parts[0].subject());
    parts.erase(parts.begin());
  }
}

}  // namespace

void store_file(Context& context, const std::string& id, std::uint64_t claim, const ingest::Draft& copy,
                const std::string& next_subject, const std::function<void(wire::Entry&)>& change) {
  const std::string subject = file_stream.subject(id + '.' + random_name());
  purge_garbage(context,
                edit_or_fail(context, id, claim, [&](wire::Entry& entry) { entry.add_garbage(subject); }),
                subject);
  const wire::Entry::File file =
      upload_chunks(context.streams, copy.path(), subject, context.closing.get_token());

  const auto written = edit_claimed(context.directory, id, claim, [&](wire::Entry& entry) {
    if (entry.file().subject() == subject) return;
    entry.clear_garbage();
    discard_before(entry, next_subject);
    *entry.mutable_file() = file;
    change(entry);
  });
  if (!written) {
    // The new builder may have purged the subject before the first chunk came.
    if (context.directory.read(id).file().subject() != subject) context.streams.purge(subject);
    throw Unavailable("another server has taken the recording over");
  }
  ++context.files_stored;
  purge_garbage(context, *written);
  if (!next_subject.empty()) return void(edit_or_fail(context, id, claim, &wire::Entry::clear_garbage));
  context.cache.keep(id, file, copy);
}

void release(Context& context, const std::string& id, std::uint64_t claim) {
  edit_claimed(context.directory, id, claim, [](wire::Entry& entry) {
    entry.clear_garbage();
    entry.clear_builder();
    entry.clear_claim();
  });
}

void erase_recording(Context& context, const std::string& id,
                     const std::function<bool(const wire::Entry&)>& wanted) {
  const std::uint64_t claim = random_number();
  wire::Entry written;
  const auto unlist = [&](wire::Entry& entry) {
    if (entry.claim() != claim && !wanted(entry)) return false;
    discard_before(entry, {});
    entry.set_unlisted(true);
    entry.set_builder(context.servers.self());
    entry.set_claim(claim);
    written = entry;
    return true;
  };
  if (context.directory.edit(id, unlist) == 0) return;
  purge_garbage(context, written);
  edit_claimed(context.directory, id, claim, &wire::Entry::Clear);
}

const ingest::Draft* prepare_upload(Context& context, const ingest::Draft& upload,
                                    const ingest::Draft& spare) {
  const std::string name = "the uploaded file";
  if (ingest::is_stream(upload.path())) {
    ingest::build_from_stream(upload.path(), name, spare.path(), [&] {
      context.hub.library.disk().expect_room_to_keep(model::max_message_bytes);
    });
    return &spare;
  }
  if (!store::Recording::open(upload.path(), store::Access::read, name)->info().has_ended() ||
      store::check_file(upload.path(), name) != store::Journal::closed) {
    ingest::Builder(store::Recording::open(upload.path(), store::Access::write, name)).close();
  }
  return &upload;
}

wire::Entry entry_for_upload(const ingest::Draft& closed) {
  const auto recording = store::Recording::open(closed.path(), store::Access::read);
  wire::Entry entry;
  *entry.mutable_info() = recording->info();
  entry.set_unlisted(true);
  entry.set_owner(recording->owner());
  entry.set_notes_uploaded(recording->view().notes().size());
  entry.set_closed(seconds_since_epoch());
  entry.set_nonce(recording->nonce());
  return entry;
}

void dress(store::Recording& recording, const wire::Entry& entry) {
  if (recording.info().pinned() != entry.info().pinned()) recording.set_pinned(entry.info().pinned());
  if (entry.notes().empty()) return;
  // Two threads must not both add the same.
  static std::mutex adding;
  const std::scoped_lock lock(adding);
  const std::uint64_t has = recording.view().notes().size();
  for (auto next = static_cast<int>(has - std::min(has, entry.notes_uploaded())); next < entry.notes_size();
       ++next) {
    const pb::Bookmark& note = entry.notes(next);
    recording.add_note({Micros(std::llround(note.time() * 1e6)), note.text(), note.by()});
  }
}

}  // namespace statescope::cluster
