#include "statescope/scope.hpp"

#include <tuple>
#include <utility>

#include "model/stream.hpp"
#include "platform/platform.hpp"
#include "report/commands.hpp"
#include "report/hub.hpp"

#ifndef STATESCOPE_DISABLED
#include "link/link.hpp"
#endif

namespace statescope {
namespace {

void default_to(std::string& option, const char* variable, const char* otherwise) {
  if (option.empty()) option = platform::variable(variable);
  if (option.empty()) option = otherwise;
}

}  // namespace

Scope::Scope(ScopeOptions options) : recording_(model::random_hex(16)) {
  default_to(options.url, "STATESCOPE_URL", "http://127.0.0.1:7867");
  default_to(options.token, "STATESCOPE_TOKEN", "");
  default_to(options.ca_file, "STATESCOPE_CA", "");
#ifdef STATESCOPE_DISABLED
  hub_ = std::make_shared<detail::Hub>(std::move(options));
#else
  std::tie(hub_, link_) = detail::start(std::move(options), recording_);
  if (const auto limit = hub_->options().wait_for_breakpoints; link_ != nullptr && limit.count() > 0) {
    link_->wait_for_welcome(limit);
    poll();
  }
#endif
  if (link_ == nullptr) hub_->trace().close();
}

Scope::~Scope() {
  shutdown();
  hub_->end_logging();
}

void Scope::tick(Duration dt) {
  if (!hub_->muted()) hub_->lanes().tick(dt, std::nullopt);
}

void Scope::tick(Duration dt, std::uint64_t frame_number) {
  if (!hub_->muted()) hub_->lanes().tick(dt, frame_number);
}

void Scope::poll() {
  detail::Poll poll(*this);
  while (poll.run_next()) {
  }
  poll.record_watched();
}

void Scope::bookmark(std::string_view label) {
  if (!hub_->muted()) hub_->append_for_game(Kind::bookmark, label);
}

void Scope::mute() { hub_->set_muted(true); }

void Scope::unmute() { hub_->set_muted(false); }

bool Scope::paused() const noexcept { return hub_->all_held(); }

bool Scope::connected() const noexcept {
#ifdef STATESCOPE_DISABLED
  return false;
#else
  return link_ != nullptr && link_->connected();
#endif
}

bool Scope::shutdown() {
  unmute();
  hub_->trace().close();
  hub_->breakpoints().replace({});
  // Machines that outlive the scope must not stay held by a server that can no longer free them.
  detail::resume_everything(*hub_);
#ifdef STATESCOPE_DISABLED
  return false;
#else
  const bool whole = link_ != nullptr && link_->finish();
  if (!whole) hub_->trace().spool().leave_for_server();
  hub_->trace().spool().discard();
  return whole;
#endif
}

}  // namespace statescope
