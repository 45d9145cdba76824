// A named value that a machine shows to the debugger.
#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "statescope/definitions.hpp"
#include "statescope/value.hpp"

namespace statescope {

// Pass one to a machine's or probe's `expose`:
//
//   enemy.expose(Exposed("health", &health).tunable(0, 100));
//   enemy.expose(Exposed("distance", this, &Enemy::distance_to_player));
//   enemy.expose(Exposed("mood", &mood).choices({"Calm", "Angry"}));
//
// It is read on the thread that steps the machine, and in Scope::poll while someone watches it. What it
// refers to must live until the machine ends. A pointer into an owner follows it when it moves with its
// machine; what a lambda captured does not.
class Exposed {
 public:
  template <Recordable T>
  Exposed(std::string name, T* variable)
      : variable_(const_cast<std::remove_const_t<T>*>(variable)),
        get_([](void* at) { return to_value(*static_cast<const T*>(at)); }) {
    def_.name = std::move(name);
    def_.type = type_of<std::remove_const_t<T>>();
    if constexpr (!std::is_const_v<T>) {
      set_ = [](void* at, const Value& value) {
        auto converted = from_value<T>(value);
        if (converted) *static_cast<T*>(at) = std::move(*converted);
        return converted.has_value();
      };
    }
  }

  // A getter, or a const member, of `object`.
  template <class Object, std::invocable<const Object&> Getter>
  Exposed(std::string name, Object* object, Getter getter)
      : variable_(const_cast<std::remove_const_t<Object>*>(object)),
        get_([getter = std::move(getter)](void* at) {
          return to_value(std::invoke(getter, *static_cast<const Object*>(at)));
        }) {
    def_.name = std::move(name);
    def_.type = type_of<std::remove_cvref_t<std::invoke_result_t<Getter, const Object&>>>();
  }

  template <std::invocable Getter, class T = std::remove_cvref_t<std::invoke_result_t<Getter>>>
    requires Recordable<T>
  Exposed(std::string name, Getter getter)
      : get_([getter = std::move(getter)](void*) { return to_value(getter()); }) {
    def_.name = std::move(name);
    def_.type = type_of<T>();
  }

  // Lets clients change it with `set`. One made from a getter needs `on_set` too.
  Exposed& tunable() {
    def_.tunable = true;
    return *this;
  }
  Exposed& tunable(double min, double max) {
    def_.min = min;
    def_.max = max;
    return tunable();
  }

  // Names the numbers 0, 1, 2... of an enum or integer.
  Exposed& choices(std::vector<std::string> names) {
    def_.type = ValueType::enumeration;
    def_.choices = std::move(names);
    return *this;
  }

  template <class T, std::invocable<T> Setter>
  Exposed& on_set(Setter setter) {
    set_ = [setter = std::move(setter)](void*, const Value& value) {
      auto converted = from_value<T>(value);
      if (converted) setter(std::move(*converted));
      return converted.has_value();
    };
    return *this;
  }

 private:
  friend class Track;

  template <class T>
  static constexpr ValueType type_of() {
    if (std::same_as<T, bool>) return ValueType::boolean;
    if (std::floating_point<T>) return ValueType::number;
    if (std::integral<T> || std::is_enum_v<T>) return ValueType::integer;
    return detail::Point<T> || std::same_as<T, Vector> ? ValueType::vector : ValueType::text;
  }

  ValueDef def_;
  // What the two functions are given.
  void* variable_ = nullptr;
  std::function<Value(void*)> get_;
  // False if the value is not of the variable's type.
  std::function<bool(void*, const Value&)> set_;
};

}  // namespace statescope
