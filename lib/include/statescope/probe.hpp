// Reports, and optionally drives, a state machine that the game wrote itself.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "statescope/exposed.hpp"
#include "statescope/scope.hpp"

namespace statescope {

namespace detail {
class ProbeTables;
class ProbeCore;

template <class T>
concept Numbered = std::is_enum_v<T> || std::is_integral_v<T>;
}  // namespace detail

// The chart that the probes of one kind of machine share. Make it once. Thread-safe, and cheap to copy.
class STATESCOPE_API ProbeChart {
 public:
  struct Shape {
    // Paths such as "Move/Walk". A state reported as an enum or a number is the one at that index.
    std::vector<std::string> states{};
    // The states whose children are regions, active together.
    std::vector<std::string> parallel{};
    // What clients may send.
    std::vector<std::string> events{};
    // The states in which no stay is too long, and those in which a longer stay than this is a finding.
    std::vector<std::string> resting{};
    std::vector<std::pair<std::string, Duration>> limits{};
  };

  // States, events and edges that the shape leaves out are learned as they are reported.
  ProbeChart(Scope& scope, std::string_view name, const Shape& shape);
  ProbeChart(Scope& scope, std::string_view name) : ProbeChart(scope, name, Shape{}) {}

 private:
  friend class Probe;
  std::shared_ptr<detail::ProbeTables> tables_;
};

// One thread uses a probe at a time. The machine begins with the first report and ends with the probe.
// Say what it supports (on_force, on_send, allow_pause) before that; saying so later starts a new life.
class STATESCOPE_API Probe {
 public:
  using Site = std::source_location;

  Probe(const ProbeChart& chart, std::string_view name);
  ~Probe();
  Probe(Probe&& other) noexcept = default;
  Probe& operator=(Probe&& other) noexcept;

  // The machine is now in this state, because of `event` if one is named. It replaces each active leaf
  // that is not in another region. A state that is active already records nothing.
  void report(std::string_view path, std::string_view event = {}, Site site = Site::current());
  template <detail::Numbered State>
  void report(State state, std::string_view event = {}, Site site = Site::current()) {
    report_index(static_cast<std::size_t>(state), event, site);
  }

  // The machine ignored an event.
  void refuse(std::string_view event, Reason reason = Reason::no_transition);

  // Lets clients force a state: the handler gets its path, or with on_force<State> its enum value. It
  // runs in Scope::poll, and the outcome is whatever it reports.
  void on_force(std::function<void(std::string_view path)> handler) {
    set_force([handler = std::move(handler)](std::size_t, std::string_view path) { handler(path); }, false);
  }
  template <detail::Numbered State>
  void on_force(std::function<void(State)> handler) {
    set_force([handler = std::move(handler)](std::size_t index, std::string_view) { handler(State(index)); },
              true);
  }
  // Lets clients send events. One that the chart knows arrives in the chart's spelling.
  void on_send(std::function<void(std::string_view event, const Value& payload)> handler);

  // Promises that the game steps this machine only when `may_step` says so, which lets clients and
  // breakpoints pause it.
  void allow_pause();
  // False while paused, but once for each `step` command.
  [[nodiscard]] bool may_step();

  // Tells clients that the state is sampled, so that a brief one may be missing.
  void mark_polled();

  void expose(Exposed value);
  // Records the values that changed. Reports do so too.
  void record_values();

  // The next report begins a new life, as for a pooled object.
  void end();

 private:
  void report_index(std::size_t index, std::string_view event, const Site& site);
  void set_force(std::function<void(std::size_t index, std::string_view path)> handler, bool listed_only);

  std::shared_ptr<detail::ProbeCore> core_;
};

}  // namespace statescope
