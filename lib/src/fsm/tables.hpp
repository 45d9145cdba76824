// A chart compiled: names resolved to dense ids. It never changes; a chart that grows gets a new one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/names.hpp"
#include "statescope/chart.hpp"

namespace statescope::detail {

inline constexpr StateId root{};

struct Edge : EdgeSpec {
  // Its place in the chart's declarations.
  std::uint32_t index = 0;
  std::vector<StateId> to;
  // A target that names no state, or several.
  std::string unknown_target;
};

struct Vertex : StateSpec {
  // In document order, it and its descendants are those from `order` to `last`.
  std::uint32_t order = 0;
  std::uint32_t last = 0;
  std::vector<StateId> children;
  std::vector<StateId> histories;
  std::vector<StateId> defaults;
  std::vector<const Edge*> edges;
  std::vector<const Edge*> timers;
  std::vector<const Edge*> eventless;
  EventId done{};

  [[nodiscard]] bool is_history() const noexcept { return kind >= StateKind::shallow_history; }
  [[nodiscard]] bool is_parallel() const noexcept { return kind == StateKind::parallel; }
  // Nothing happens as it is entered or left.
  [[nodiscard]] bool only_groups() const noexcept {
    return kind == StateKind::plain && enter.empty() && exit.empty() && timers.empty() && histories.empty();
  }
};

struct NameHash {
  using is_transparent = void;
  // Not noexcept, so that libstdc++ keeps the hash of each entry.
  std::size_t operator()(std::string_view name) const;
};
struct SameName {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const noexcept { return model::same_name(a, b); }
};
template <class Id>
using Names = std::unordered_map<std::string, Id, NameHash, SameName>;

[[nodiscard]] inline std::string done_event_name(std::string_view path) {
  return "done.state." + std::string(path);
}

class Tables {
 public:
  Tables(std::string chart_name, const ChartOptions& chart_options, const ChartSpec& spec);
  Tables(const Tables&) = delete;

  [[nodiscard]] const Vertex& operator[](StateId id) const { return states[raw(id)]; }

  // None for an unknown one, and for a name that several states end in.
  [[nodiscard]] StateId find(StateRef state) const;
  [[nodiscard]] EventId find(EventRef event) const;
  // Looks among the siblings of `near` and of its ancestors first.
  [[nodiscard]] StateId find(StateRef state, StateId near) const;

  // Whether `inner` is a proper descendant of `outer`.
  [[nodiscard]] bool below(StateId inner, StateId outer) const {
    return (*this)[inner].order > (*this)[outer].order && (*this)[inner].order <= (*this)[outer].last;
  }
  [[nodiscard]] bool all_below(std::span<const StateId> inner, StateId outer) const;

  // Sentences that name the nearest one.
  [[nodiscard]] std::string no_such_state(std::string_view wanted) const;
  [[nodiscard]] std::string no_such_event(std::string_view wanted) const;

  std::string name;
  ChartOptions options;
  std::vector<Vertex> states;
  std::vector<std::string> events;
  std::vector<Edge> edges;
  Hooks transitioned;
  Bidding bidding;
  bool has_eventless = false;

 private:
  void number(StateId id, std::uint32_t& next);
  void resolve_defaults(StateId id);
  [[nodiscard]] StateId find_within(std::string_view wanted, StateId parent) const;

  Names<StateId> paths_;
  // By each shorter end of a path; none where several share it.
  Names<StateId> endings_;
  Names<EventId> event_ids_;
};

}  // namespace statescope::detail
