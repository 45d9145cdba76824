#include "server/control/breakpoints.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <fstream>

#include "server/json.hpp"
#include "server/store/recording.hpp"

namespace statescope::control {
namespace {

constexpr int max_breakpoints = 100;
// Small enough for a game with a 64 KiB socket buffer.
constexpr std::size_t max_list_bytes = std::size_t{16} * 1024;
constexpr std::size_t max_games = 1000;

pb::Breakpoints for_game(const pb::BreakpointsReply& list) {
  pb::Breakpoints message;
  *message.mutable_breakpoints() = list.breakpoints();
  return message;
}

std::uint32_t last_id_in(const pb::BreakpointsReply& list) {
  return list.breakpoints().empty() ? 0 : list.breakpoints().rbegin()->id();
}

void check(const pb::Breakpoint& breakpoint) {
  const pb::Breakpoint::Condition& condition = breakpoint.condition();
  if (!pb::Breakpoint::Action_IsValid(breakpoint.action()) ||
      !pb::Breakpoint::Condition::Op_IsValid(condition.op()) ||
      !pb::Reason_IsValid(breakpoint.match().reason()) ||
      !std::ranges::all_of(breakpoint.match().kinds(), pb::Kind_IsValid)) {
    throw Error::invalid(
        "the breakpoint has an unknown action, comparison, kind or reason; give each by name");
  }
  if (breakpoint.has_condition() &&
      (condition.name().empty() || condition.value().value_case() == pb::Value::VALUE_NOT_SET)) {
    throw Error::invalid("a condition needs the name of a value, and a value to compare it with");
  }
}

}  // namespace

Breakpoints::Breakpoints(const std::filesystem::path& folder, Games& games, Changes& changes)
    : games_(games), changes_(changes), version_(store::next_version()) {
  if (folder.empty()) return;
  path_ = folder / "breakpoints.jsonl";
  std::ifstream file(path_);
  for (std::string line; std::getline(file, line);) {
    try {
      pb::BreakpointsReply list;
      from_json(line, list);
      if (!list.breakpoints().empty()) by_game_[list.game()] = list;
      last_id_ = std::max(last_id_.load(), last_id_in(list));
    } catch (const Error& error) {
      spdlog::warn("skipped a line of {}: {}", path_.string(), error.what());
    }
  }
}

pb::BreakpointsReply Breakpoints::current(const std::string& game) const {
  if (const auto found = by_game_.find(game); found != by_game_.end()) return found->second;
  pb::BreakpointsReply none;
  none.set_game(game);
  return none;
}

pb::BreakpointsReply Breakpoints::list(const std::string& game) {
  const std::scoped_lock lock(mutex_);
  return current(game);
}

pb::BreakpointsReply Breakpoints::add(const std::string& game, pb::Breakpoint breakpoint) {
  check(breakpoint);
  const bool crowded = [&] {
    const std::scoped_lock lock(mutex_);
    return by_game_.size() >= max_games && !by_game_.contains(game);
  }();
  return change(game, [&](pb::BreakpointsReply& list) {
    breakpoint.set_id(std::max(last_id_.load(), last_id_in(list)) + 1);
    *list.add_breakpoints() = breakpoint;
    if (list.breakpoints_size() > max_breakpoints || list.ByteSizeLong() > max_list_bytes || crowded) {
      throw Error(pb::Error::CODE_TOO_LARGE,
                  "the limit is 100 breakpoints in 16 KiB for each of 1,000 games; remove some first");
    }
  });
}

pb::BreakpointsReply Breakpoints::remove(const std::string& game, std::uint32_t id) {
  if (id == 0) throw Error::invalid(R"(remove_breakpoint needs an id, as in {"breakpoint": {"id": 1}})");
  return change(game, [&](pb::BreakpointsReply& list) {
    auto& breakpoints = *list.mutable_breakpoints();
    const auto found = std::find_if(breakpoints.begin(), breakpoints.end(),
                                    [&](const pb::Breakpoint& one) { return one.id() == id; });
    if (found == breakpoints.end()) {
      throw Error::not_found("game \"" + game + "\" has no breakpoint " + std::to_string(id) +
                             "; list them with: statescope break");
    }
    breakpoints.erase(found);
  });
}

pb::BreakpointsReply Breakpoints::change(const std::string& game, const Edit& edit) {
  if (shared_) return shared_(game, edit);
  const std::scoped_lock lock(mutex_);
  pb::BreakpointsReply list = current(game);
  edit(list);
  if (!path_.empty()) save(list);
  replace(list, store::next_version());
  return list;
}

void Breakpoints::adopt(const pb::BreakpointsReply& list, std::uint64_t version) {
  const std::scoped_lock lock(mutex_);
  replace(list, version);
}

void Breakpoints::save(const pb::BreakpointsReply& list) const {
  const auto draft = std::filesystem::path(path_) += ".new";
  std::ofstream file(draft);
  for (const auto& [game, kept] : by_game_) {
    if (game != list.game()) file << to_json(kept) << '\n';
  }
  if (!list.breakpoints().empty()) file << to_json(list) << '\n';
  file.close();
  if (!file) {
    throw Error(pb::Error::CODE_INTERNAL,
                "cannot write " + path_.string() + "; check the disk's free space and permissions");
  }
  std::filesystem::rename(draft, path_);
}

void Breakpoints::replace(const pb::BreakpointsReply& list, std::uint64_t version) {
  last_id_ = std::max(last_id_.load(), last_id_in(list));
  by_game_[list.game()] = list;
  if (list.breakpoints().empty()) by_game_.erase(list.game());
  pb::ServerMessage message;
  *message.mutable_breakpoints() = for_game(list);
  games_.send_to_all(list.game(), message);
  version_ = version;
  changes_.announce();
}

void Breakpoints::greet(const std::string& game, const std::function<void(const pb::Breakpoints&)>& greet) {
  const std::scoped_lock lock(mutex_);
  greet(for_game(current(game)));
}

}  // namespace statescope::control
