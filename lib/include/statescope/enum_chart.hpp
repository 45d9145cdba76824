// The style with an enum and four functions.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "statescope/machine.hpp"

namespace statescope {

// Each may be left out, and each may be a member of the owner.
template <class Owner, class Enum>
struct EnumFunctions {
  // In every update, first the state's logic and then the choice of the next; the same one means stay.
  std::function<void(Owner&, Enum state, double seconds)> logic{};
  std::function<Enum(Owner&, Enum state)> choose{};
  // There is no old state at the start, and no new one at the end.
  std::function<void(Owner&, std::optional<Enum> old_state, Enum new_state)> enter{};
  std::function<void(Owner&, Enum old_state, std::optional<Enum> new_state)> exit{};
};

// The state of an enum chart's machine as its enum value, and the reverse.
template <class Enum>
[[nodiscard]] std::optional<Enum> as_enum(StateId state) {
  return raw(state) == 0 ? std::nullopt : std::optional(static_cast<Enum>(raw(state) - 1));
}
template <class Enum>
[[nodiscard]] StateId as_state(Enum state) {
  return StateId{static_cast<std::uint32_t>(state) + 1};
}

// `states` names the enum's values from 0, as in "Idle, Chasing". Machines start in the first.
template <class Owner, class Enum>
[[nodiscard]] Chart<Owner> enum_chart(std::string_view name, std::string_view states,
                                      const EnumFunctions<Owner, Enum>& functions,
                                      Site site = Site::current()) {
  Chart<Owner> chart(name);
  constexpr std::string_view blank = " \t\r\n";
  for (std::size_t start = 0; (start = states.find_first_not_of(blank, start)) < states.size();) {
    const std::size_t comma = (std::min)(states.find(',', start), states.size());
    const std::string_view listed = states.substr(start, comma - start);
    start = comma + 1;
    auto state = chart.state(listed.substr(0, listed.find_last_not_of(blank) + 1));
    const Enum self = *as_enum<Enum>(state.id());
    if (const auto& logic = functions.logic) {
      state.on_update([logic, self](Owner& owner, double seconds) { logic(owner, self, seconds); });
    }
    if (const auto& choose = functions.choose) {
      state.on_update([choose, self, site](Owner& owner, Context& context) {
        if (const Enum next = choose(owner, self); next != self)
          context.go(as_state(next), Reenter::no, site);
      });
    }
    if (const auto& enter = functions.enter) {
      state.on_enter([enter, self](Owner& owner, Context& context) {
        enter(owner, as_enum<Enum>(context.from()), self);
      });
    }
    if (const auto& exit = functions.exit) {
      state.on_exit(
          [exit, self](Owner& owner, Context& context) { exit(owner, self, as_enum<Enum>(context.to())); });
    }
  }
  return chart;
}

}  // namespace statescope
