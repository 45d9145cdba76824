// The style with no edges: states register with a coordinator, and bid for each trigger.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "statescope/machine.hpp"

namespace statescope {

class Coordinator;

// Knows nothing of its owner. Destroying one unregisters it, with no call of its `exit`.
class STATESCOPE_API Bidder {
 public:
  explicit Bidder(std::string name) : name_(std::move(name)) {}
  virtual ~Bidder();
  Bidder(const Bidder&) = delete;
  Bidder& operator=(const Bidder&) = delete;

  // The highest bid of 0 or more wins, and the first registered wins a tie.
  virtual double bid(std::string_view /*trigger*/, const Payload& /*data*/) { return -1; }
  // The trigger is empty at start-up and when the state is forced.
  virtual void enter(std::string_view /*trigger*/, const Payload& /*data*/) {}
  virtual void exit() {}
  virtual void update(double /*seconds*/) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

  // One that is not enabled makes no bid.
  bool enabled = true;

 private:
  friend class Coordinator;
  friend class CoordinatorChart;
  std::string name_;
  Coordinator* coordinator_ = nullptr;
  StateId id_{};
  bool entered_ = false;
};

// What the coordinators of one kind of object share. States are added to it as they first register.
class STATESCOPE_API CoordinatorChart : private Chart<Coordinator> {
 public:
  struct Options {
    // Entered at the start, or when it registers if nothing is active by then.
    std::string start_up{};
    // What clients may send. Others are learned as the game sends them.
    std::vector<std::string> triggers{};
    // A winner joins the active states, and stays until `leave`.
    bool several_active = false;
  };

  CoordinatorChart(std::string_view name, const Options& options);

 private:
  friend class Coordinator;
  std::string start_up_;
};

// A machine that starts at once, with no state. `send` gives it a trigger, with data of any type.
class STATESCOPE_API Coordinator : public BasicMachine {
 public:
  using Observer = std::function<void(Bidder&)>;

  Coordinator(Scope& scope, const CoordinatorChart& chart, std::string_view name);
  ~Coordinator();
  Coordinator(Coordinator&&) = delete;

  // False, with nothing changed, if it is registered already or another has its name.
  bool add(Bidder& state);
  // Exits it if it is active, which leaves no state in its place.
  void remove(Bidder& state);
  // Exits an active state, and keeps it registered.
  Result leave(Bidder& state, Site site = Site::current());

  // The first active state, or null.
  [[nodiscard]] Bidder* active() const noexcept { return find(leaf()); }

  Observer on_registered, on_unregistered, on_entered, on_exited;

 private:
  friend class CoordinatorChart;
  [[nodiscard]] Bidder* find(StateId id) const noexcept;
  void exit(Bidder& state);
  void enter_start_up();

  CoordinatorChart chart_;
  std::vector<Bidder*> states_;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
};

}  // namespace statescope
