// The C API's values. A probe keeps a copy of each, so the library never reads the game's memory.
#include <algorithm>

#include "c/objects.hpp"
#include "model/names.hpp"

namespace statescope::c {
namespace {

// `from_value` gives one of these only for a vector of its size.
struct TwoParts {
  double x, y;
};
struct ThreeParts {
  double x, y, z;
};
struct FourParts {
  double x, y, z, w;
};

Value value_from_c(const statescope_variant* given) {
  require(given != nullptr, "the value is NULL");
  switch (given->type) {
    case STATESCOPE_NUMBER:
      return given->number;
    case STATESCOPE_INTEGER:
      return given->integer;
    case STATESCOPE_BOOLEAN:
      return given->integer != 0;
    case STATESCOPE_TEXT:
      return to_value(text_of(given->text));
    case STATESCOPE_VECTOR: {
      require(given->size >= 2 && given->size <= 4, "a vector has 2 to 4 parts");
      Vector vector{.size = static_cast<std::uint8_t>(given->size)};
      std::copy_n(given->parts, given->size, vector.parts.begin());
      return vector;
    }
    default:
      throw std::invalid_argument("the value's type must be a number, integer, boolean, text or vector");
  }
}

// Calls `visit` with some object of the C++ type that holds a value like this one.
template <class Visit>
auto with_type_of(const Value& value, Visit visit) {
  if (std::holds_alternative<double>(value)) return visit(0.0);
  if (std::holds_alternative<std::int64_t>(value)) return visit(std::int64_t{});
  if (std::holds_alternative<bool>(value)) return visit(false);
  if (std::holds_alternative<std::string>(value)) return visit(std::string());
  const std::uint8_t size = std::get<Vector>(value).size;
  if (size == 2) return visit(TwoParts{});
  return size == 3 ? visit(ThreeParts{}) : visit(FourParts{});
}

template <class T>
Exposed stored_value(CProbe& probe, std::string name, std::int32_t index) {
  Exposed exposed(std::move(name),
                  [&probe, index] { return from_value<T>(probe.values[index].value).value(); });
  exposed.on_set<T>([&probe, index](const T& given) {
    CProbe::Stored& stored = probe.values[index];
    stored.value = to_value(given);
    probe.chart.commands->hand_over(probe, STATESCOPE_SET, index, stored.name, stored.value);
  });
  return exposed;
}

std::int32_t expose_stored(CProbe& probe, const std::string& name, Value first,
                           const statescope_value_options& options) {
  require(!name.empty(), "the value's name is empty");
  require(options.min <= options.max, "the value's `min` is above its `max`");
  require(options.choices.count == 0 || std::holds_alternative<std::int64_t>(first) ||
              std::holds_alternative<std::string>(first),
          "only an integer or a text can have choices");
  const auto known = std::ranges::find_if(
      probe.values, [&](const CProbe::Stored& stored) { return model::same_name(stored.name, name); });
  const auto index = static_cast<std::int32_t>(known - probe.values.begin());

  Exposed exposed =
      with_type_of(first, [&]<class T>(const T&) { return stored_value<T>(probe, name, index); });
  if (options.tunable) exposed.tunable();
  if (options.tunable && (options.min != 0 || options.max != 0)) exposed.tunable(options.min, options.max);
  if (options.choices.count != 0) exposed.choices(names_of(options.choices));

  (known == probe.values.end() ? probe.values.emplace_back() : *known) = {name, std::move(first)};
  probe.track.expose(std::move(exposed));
  return index;
}

}  // namespace

statescope_variant value_for_c(const Value& value) {
  statescope_variant made{.text = ""};
  if (const auto* number = std::get_if<double>(&value)) {
    made.type = STATESCOPE_NUMBER;
    made.number = *number;
  } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    made.type = STATESCOPE_INTEGER;
    made.integer = *integer;
    made.number = static_cast<double>(*integer);
  } else if (const auto* boolean = std::get_if<bool>(&value)) {
    made.type = STATESCOPE_BOOLEAN;
    made.integer = *boolean ? 1 : 0;
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    made.type = STATESCOPE_TEXT;
    made.text = text->c_str();
  } else if (const auto* json = std::get_if<Json>(&value)) {
    made.type = STATESCOPE_JSON;
    made.text = json->text.c_str();
  } else if (const auto* vector = std::get_if<Vector>(&value)) {
    made.type = STATESCOPE_VECTOR;
    made.size = vector->size;
    std::ranges::copy(vector->parts, made.parts);
  }
  return made;
}

}  // namespace statescope::c

namespace c = statescope::c;

int32_t statescope_expose(statescope_probe probe, const char* name, const statescope_variant* first,
                          const statescope_value_options* options) {
  return c::probes.use(probe, [&](c::CProbe& object) {
    return c::expose_stored(object, std::string(c::text_of(name)), c::value_from_c(first),
                            options != nullptr ? *options : statescope_value_options{});
  });
}

statescope_status statescope_store(statescope_probe probe, int32_t index, const statescope_variant* value) {
  return c::probes.use(probe, [&](c::CProbe& object) {
    c::require(index >= 0 && index < std::ssize(object.values), "the probe has no value with this index");
    statescope::Value& stored = object.values[index].value;
    stored = c::with_type_of(stored, [&]<class T>(const T&) {
      const auto typed = statescope::from_value<T>(c::value_from_c(value));
      c::require(typed.has_value(), "the value is not of the type that it was exposed with");
      return statescope::to_value(*typed);
    });
  });
}

statescope_status statescope_record_values(statescope_probe probe) {
  return c::probes.use(probe, [](c::CProbe& object) { object.track.record_values(); });
}
