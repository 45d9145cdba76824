// Values that a machine exposes, and payloads of events, as they are recorded and as clients send them.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "statescope/types.hpp"

namespace statescope {

// Up to four numbers: a position, a colour, a quaternion.
struct Vector {
  std::array<double, 4> parts{};
  std::uint8_t size = 0;

  friend bool operator==(const Vector&, const Vector&) = default;
};

// JSON text: a client's payload that is not a number, boolean, text or vector.
struct Json {
  std::string text;

  friend bool operator==(const Json&, const Json&) = default;
};

// Text is recorded up to 1,024 bytes, and marked if it was longer.
using Value = std::variant<std::monostate, double, std::int64_t, bool, std::string, Vector, Json>;

namespace detail {

template <class T>
concept Text = std::convertible_to<const T&, std::string_view>;

// Any type with members x and y, and perhaps z and w.
template <class T>
concept Point = requires(const T& point) {
  { point.x } -> std::convertible_to<double>;
  { point.y } -> std::convertible_to<double>;
};

template <class P, class F>
void for_each_part(P& point, F visit) {
  visit(point.x);
  visit(point.y);
  if constexpr (requires { point.z; }) visit(point.z);
  if constexpr (requires { point.w; }) visit(point.w);
}

// One byte more than is recorded, so that the cut is noticed without copying a huge text.
inline constexpr std::size_t text_sample = 1025;

}  // namespace detail

// Types that become a Value. For one of your own, declare `Value statescope_value(const T&)` beside it.
template <class T>
concept Recordable =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || detail::Text<T> || detail::Point<T> ||
    std::same_as<T, Value> || std::same_as<T, Vector> || std::same_as<T, Json> || requires(const T& own) {
      { statescope_value(own) } -> std::convertible_to<Value>;
    };

template <Recordable T>
[[nodiscard]] Value to_value(const T& from) {
  if constexpr (requires { statescope_value(from); }) {
    return statescope_value(from);
  } else if constexpr (std::same_as<T, bool>) {
    return from;
  } else if constexpr (std::floating_point<T>) {
    return static_cast<double>(from);
  } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
    return static_cast<std::int64_t>(from);
  } else if constexpr (detail::Text<T>) {
    if constexpr (std::is_pointer_v<T>) {
      if (from == nullptr) return {};
    }
    return std::string(std::string_view(from).substr(0, detail::text_sample));
  } else if constexpr (detail::Point<T>) {
    Vector vector;
    detail::for_each_part(from, [&](auto part) { vector.parts[vector.size++] = static_cast<double>(part); });
    return vector;
  } else {
    return from;
  }
}

// The value as a T, or nothing if it is of another type or does not fit.
template <class T>
[[nodiscard]] std::optional<T> from_value(const Value& value) {
  if constexpr (std::same_as<T, Value>) {
    return value;
  } else if constexpr (std::same_as<T, bool> || std::same_as<T, std::string> || std::same_as<T, Vector> ||
                       std::same_as<T, Json>) {
    if (const auto* same = std::get_if<T>(&value)) return *same;
  } else if constexpr (std::floating_point<T>) {
    if (const auto* number = std::get_if<double>(&value)) return static_cast<T>(*number);
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<T>(*whole);
  } else if constexpr (std::is_enum_v<T>) {
    if (auto whole = from_value<std::underlying_type_t<T>>(value)) return static_cast<T>(*whole);
  } else if constexpr (std::integral<T>) {
    const auto* number = std::get_if<double>(&value);
    if (number != nullptr && *number > -9e18 && *number < 9e18) {
      const auto whole = static_cast<std::int64_t>(*number);
      if (static_cast<double>(whole) == *number) return from_value<T>(whole);
    } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      const auto narrow = static_cast<T>(*whole);
      if (static_cast<std::int64_t>(narrow) == *whole && (std::is_signed_v<T> || *whole >= 0)) return narrow;
    }
  } else if constexpr (detail::Point<T> && std::is_default_constructible_v<T>) {
    if (const auto* vector = std::get_if<Vector>(&value)) {
      T point{};
      std::size_t size = 0;
      detail::for_each_part(point,
                            [&]<class Part>(Part& part) { part = static_cast<Part>(vector->parts[size++]); });
      if (size == vector->size) return point;
    }
  }
  return std::nullopt;
}

}  // namespace statescope
