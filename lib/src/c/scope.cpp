// The C API's scopes.
#include <chrono>

#include "c/objects.hpp"

namespace statescope::c {
namespace {

constexpr std::size_t max_kept_lines = 64;

std::chrono::milliseconds wait_of(double seconds) {
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::nanoseconds(Duration(seconds)));
}

ScopeOptions scope_options_of(const statescope_scope_options& given, KeptLog& log) {
  ScopeOptions options;
  if (given.game != nullptr) options.game = given.game;
  options.build = text_of(given.build);
  for (const statescope_tag& tag : list_of(given.tags, given.tag_count)) {
    options.tags[std::string(text_of(tag.key))] = text_of(tag.value);
  }
  options.allow_control = given.allow_control;
  options.url = text_of(given.url);
  options.token = text_of(given.token);
  options.ca_file = text_of(given.ca_file);
  options.spool = text_of(given.spool);
  if (given.buffer_bytes != 0) options.buffer_bytes = given.buffer_bytes;
  options.wait_when_full = wait_of(given.wait_when_full);
  if (given.flush_timeout != 0) options.flush_timeout = wait_of(given.flush_timeout);
  options.wait_for_breakpoints = wait_of(given.wait_for_breakpoints);
  options.wall_time_per_record = given.wall_time_per_record;
  if (given.keep_log) options.log = [&log](std::string_view line) { log.add(line); };
  return options;
}

// What `question` says of the scope; false or null if it is stale.
template <class Question>
auto ask_scope(statescope_scope scope, Question question) noexcept {
  std::invoke_result_t<Question, CScope&> answer{};
  scopes.use(scope, [&](CScope& object) { answer = question(object); });
  return answer;
}

}  // namespace

constinit Handles<CScope, HandleKind::scope> scopes;

void KeptLog::add(std::string_view line) {
  const std::lock_guard lock(mutex_);
  if (lines_.size() == max_kept_lines) {
    ++dropped_;
  } else {
    lines_.emplace_back(line);
  }
}

const char* KeptLog::next() {
  const std::lock_guard lock(mutex_);
  if (!lines_.empty()) {
    given_ = std::move(lines_.front());
    lines_.pop_front();
  } else if (dropped_ != 0) {
    given_ = std::to_string(std::exchange(dropped_, 0)) + " lines of the log were dropped";
  } else {
    return nullptr;
  }
  return given_.c_str();
}

}  // namespace statescope::c

namespace c = statescope::c;

statescope_scope statescope_scope_create(const statescope_scope_options* options) {
  statescope_scope scope = 0;
  c::guarded([&] {
    const auto object = std::make_shared<c::CScope>();
    object->scope = std::make_shared<statescope::Scope>(
        c::scope_options_of(options != nullptr ? *options : statescope_scope_options{}, object->log));
    scope = c::scopes.add(object);
  });
  return scope;
}

statescope_status statescope_scope_destroy(statescope_scope scope) {
  return c::scopes.use(scope, [&](c::CScope& object) {
    for (const statescope_probe probe : c::probes.owned_by(scope)) statescope_probe_destroy(probe);
    // A loop that the game left early still owes its answers.
    object.commands.abandon();
    for (const statescope_chart chart : c::charts.owned_by(scope)) c::charts.remove(chart);
    c::scopes.remove(scope);
  });
}

bool statescope_shutdown(statescope_scope scope) {
  return c::ask_scope(scope, [](c::CScope& object) { return object.scope->shutdown(); });
}

statescope_status statescope_tick(statescope_scope scope, double seconds) {
  return c::scopes.use(scope, [&](c::CScope& object) { object.scope->tick(seconds); });
}

statescope_status statescope_tick_frame(statescope_scope scope, double seconds, uint64_t frame) {
  return c::scopes.use(scope, [&](c::CScope& object) { object.scope->tick(seconds, frame); });
}

statescope_status statescope_bookmark(statescope_scope scope, const char* label) {
  return c::scopes.use(scope, [&](c::CScope& object) { object.scope->bookmark(c::text_of(label)); });
}

statescope_status statescope_mute(statescope_scope scope, bool muted) {
  return c::scopes.use(scope,
                       [&](c::CScope& object) { muted ? object.scope->mute() : object.scope->unmute(); });
}

bool statescope_paused(statescope_scope scope) {
  return c::ask_scope(scope, [](c::CScope& object) { return object.scope->paused(); });
}

bool statescope_connected(statescope_scope scope) {
  return c::ask_scope(scope, [](c::CScope& object) { return object.scope->connected(); });
}

const char* statescope_recording(statescope_scope scope) {
  return c::ask_scope(scope, [](c::CScope& object) { return object.scope->recording().c_str(); });
}

const char* statescope_next_log(statescope_scope scope) {
  return c::ask_scope(scope, [](c::CScope& object) { return object.log.next(); });
}

bool statescope_next_command(statescope_scope scope, statescope_command* command) {
  return c::ask_scope(scope, [&](c::CScope& object) {
    c::require(command != nullptr, "the command is NULL");
    return object.commands.next(*object.scope, *command);
  });
}
