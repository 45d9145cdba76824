// The model's own encoders and decoders, held against protoc's.
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "model/catalog_wire.hpp"
#include "model/detail.hpp"
#include "model/limits.hpp"
#include "model/records.hpp"
#include "model/words.hpp"
#include "statescope/v1/game.pb.h"

namespace statescope::model {
namespace {

template <class Message>
Message from_text(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

template <class Message>
std::string text_of(const std::string& bytes) {
  Message message;
  EXPECT_TRUE(message.ParseFromString(bytes));
  return message.DebugString();
}

TEST(Wire, EveryFieldOfTheCatalogSurvives) {
  const auto original = from_text<v1::Catalog>(R"(
    charts { id: 1 name: "Enemy" }
    states { chart: 1 id: 1 name: "Alive" kind: STATE_KIND_PARALLEL }
    states { chart: 1 id: 2 parent: 1 name: "Idle" initial: true added: 9 }
    events { chart: 1 id: 1 name: "Hit" }
    edges { chart: 1 id: 1 from: 2 to: [1, 2] event: 1 after: 0 guard: "near" }
    values { id: 1 chart: 1 name: "mood" type: VALUE_TYPE_ENUM tunable: true min: 0 max: 2 choices: ["a", ""] edge: 1 }
    steps { id: 1 chart: 1 kind: KIND_REFUSAL from: 2 to: 1 event: 1 edge: 1 cause: CAUSE_CODE joined: true kept: 0
            reason: REASON_GUARDS_REFUSED guards { edge: 1 passed: true } file: "a.cpp" line: 7 value: 1 })");
  Catalog catalog;
  EXPECT_TRUE(merge_catalog(catalog, original.SerializeAsString()));
  EXPECT_FALSE(merge_catalog(catalog, original.SerializeAsString()));
  const ChartId chart{1};
  EXPECT_EQ(catalog.chart(chart).path(StateId{2}), "Alive/Idle");
  EXPECT_EQ(
      text_of<v1::Catalog>(encode_chart(catalog, chart) + encode_state(catalog, chart, StateId{1}) +
                           encode_state(catalog, chart, StateId{2}) +
                           encode_event(catalog, chart, EventId{1}) + encode_edge(catalog, chart, EdgeId{1}) +
                           encode_value_def(catalog, ValueId{1}) + encode_step(catalog, StepId{1})),
      original.DebugString());
  EXPECT_THROW(merge_catalog(catalog, from_text<v1::Catalog>("charts { id: 3 }").SerializeAsString()),
               Malformed);
}

TEST(Wire, EveryFieldOfABatchSurvives) {
  const auto original = from_text<v1::Batch>(R"(
    position: 5 slots: "\1\0\0\1" steps: "\1\2" counts: [1, 1, 0] times: [7, 8, 9] frames: [1, 2, 3]
    walls: [4, 5, 6] wall_offsets: "\0\0\1\0\1\0\0\0"
    details { machine: 3 name: "n" supports { send: true polled: true } }
    details { index: 1 value { integer: -4 } by: "qa" text: "t" sender { machine: 1 step: 2 time: 3 }
              bids { state: 1 bid: 0.5 } })");
  Records records;
  decode_batch(original.SerializeAsString(), records);
  EXPECT_THAT(records.slots, testing::ElementsAre(1, 256));
  EXPECT_EQ(records.wall_of(0), Micros(65540));
  std::string again;
  encode_batch(records, again);
  EXPECT_EQ(text_of<v1::Batch>(again), original.DebugString());

  for (const DetailRef& detail : records.details) {
    std::string bytes;
    encode_detail(read_detail(records.bytes_of(detail)), bytes);
    EXPECT_EQ(text_of<v1::Detail>(bytes), text_of<v1::Detail>(std::string(records.bytes_of(detail))));
  }
}

TEST(Wire, BatchesWhoseColumnsDisagreeAreRefused) {
  Records records;
  for (const char* text :
       {R"(slots: "\1" steps: "\1\1\1" counts: 1 times: 1)", R"(slots: "\1" steps: "\1" counts: 1)",
        R"(counts: [0, 0] times: [2, 1])", R"(counts: 4000000000 times: 1)",
        R"(slots: "\1" steps: "\1" counts: 1 times: 1 details { index: 1 })",
        R"(slots: "\1" steps: "\1" counts: 1 times: 1 details {} details {})"}) {
    EXPECT_THROW(decode_batch(from_text<v1::Batch>(text).SerializeAsString(), records), Malformed) << text;
  }
  EXPECT_THROW(decode_batch("\x12\x7F", records), Malformed);
}

TEST(Wire, ValuesSurviveAndLongTextIsCutAndMarked) {
  for (const Value& value : {Value(), Value(0.0), Value(std::int64_t{-9}), Value(false), Value(std::string()),
                             Value(Vector{{1, 2, 3}, 3}), Value(Json{"{}"})}) {
    std::string bytes;
    encode_value(value, bytes);
    v1::Value parsed;
    ASSERT_TRUE(parsed.ParseFromString(bytes));
    EXPECT_EQ(parsed.value_case(), value.index());
    EXPECT_EQ(read_value(parsed.SerializeAsString()), value);
  }
  std::string bytes;
  encode_value(to_value(std::string(1 << 20, 'x')), bytes);
  v1::Value parsed;
  ASSERT_TRUE(parsed.ParseFromString(bytes));
  EXPECT_EQ(parsed.text().size(), max_text_bytes);
  EXPECT_TRUE(parsed.truncated());
}

template <class E>
void expect_words(const google::protobuf::EnumDescriptor& schema, const std::string& prefix) {
  for (int number = 1; number < schema.value_count(); ++number) {
    std::string name = prefix + std::string(word(static_cast<E>(number)));
    for (char& c : name) c = c == ' ' ? '_' : static_cast<char>(std::toupper(c));
    EXPECT_EQ(name, schema.FindValueByNumber(number)->name());
  }
}

TEST(Wire, TheLibrarysEnumsHaveTheSchemasNumbers) {
  expect_words<Kind>(*v1::Kind_descriptor(), "KIND_");
  expect_words<Cause>(*v1::Cause_descriptor(), "CAUSE_");
  expect_words<Reason>(*v1::Reason_descriptor(), "REASON_");
  expect_words<Verb>(*v1::Verb_descriptor(), "VERB_");
  expect_words<ValueType>(*v1::ValueType_descriptor(), "VALUE_TYPE_");
}

}  // namespace
}  // namespace statescope::model
