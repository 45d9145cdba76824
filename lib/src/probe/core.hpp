// What a probe does, under the C++ class and the C API alike.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "probe/tables.hpp"

namespace statescope::detail {

// Shared, so that a handler may destroy its own probe.
class ProbeCore : public Subject, public std::enable_shared_from_this<ProbeCore> {
 public:
  // The index that a force's handler gets for a state which the shape does not list.
  static constexpr std::size_t unlisted = std::numeric_limits<std::size_t>::max();

  ProbeCore(std::shared_ptr<ProbeTables> chart, std::string_view name)
      : tables(std::move(chart)), track(tables->link(), name, {}, this) {}
  virtual ~ProbeCore() = default;

  // The address of `file` stands for its text.
  void enter(StateId state, std::string_view event_name, const char* file, std::uint32_t line);
  void refuse(std::string_view event_name, Reason reason);
  void end();

  void support(bool Supports::* what);
  void set_force(std::function<void(std::size_t index, std::string_view path)> handler, bool listed_only);
  void set_send(std::function<void(std::string_view event, const Value& payload)> handler);
  [[nodiscard]] bool may_step() { return std::exchange(step_due_, false) || !track.held(); }

  // `start`, then `conclude`.
  Outcome run(const Command& command) override;
  // Gives the outcome, or else calls the handler and gives nothing. The command must then live until
  // `conclude`, which judges it by what was reported in between.
  [[nodiscard]] std::optional<Outcome> start(const Command& command);
  [[nodiscard]] Outcome conclude();

  [[nodiscard]] std::vector<StateId> leaves() const override { return active_; }

  const std::shared_ptr<ProbeTables> tables;
  Track track;

 private:
  [[nodiscard]] Extra extra() const;
  void enter_region(StepKey change);
  [[nodiscard]] std::optional<Outcome> start_force(const std::string& name);
  void start_send(const Command& command);

  // What each report reads comes first, beside the track.
  std::vector<StateId> active_;
  // The command whose handler is running, and what has come of it so far.
  const Command* running_ = nullptr;
  Reason verdict_ = Reason::none;
  bool event_unknown_ = false;
  bool step_due_ = false;
  bool force_listed_only_ = false;
  Supports supports_;
  std::function<void(std::size_t, std::string_view)> on_force_;
  std::function<void(std::string_view, const Value&)> on_send_;
};

}  // namespace statescope::detail
