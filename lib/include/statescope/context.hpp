// What a callback is told and may do, and the small types that charts and machines share.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <source_location>
#include <string_view>
#include <type_traits>
#include <utility>

#include "statescope/export.h"
#include "statescope/types.hpp"
#include "statescope/value.hpp"

namespace statescope {

using Site = std::source_location;

namespace detail {
class Core;
class Blueprint;

// Its address stands for the type, with no RTTI.
template <class T>
inline char type_tag = 0;
}  // namespace detail

// A state or event, by name or by the id that its chart gave. Ids spare hot code the look-up. A state's
// name is its path, or the end of it if that is unique. Letter case is ignored for A to Z.
template <class Id>
struct Ref {
  Ref(Id id) : id(id) {}
  template <detail::Text T>
  Ref(const T& name) : name(name) {}

  Id id{};
  std::string_view name;
};
using StateRef = Ref<StateId>;
using EventRef = Ref<EventId>;

// What became of an event or request. True if it was taken.
struct Result {
  Reason reason = Reason::none;
  // The machine was busy or had not started. The outcome comes later, and is recorded then.
  bool queued = false;

  explicit operator bool() const noexcept { return reason == Reason::none && !queued; }
};

// An event's data, of any copyable type. It is recorded if it is Recordable.
class Payload {
 public:
  Payload() = default;
  template <class T>
    requires(!std::same_as<T, Payload>)
  Payload(const T& data) {
    if constexpr (Recordable<T>) value_ = to_value(data);
    if constexpr (!std::is_arithmetic_v<T> && !std::is_enum_v<T> && !std::same_as<T, Value>) {
      using Kept = std::conditional_t<detail::Text<T>, std::string, T>;
      object_ = std::make_shared<const Kept>(data);
      type_ = &detail::type_tag<Kept>;
    }
  }

  // Nothing if it is not a T. A client's payload gives a number, bool, std::string, point or Json.
  template <class T>
  [[nodiscard]] std::optional<T> as() const {
    if (type_ == &detail::type_tag<T>) return *static_cast<const T*>(object_.get());
    return from_value<T>(value_);
  }

  [[nodiscard]] const Value& value() const noexcept { return value_; }

 private:
  Value value_;
  std::shared_ptr<const void> object_;
  const void* type_ = nullptr;
};

// Whether asking for a state that is already active exits and enters it, or is refused.
enum class Reenter : bool { no, yes };

// Valid during the callback that gets it. What it asks for happens when the current change is complete.
class STATESCOPE_API Context {
 public:
  using Callback = std::function<void(Context&)>;

  Context(detail::Core& core, StateId state) : core_(&core), state_(state) {}

  // The state whose callback this is.
  [[nodiscard]] StateId state() const noexcept { return state_; }
  // The first leaves that the current change leaves and enters, or none.
  [[nodiscard]] StateId from() const noexcept;
  [[nodiscard]] StateId to() const noexcept;
  [[nodiscard]] std::string_view path(StateId state) const noexcept;
  [[nodiscard]] bool in(StateRef state) const;

  // The event or input being handled; empty if there is none.
  [[nodiscard]] std::string_view event() const noexcept;
  [[nodiscard]] const Payload& payload() const noexcept;
  // In an update or physics update, its length in seconds.
  [[nodiscard]] double dt() const noexcept;

  // Asks for a state. It is refused as stale if this state has exited by then.
  void go(StateRef state, Reenter reenter = Reenter::no, Site site = Site::current());
  // The same, keeping the current leaves on a stack; and the way back to them.
  void push(StateRef state, Site site = Site::current());
  void pop(Site site = Site::current());

  // A raised event is handled before any that was sent.
  void raise(EventRef event, Payload payload = {});
  void send(EventRef event, Payload payload = {});
  // Is delivered whatever state is active by then.
  void send_after(Duration delay, EventRef event, Payload payload = {});
  // Belongs to this state: it never runs once the state has exited.
  void after(Duration delay, Callback callback);

  [[nodiscard]] void* owner() const noexcept;
  [[nodiscard]] detail::Core& core() const noexcept;

 private:
  detail::Core* core_;
  StateId state_;
};

}  // namespace statescope
