#include "server/cluster/builders.hpp"

#include <spdlog/spdlog.h>

#include "server/cluster/pages.hpp"
#include "server/cluster/rebuild.hpp"
#include "server/cluster/storing.hpp"
#include "server/ingest/rules.hpp"
#include "trace/game_clock.hpp"

namespace statescope::cluster {

class Builders::Turn {
 public:
  Turn(Builders& builders, std::string id) : builders_(builders), id_(std::move(id)) {
    std::unique_lock lock(builders_.mutex_);
    builders_.turn_ended_.wait(lock, [&] { return builders_.busy_.insert(id_).second; });
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::scoped_lock lock(builders_.mutex_);
    builders_.busy_.erase(id_);
    builders_.turn_ended_.notify_all();
  }

 private:
  Builders& builders_;
  std::string id_;
};

Builders::~Builders() {
  for (const auto& claim : claims()) give_up(claim->id);
}

std::shared_ptr<Claim> Builders::claim_of(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto found = claims_.find(id);
  return found == claims_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<Claim>> Builders::claims() {
  std::vector<std::shared_ptr<Claim>> all;
  const std::scoped_lock lock(mutex_);
  all.reserve(claims_.size());
  for (const auto& [id, claim] : claims_) all.push_back(claim);
  return all;
}

std::shared_ptr<store::Recording> Builders::find(const std::string& id) {
  const auto claim = claim_of(id);
  return claim && !claim->is_lost() ? claim->recording : nullptr;
}

void Builders::give_up(const std::string& id) {
  if (const auto claim = claim_of(id)) claim->lose();
  context_.hub.library.surrender(id);
  const std::scoped_lock lock(mutex_);
  claims_.erase(id);
}

std::unique_ptr<ingest::Lease> Builders::lease(pb::Hello hello, std::function<void()> evict,
                                               const std::string& owner) {
  ingest::check_hello(hello);
  hello.clear_token();
  hello.set_key(owner);
  if (hello.started() == 0) hello.set_started(trace::wall_now().count());
  context_.hub.library.disk().expect_room();
  context_.streams.expect_reachable();

  const std::string& id = hello.recording();
  const Turn turn(*this, id);
  std::shared_ptr<Claim> claim = claim_of(id);
  if (!claim || claim->is_lost() || context_.directory.read(id).claim() != claim->number) {
    give_up(id);
    // Before the fence, which would cut the rightful game off.
    claim = take(id, &hello, [&](const wire::Entry& entry) {
      if (!entry.has_info()) return true;
      if (entry.info().game() != hello.game() || (!owner.empty() && entry.owner() != owner))
        throw ingest::anothers_recording();
      if (entry.parts().empty() && !entry.has_file())
        throw Unavailable("the recording is being deleted or uploaded");
      return true;
    });
  }
  auto lease = context_.hub.library.lease(hello, std::move(evict), owner);
  // After a failure of the disk, the library has opened the file anew.
  if (lease->builder().writer().recording() != claim->recording) claim->lose();
  lease->attach(claim);
  claim->flush(false);
  claim->report();
  return lease;
}

// The fence comes before the entry is written, and again if that fails, so all that the last builder
// acknowledged lies before it.
std::shared_ptr<Claim> Builders::take(const std::string& id, const pb::Hello* hello, const Wanted& wanted) {
  Claim::Start start{.id = id, .number = random_number()};
  std::optional<wire::Entry::Part> fresh;
  wire::Entry taken;
  bool from_another = false;
  start.revision = context_.directory.edit(id, [&](wire::Entry& entry) {
    if (entry.claim() != start.number && !wanted(entry)) return false;
    const bool is_new = !entry.has_info();
    from_another = !entry.builder().empty() && entry.builder() != context_.servers.self();
    if (is_new) {
      entry.mutable_info()->set_id(id);
      entry.mutable_info()->set_game(hello->game());
      entry.set_owner(hello->key());
      entry.set_unlisted(true);
    }
    if (entry.parts().empty()) {
      if (fresh) entry.add_garbage(fresh->subject());
      fresh = start_part(context_.streams, id, start.number, is_new ? hello : nullptr);
      *entry.add_parts() = *fresh;
      start.last = fresh->first();
    } else {
      if (fresh && fresh->subject() != entry.parts().rbegin()->subject()) entry.add_garbage(fresh->subject());
      const auto fenced = fence(context_.streams, *entry.parts().rbegin(), start.number);
      if (!fenced)
        throw Unavailable("the recording's batches have just been stored, or are missing from NATS");
      start.last = *fenced;
    }
    entry.set_builder(context_.servers.self());
    entry.set_claim(start.number);
    entry.mutable_info()->set_live(false);
    taken = entry;
    return true;
  });
  if (start.revision == 0) return nullptr;
  start.subject = taken.parts().rbegin()->subject();
  start.file_bytes = taken.file().bytes();

  ingest::Library& library = context_.hub.library;
  const ingest::Draft draft(library.draft_folder());
  rebuild(context_, taken, start, draft);
  library.install(draft, id);
  auto claim = std::make_shared<Claim>(context_, std::move(start), library.find(id));
  dress(*claim->recording, taken);
  if (from_another) {
    ++context_.takeovers;
    spdlog::info("took over recording {} at position {}", id, claim->recording->info().position());
  }
  const std::scoped_lock lock(mutex_);
  return claims_[id] = std::move(claim);
}

std::vector<std::string> Builders::untended() {
  Directory& directory = context_.directory;
  std::set<std::string> due = directory.built_by(context_.servers.self());
  for (const auto& claim : claims()) {
    due.erase(claim->id);
    if (claim->is_lost() || claim->needs_report() || claim->checkpoint() ||
        claim->recording->summary().ended != store::Ended::not_yet) {
      due.insert(claim->id);
    }
  }
  for (const std::string& server : directory.gone()) {
    for (const std::string& id : directory.built_by(server)) {
      if (context_.servers.inherits(id)) due.insert(id);
    }
  }
  const std::scoped_lock lock(mutex_);
  std::erase_if(due, [&](const std::string& id) { return busy_.contains(id); });
  return {due.begin(), due.end()};
}

void Builders::tend(const std::string& id) {
  const Turn turn(*this, id);
  std::shared_ptr<Claim> claim = claim_of(id);
  if (!claim || claim->is_lost()) {
    give_up(id);
    const auto is_orphan = [&](const wire::Entry& entry) {
      return entry.builder() == context_.servers.self() ||
             context_.directory.gone().contains(entry.builder());
    };
    const Directory::Row row = context_.directory.row(id);
    if (!row.entry || !is_orphan(*row.entry)) return;
    // No game was welcomed to it, and no client told of it.
    if (row.entry->unlisted())
      return erase_recording(context_, id,
                             [&](const auto& entry) { return is_orphan(entry) && entry.unlisted(); });
    context_.hub.library.disk().expect_room();
    claim = take(id, nullptr, [&](const auto& entry) { return is_orphan(entry) && !entry.unlisted(); });
    if (!claim) return;
  }
  if (claim->needs_report()) claim->report();
  // A game whose last acknowledgement was lost comes back to a recording that has ended.
  if (const auto info = claim->recording->info(); info.has_ended() && !info.live())
    return store_closed(*claim);
  if (const auto checkpoint = claim->checkpoint()) {
    store_file(context_, id, claim->number, *checkpoint->copy, checkpoint->next_subject, [](wire::Entry&) {});
    claim->set_checkpoint({});
  }
}

void Builders::store_closed(Claim& claim) {
  // A note may be added to the file itself meanwhile.
  const ingest::Draft copy(context_.hub.library.draft_folder());
  pb::RecordingInfo info = claim.recording->info();
  context_.hub.library.disk().make_copy(
      info.bytes(), [&] { claim.recording->copy_to(copy.path(), context_.closing.get_token()); });
  try {
    store_file(context_, claim.id, claim.number, copy, {}, [&](wire::Entry& entry) {
      info.set_pinned(entry.info().pinned());
      *entry.mutable_info() = info;
      entry.set_nonce(claim.recording->nonce());
      entry.set_closed(seconds_since_epoch());
    });
    release(context_, claim.id, claim.number);
  } catch (const std::exception&) {
    // The entry may no longer name its journal, so a game that returns must not write there.
    claim.lose();
    throw;
  }
  give_up(claim.id);
}

pb::RecordingInfo Builders::adopt(const ingest::Draft& upload) {
  const ingest::Draft spare(context_.hub.library.draft_folder());
  const ingest::Draft& file = *prepare_upload(context_, upload, spare);
  wire::Entry fresh = entry_for_upload(file);
  context_.bucket.catch_up();
  Directory& directory = context_.directory;
  if (const auto same = directory.row(fresh.info().id()).entry;
      same && same->nonce() == fresh.nonce() && same->info().position() == fresh.info().position() &&
      same->notes_uploaded() + same->notes_size() == fresh.notes_uploaded()) {
    return same->info();
  }
  const std::string id = ingest::free_id(
      fresh.info().id(), [&](const std::string& one) { return directory.row(one).entry != nullptr; });
  fresh.mutable_info()->set_id(id);
  fresh.set_builder(context_.servers.self());
  fresh.set_claim(random_number());

  const Turn turn(*this, id);
  const auto create = [&](wire::Entry& entry) {
    if (entry.has_info()) throw Unavailable("another upload has just taken the id " + id + "; upload again");
    entry = fresh;
    return true;
  };
  directory.edit(id, create);
  store_file(context_, id, fresh.claim(), file, {}, [](wire::Entry& entry) { entry.set_unlisted(false); });
  release(context_, id, fresh.claim());
  return fresh.info();
}

pb::RecordingInfo Builders::remove(const std::string& id) {
  const Turn turn(*this, id);
  pb::RecordingInfo removed;
  erase_recording(context_, id, [&](const wire::Entry& entry) {
    expect_listed(id, entry);
    removed = entry.info();
    ingest::expect_removable(removed, removed.live() && !context_.directory.gone().contains(entry.builder()));
    return true;
  });
  give_up(id);
  return removed;
}

}  // namespace statescope::cluster
