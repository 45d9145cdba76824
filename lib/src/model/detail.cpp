#include "model/detail.hpp"

#include <array>
#include <charconv>

#include "model/names.hpp"
#include "model/wire.hpp"

namespace statescope::model {
namespace {

using wire::Field;
using wire::put;
using wire::Writer;

void put_text(Writer& out, std::uint32_t tag, const std::string& text) {
  out.add_string(tag, repaired(text));
  put(out, 7, text.size() > max_text_bytes);
}

std::string shortest(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace

void encode_detail(const Detail& detail, std::string& append_to) {
  Writer out(append_to);
  put(out, 2, detail.machine);
  put(out, 3, detail.name);
  put(out, 4, detail.supports);
  put(out, 5, detail.value);
  put(out, 6, detail.by);
  put(out, 7, detail.text);
  if (const auto& link = detail.sender) wire::put_nested(out, 8, link->machine, link->step, link->time);
  for (const Detail::Bid& bid : detail.bids) {
    Writer entry(out, 9);
    put(entry, 1, bid.state);
    entry.add_double(2, bid.bid);
  }
}

Detail read_detail(std::string_view message) {
  Detail detail;
  const auto read_link = [&](Field& field) {
    Detail::Link& link = detail.sender.emplace(Detail::Link{});
    wire::read_fields(field.bytes(), link.machine, link.step, link.time);
  };
  const auto read_bid = [&](Field& field) {
    Detail::Bid& bid = detail.bids.emplace_back();
    wire::read_fields(field.bytes(), bid.state, [&](Field& number) { bid.bid = number.real(); });
  };
  wire::read_fields(
      message, [](Field& /*index*/) {}, detail.machine, detail.name, detail.supports, detail.value, detail.by,
      detail.text, read_link, read_bid);
  return detail;
}

void encode_value(const Value& value, std::string& append_to) {
  Writer out(append_to);
  if (const auto* number = std::get_if<double>(&value)) {
    out.add_double(1, *number);
  } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    out.add_sint64(2, *whole);
  } else if (const auto* flag = std::get_if<bool>(&value)) {
    out.add_bool(3, *flag);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    put_text(out, 4, *text);
  } else if (const auto* vector = std::get_if<Vector>(&value)) {
    Writer(out, 5).add_packed_double(1, vector->parts.begin(), vector->parts.begin() + vector->size);
  } else if (const auto* json = std::get_if<Json>(&value)) {
    put_text(out, 6, json->text);
  }
}

Value read_value(std::string_view message) {
  Value value;
  const auto read_vector = [&](Field& field) {
    Vector& vector = value.emplace<Vector>();
    wire::read_fields(field.bytes(), [&](Field& parts) {
      parts.each_real([&](double part) {
        if (vector.size < vector.parts.size()) vector.parts[vector.size++] = part;
      });
    });
  };
  wire::read_fields(
      message, [&](Field& field) { value = field.real(); },
      [&](Field& field) { value = protozero::decode_zigzag64(field.number()); },
      [&](Field& field) { value = field.number() != 0; },
      [&](Field& field) { value = std::string(field.bytes()); }, read_vector,
      [&](Field& field) { value = Json{std::string(field.bytes())}; });
  return value;
}

std::optional<double> as_number(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  return from_value<double>(value);
}

std::string describe(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return shortest(*number);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* text = std::get_if<std::string>(&value)) return '"' + *text + '"';
  if (const auto* json = std::get_if<Json>(&value)) return json->text;
  const auto* vector = std::get_if<Vector>(&value);
  if (vector == nullptr) return "nothing";
  std::string text = "(";
  for (std::size_t i = 0; i < vector->size; ++i) text += (i == 0 ? "" : ", ") + shortest(vector->parts[i]);
  return text + ")";
}

}  // namespace statescope::model
