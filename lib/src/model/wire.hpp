// Small helpers over protozero, for the sources that read and write protocol messages.
#pragma once

#include <protozero/exception.hpp>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <cstdint>
#include <string>
#include <string_view>

#include "model/limits.hpp"
#include "statescope/definitions.hpp"

namespace statescope::model::wire {

using Reader = protozero::pbf_reader;
using Writer = protozero::pbf_writer;

// Each of these leaves out a zero or empty field, as protobuf does.
inline void put(Writer& out, std::uint32_t tag, std::uint64_t number) {
  if (number != 0) out.add_uint64(tag, number);
}
inline void put(Writer& out, std::uint32_t tag, Micros time) { put(out, tag, time.count()); }
template <class E>
  requires std::is_enum_v<E>
void put(Writer& out, std::uint32_t tag, E id) {
  put(out, tag, raw(id));
}
inline void put(Writer& out, std::uint32_t tag, std::string_view text) {
  if (!text.empty()) out.add_bytes(tag, text.data(), text.size());
}

// Writes the field even when it is empty.
inline void put_message(Writer& out, std::uint32_t tag, std::string_view message) {
  out.add_bytes(tag, message.data(), message.size());
}

void put(Writer& out, std::uint32_t tag, Supports supports);

// One field of a message. Asking for it as the wrong type throws Malformed.
class Field {
 public:
  explicit Field(Reader& reader) : reader_(reader) {}

  [[nodiscard]] std::uint32_t tag() const noexcept { return reader_.tag(); }

  std::uint64_t number() { return as(protozero::pbf_wire_type::varint).get_uint64(); }
  std::uint64_t fixed() { return as(protozero::pbf_wire_type::fixed64).get_fixed64(); }
  double real() { return as(protozero::pbf_wire_type::fixed64).get_double(); }
  std::string_view bytes() {
    const auto view = as(protozero::pbf_wire_type::length_delimited).get_view();
    return {view.data(), view.size()};
  }

  void into(bool& out) { out = number() != 0; }
  void into(std::uint32_t& out) { out = below(number(), std::uint64_t{1} << 32U); }
  void into(std::uint64_t& out) { out = number(); }
  void into(Micros& out) { out = to_time(number()); }
  void into(std::string& out) { out = bytes(); }
  void into(std::string_view& out) { out = bytes(); }
  void into(Supports& out);
  template <class E>
    requires std::is_enum_v<E>
  void into(E& out) {
    const std::uint64_t value = number();
    out = static_cast<E>(value);
    if (raw(out) != value) throw Malformed("a number is out of range");
  }

  // A repeated number, packed or not.
  template <class Take>
  void each_number(Take take) {
    if (reader_.wire_type() == protozero::pbf_wire_type::varint) return take(number());
    for (const auto value : as(protozero::pbf_wire_type::length_delimited).get_packed_uint64()) take(value);
  }
  template <class Take>
  void each_real(Take take) {
    if (reader_.wire_type() == protozero::pbf_wire_type::fixed64) return take(real());
    for (const auto value : as(protozero::pbf_wire_type::length_delimited).get_packed_double()) take(value);
  }

  // Times stay exact as doubles, and their sums cannot overflow.
  static Micros to_time(std::uint64_t value) { return Micros(below(value, std::uint64_t{1} << 53U)); }

  void skip_if_unread() {
    if (!read_) reader_.skip();
  }

 private:
  static std::uint64_t below(std::uint64_t value, std::uint64_t limit) {
    if (value >= limit) throw Malformed("a number is out of range");
    return value;
  }
  Reader& as(protozero::pbf_wire_type type) {
    if (reader_.wire_type() != type) throw Malformed("a field has the wrong type");
    read_ = true;
    return reader_;
  }

  Reader& reader_;
  bool read_ = false;
};

// Calls `take(Field&)` for each field, and skips those that it leaves unread.
template <class Take>
void read(std::string_view message, Take take) {
  try {
    for (Reader reader(message.data(), message.size()); reader.next();) {
      Field field(reader);
      take(field);
      field.skip_if_unread();
    }
  } catch (const protozero::exception&) {
    throw Malformed("not a valid protobuf message");
  }
}

// Reads fields 1, 2, 3... into the arguments, in order. An argument may be a function that takes the Field.
template <class... Into>
void read_fields(std::string_view message, Into&&... into) {
  read(message, [&](Field& field) {
    std::uint32_t tag = 0;
    const auto take = [&]<class Target>(Target& target) {
      if constexpr (std::is_invocable_v<Target&, Field&>) {
        target(field);
      } else {
        field.into(target);
      }
      return true;
    };
    static_cast<void>(((++tag == field.tag() && take(into)) || ...));
  });
}

// Writes the arguments as fields 1, 2, 3...
template <class... From>
void put_fields(Writer& out, const From&... from) {
  std::uint32_t tag = 0;
  (put(out, ++tag, from), ...);
}

// The same, as a message in field `tag`.
template <class... From>
void put_nested(Writer& out, std::uint32_t tag, const From&... from) {
  std::string message;
  Writer fields(message);
  put_fields(fields, from...);
  put_message(out, tag, message);
}

inline void put(Writer& out, std::uint32_t tag, Supports supports) {
  if (supports != Supports{})
    put_nested(out, tag, supports.send, supports.force, supports.pause, supports.polled);
}

inline void Field::into(Supports& out) { read_fields(bytes(), out.send, out.force, out.pause, out.polled); }

}  // namespace statescope::model::wire
