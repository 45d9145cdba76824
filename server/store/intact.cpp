#include "server/store/intact.hpp"

#include <algorithm>

#include "model/detail.hpp"
#include "model/detail_check.hpp"
#include "model/names.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::store {
namespace {

void expect_utf8(std::string_view text) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  expect_intact(std::ranges::all_of(text, is_ascii) || model::repaired(text, text.size()) == text);
}

}  // namespace

void expect_intact(bool holds) {
  if (!holds) throw model::Malformed("part of the recording is damaged");
}

void expect_time(Micros time) { expect_intact(static_cast<std::uint64_t>(time.count()) < exact_limit); }

void expect_text(std::string_view text) {
  expect_intact(text.size() <= model::max_text_bytes);
  expect_utf8(text);
}

void expect_value(std::string_view value) {
  const Value read = model::read_value(value);
  if (const auto* text = std::get_if<std::string>(&read)) expect_utf8(*text);
  if (const auto* json = std::get_if<Json>(&read)) expect_utf8(json->text);
}

void expect_details(const model::Catalog& catalog, const model::Records& records) {
  model::check_details(catalog, records, 0);
  for (const model::DetailRef& entry : records.details) {
    const model::Detail detail = model::read_detail(records.bytes_of(entry));
    for (const std::string_view text : {detail.name, detail.by, detail.text}) expect_utf8(text);
    if (!detail.value.empty()) expect_value(detail.value);
  }
}

void expect_labels(const v1::Hello& hello, int max_tags) {
  const auto too_long = [](const std::string& text) { return text.size() > model::max_text_bytes; };
  if (too_long(hello.recording()) || too_long(hello.game()) || too_long(hello.build()) ||
      hello.tags_size() > max_tags || std::ranges::any_of(hello.tags(), [&](const auto& tag) {
        return too_long(tag.first) || too_long(tag.second);
      })) {
    throw model::Malformed("a Hello has at most 64 tags, and texts of at most 1,024 bytes");
  }
  if (hello.started() >= exact_limit)
    throw model::Malformed("Hello.started is out of range; give microseconds since the Unix epoch");
}

}  // namespace statescope::store
