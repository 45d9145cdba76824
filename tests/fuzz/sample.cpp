#include "tests/fuzz/sample.hpp"

#include <zstd.h>

#include <fstream>
#include <sstream>

#include "server/store/file_check.hpp"
#include "server/store/planes.hpp"
#include "server/store/recording.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace statescope::fuzz {
namespace {

// In an expanded part, a byte below the first is the width of a column. One below the second holds the high
// bits of a frame's length. From any other on, the rest is taken as it is.
constexpr unsigned frame_mark = 16;
constexpr unsigned raw_mark = 250;

}  // namespace

pb::Hello sample_hello() {
  pb::Hello hello;
  hello.set_protocol(1);
  hello.set_recording("fuzz-0001");
  hello.set_game("fuzz");
  hello.set_started(1);
  return hello;
}

std::vector<std::string> sample_batches() {
  return {
      R"({"catalog":{"charts":[{"id":1,"name":"Door"},{"id":2,"name":"Both"}],"states":[
{"chart":1,"id":1,"name":"Shut","initial":true,"limit":5},{"chart":1,"id":2,"name":"Open","resting":true},
{"chart":2,"id":1,"name":"All","kind":1},{"chart":2,"id":2,"parent":1,"name":"A"},
{"chart":2,"id":3,"parent":1,"name":"B"},{"chart":2,"id":4,"parent":3,"name":"C","added":2}],
"events":[{"chart":1,"id":1,"name":"Push"}],
"edges":[{"chart":1,"id":1,"from":1,"to":[2],"event":1,"guard":"key"},{"chart":1,"id":2,"from":2,"to":[1],"after":9}],
"values":[{"id":1,"chart":1,"name":"angle","tunable":true,"min":0,"max":9},
{"id":2,"chart":1,"name":"mood","type":5,"choices":["calm"]}]}})",
      R"({"catalog":{"steps":[{"id":1,"chart":1,"kind":1,"to":1},
{"id":2,"chart":1,"kind":2,"from":1,"to":2,"event":1,"edge":1,"cause":1,"guards":[{"edge":1,"passed":true}]},
{"id":3,"chart":1,"kind":2,"from":2,"to":1,"edge":2,"cause":2,"file":"a.cpp","line":3},
{"id":4,"chart":1,"kind":3,"from":1,"event":1,"reason":2},{"id":5,"chart":1,"kind":4},
{"id":6,"chart":1,"kind":7,"value":1},{"id":7,"chart":2,"kind":1,"to":2},
{"id":8,"chart":2,"kind":1,"to":3,"joined":true},{"id":9,"chart":2,"kind":2,"from":3,"to":4,"kept":1},
{"id":10,"kind":12},{"id":11,"chart":1,"kind":8},{"id":12,"chart":1,"kind":6,"from":2,"to":1}]}})",
      // Slots 1 2 2 1, and steps 1 7 8 2.
      R"({"batch":{"slots":"AQICAQ==","steps":"AQcIAg==","counts":[3,1],"times":[1,2],"frames":[1,2],"details":[
{"machine":1,"name":"door","supports":{"send":true}},{"index":1,"machine":2,"name":"both"},
{"index":3,"value":{"json":"[1]"},"by":"qa","sender":{"machine":2,"step":7,"time":1},"bids":[{"state":2,"bid":1}]}]}})",
      // Slots 1 1 2 0 1, and steps 3 6 9 10 4.
      R"({"batch":{"position":4,"slots":"AQECAAE=","steps":"AwYJCgQ=","counts":[5],"times":[4],"walls":[7],
"wallOffsets":"AQIDBAU=","details":[{"index":1,"value":{"number":2}},{"index":3,"text":"here"}]}})",
      R"({"snapshot":{"position":20,"time":6,"frame":5,"transitions":8,"total":3,"machines":[{},
{"slot":2,"id":2,"chart":2,"name":"both","began":1,"leaves":[{"state":2,"since":1},{"state":4,"since":4}]},
{"slot":3,"id":3,"chart":1,"name":"gate","began":5,"leaves":[{"state":1,"since":5}],
"values":[{"id":1,"value":{"vector":{"parts":[1,2]}}}]}]}})",
      // Slots 3 3 3 3, and steps 2 12 11 5.
      R"({"batch":{"position":20,"slots":"AwMDAw==","steps":"AgwLBQ==","counts":[2,2,0],"times":[7,8,9]}})",
      // Slots 3 3, and steps 1 2.
      R"({"batch":{"position":24,"slots":"AwM=","steps":"AQI=","counts":[2],"times":[20],"frames":[9],
"details":[{"machine":4,"name":"door"}]}})"};
}

std::vector<std::string> sample_reports() {
  return {
      R"({"report":{"entries":[{"machine":"a","chart":"Door","to":"Up/Shut","time":0},
{"machine":"a","kind":1,"to":"Lit","time":0},{"machine":"a","from":"Lit","to":"Dark","event":"Flip","time":1}]}})",
      "",
      R"({"report":{"position":2,"entries":[{},{"machine":"a","kind":3,"reason":5,"event":"Nope","time":2},
{"machine":"a","kind":7,"text":"hp","value":{"text":"x"},"time":2},{"kind":12,"text":"here","time":3,"frame":4},
{"machine":"a","kind":4,"time":4},{"machine":"b","to":"On","by":"qa","time":5}]}})",
      R"({"goodbye":{"position":8}})"};
}

const std::string& sample_file() {
  static const std::string bytes = [] {
    const std::filesystem::path path = scratch("sample");
    {
      ingest::Builder builder(path, sample_hello(), sample_sizes);
      for (const std::string& message : sample_batches()) builder.take(game_message(message));
      builder.add_note({Micros(3), "look", "qa"});
      builder.commit();
    }
    store::File(path, store::Access::write, "the sample").end_log();
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    store::remove_file(path);
    return content.str();
  }();
  return bytes;
}

std::string expanded(std::string_view part) {
  std::string plain;
  while (!part.empty()) {
    const std::size_t size = ZSTD_findFrameCompressedSize(part.data(), part.size());
    if (ZSTD_isError(size) != 0) {
      plain += part.front();
      part.remove_prefix(1);
      continue;
    }
    std::string plane;
    store::Unpacker(part).bytes(plane);
    plain += {static_cast<char>(frame_mark + (plane.size() >> 8U)), static_cast<char>(plane.size())};
    plain += plane;
    part.remove_prefix(size);
  }
  return plain;
}

std::string compressed(std::string_view plain) {
  const auto next = [&]() -> unsigned {
    const auto byte = static_cast<unsigned char>(plain.empty() ? 0 : plain.front());
    plain.remove_prefix(plain.empty() ? 0 : 1);
    return byte;
  };
  std::string part;
  while (!plain.empty()) {
    const unsigned mark = next();
    if (mark >= raw_mark) return part.append(plain);
    if (mark < frame_mark) {
      part += static_cast<char>(mark);
      continue;
    }
    const std::string_view plane = [&] {
      const std::size_t size = (mark - frame_mark) << 8U | next();
      return plain.substr(0, size);
    }();
    store::Packer packer;
    packer.bytes(plane);
    part += packer.take();
    plain.remove_prefix(plane.size());
  }
  return part;
}

}  // namespace statescope::fuzz
