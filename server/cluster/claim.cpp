#include "server/cluster/claim.hpp"

#include <spdlog/spdlog.h>

#include "server/cluster/pages.hpp"

namespace statescope::cluster {
namespace {

// With the largest message on top, and in base64 when it is read, a page stays below NATS' usual 1 MiB.
constexpr std::size_t full_page_bytes = std::size_t{192} * 1024;
// A checkpoint bounds the time of a takeover. Each waits for a share of the file, so that all of them
// together cost a few times the last.
constexpr std::uint64_t least_checkpoint_weight = std::uint64_t{32} << 20U;
constexpr std::uint64_t checkpoint_share = 2;

}  // namespace

std::optional<wire::Entry> edit_claimed(Directory& directory, const std::string& id, std::uint64_t claim,
                                        const std::function<void(wire::Entry&)>& change) {
  std::optional<wire::Entry> result;
  directory.edit(id, [&](wire::Entry& entry) {
    result.reset();
    if (entry.claim() != claim) return false;
    change(entry);
    result = entry;
    return true;
  });
  return result;
}

std::uint64_t Claim::weight_of(const wire::Page& page) {
  return page.ByteSizeLong() + std::uint64_t{8} * 1024;
}

Claim::Claim(Context& context, Start start, std::shared_ptr<store::Recording> built)
    : id(start.id),
      number(start.number),
      recording(std::move(built)),
      context_(context),
      at_(std::move(start)) {}

void Claim::add(const pb::GameMessage& message, std::string_view bytes, Micros arrived) {
  if (message.has_hello() || message.has_outcome() ||
      message.message_case() == pb::GameMessage::MESSAGE_NOT_SET)
    return;
  if (message.has_snapshot() || message.has_batch()) in_snapshot_ = message.has_snapshot();
  wire::Page::Message& added = *page_.add_messages();
  added.set_bytes(bytes.data(), bytes.size());
  if (message.has_report()) added.set_arrived(arrived.count());
  page_bytes_ += bytes.size() + 24;
  if (page_bytes_ >= full_page_bytes) flush(false);
}

void Claim::flush(bool committed) {
  expect_held();
  while (!unsent_.empty() || page_bytes_ != 0) {
    if (unsent_.empty()) {
      page_.set_previous(at_.last);
      page_.set_claim(number);
      at_.weight += weight_of(page_);
      unsent_ = std::exchange(page_, {}).SerializeAsString();
      page_bytes_ = 0;
    }
    const auto added = context_.streams.append(stream_of(at_.subject), at_.subject, at_.last, unsent_);
    if (!added) lose();
    expect_held();
    at_.last = *added;
    unsent_ = std::string();
    ++context_.pages_written;
  }
  if (committed && !in_snapshot_ &&
      at_.weight >= std::max(least_checkpoint_weight, at_.file_bytes / checkpoint_share) && !checkpoint()) {
    make_checkpoint();
  }
}

void Claim::make_checkpoint() {
  ingest::Library& library = context_.hub.library;
  const auto copy = std::make_shared<ingest::Draft>(library.draft_folder());
  at_.file_bytes = recording->info().bytes();
  at_.weight = 0;
  try {
    library.disk().make_copy(at_.file_bytes, [&] { recording->copy_to(copy->path(), {}); });
  } catch (const Error& failure) {
    return spdlog::warn("no checkpoint of recording {} for now: {}", id, failure.what());
  }
  const wire::Entry::Part part = start_part(context_.streams, id, number, nullptr);
  try {
    const auto end_part = [&](wire::Entry& entry) {
      if (entry.parts().rbegin()->subject() == part.subject()) return;
      entry.mutable_parts()->rbegin()->set_last(at_.last);
      *entry.add_parts() = part;
    };
    if (!edit_claimed(context_.directory, id, number, end_part)) lose();
  } catch (const Unavailable&) {
    // It is not known which part the entry ends with.
    lose();
  }
  expect_held();
  at_.subject = part.subject();
  at_.last = part.first();
  set_checkpoint(Checkpoint{copy, part.subject()});
}

// The Goodbye is safe by now. This is so that a client that lists the recording next sees its end.
void Claim::closed() {
  try {
    report();
  } catch (const Unavailable& failure) {
    spdlog::warn("the end of recording {} is not listed yet: {}", id, failure.what());
  }
}

void Claim::expect_held() const {
  if (lost_) throw Unavailable("the recording has moved to another server");
}

void Claim::expect_usable() {
  expect_held();
  context_.streams.expect_reachable();
}

bool Claim::needs_report() const {
  const Directory::Row row = context_.directory.row(id);
  if (row.revision < at_.revision) return true;
  const pb::RecordingInfo own = recording->info();
  const pb::RecordingInfo& listed = row.entry->info();
  return row.entry->unlisted() || listed.live() != own.live() || listed.ended() != own.ended();
}

void Claim::report() {
  const auto describe = [&](wire::Entry& entry) {
    const bool pinned = entry.info().pinned();
    *entry.mutable_info() = recording->info();
    entry.mutable_info()->set_pinned(pinned);
    entry.set_unlisted(false);
  };
  if (!edit_claimed(context_.directory, id, number, describe)) lose();
  expect_held();
}

bool Claim::is_lost() const {
  if (lost_) return true;
  if (context_.bucket.revision() < at_.revision) return false;
  const Directory::Row row = context_.directory.row(id);
  return !row.entry || row.entry->claim() != number;
}

std::optional<Claim::Checkpoint> Claim::checkpoint() const {
  const std::scoped_lock lock(mutex_);
  return checkpoint_;
}

void Claim::set_checkpoint(std::optional<Checkpoint> checkpoint) {
  const std::scoped_lock lock(mutex_);
  checkpoint_ = std::move(checkpoint);
}

}  // namespace statescope::cluster
