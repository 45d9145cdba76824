// Runs scxml_runner on the cases of the SCXML test framework, and on a chart with what they leave out.
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace statescope::test {
namespace {

namespace fs = std::filesystem;
using google::protobuf::Struct;
using testing::ElementsAre;
using Words = std::vector<std::string>;

Words run(const fs::path& chart, const Words& arguments) {
  std::string command = "'" SCXML_RUNNER "' '" + chart.string() + "'";
  for (const std::string& argument : arguments) command += " '" + argument + "'";
  FILE* const output = popen(command.c_str(), "r");
  Words lines(1);
  for (int c = 0; (c = std::fgetc(output)) != EOF;) {
    c == '\n' ? lines.emplace_back() : lines.back() += static_cast<char>(c);
  }
  lines.pop_back();
  EXPECT_EQ(pclose(output), 0) << command;
  return lines;
}

Struct parse(const std::string& json) {
  Struct parsed;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &parsed).ok()) << json;
  return parsed;
}

Words list(const Struct& object, const std::string& field) {
  Words all;
  for (const auto& value : object.fields().at(field).list_value().values())
    all.push_back(value.string_value());
  return all;
}

void check_case(const fs::path& chart) {
  const std::string name = chart.parent_path().filename().string() + "/" + chart.stem().string();
  SCOPED_TRACE(name);
  std::ostringstream json;
  json << std::ifstream(fs::path(chart).replace_extension(".json")).rdbuf();
  const Struct script = parse(json.str());

  Words arguments;
  std::vector<std::size_t> lines_to_check{0};
  std::vector<Words> expected{list(script, "initialConfiguration")};
  for (const auto& each : script.fields().at("events").list_value().values()) {
    const auto& fields = each.struct_value().fields();
    if (fields.count("after") != 0)
      arguments.push_back("+" + std::to_string(fields.at("after").number_value()) + "ms");
    arguments.push_back(fields.at("event").struct_value().fields().at("name").string_value());
    lines_to_check.push_back(arguments.size());
    expected.push_back(list(each.struct_value(), "nextConfiguration"));
  }
  for (Words& leaves : expected) std::ranges::sort(leaves);

  const Words lines = run(chart, arguments);
  ASSERT_EQ(lines.size(), arguments.size() + 1);
  std::vector<Words> active;
  active.reserve(expected.size());
  for (const std::size_t line : lines_to_check) active.push_back(list(parse(lines[line]), "active"));
  EXPECT_EQ(active, expected);
}

TEST(Conformance, EveryCaseOfTheScxmlTestFramework) {
  if (!fs::is_directory(SCXML_CASES)) GTEST_SKIP() << "the SCXML cases are not in " SCXML_CASES;
  int cases = 0;
  for (const auto& entry : fs::recursive_directory_iterator(SCXML_CASES)) {
    if (entry.path().extension() != ".scxml") continue;
    check_case(entry.path());
    ++cases;
  }
  EXPECT_EQ(cases, 91);
}

TEST(Conformance, LogsConditionsDelaysAndFinalStates) {
  EXPECT_THAT(
      run(fs::path(SCXML_OWN_CHART), {"finish", "Load", "load.fast", "+99ms", "+1ms", "finish", "load"}),
      ElementsAre(R"({"active": ["empty", "wait"], "log": ["enter job", "initial"]})",
                  R"({"active": ["empty", "wait"], "log": ["not yet"]})",
                  R"({"active": ["empty", "wait"], "log": []})",
                  R"({"active": ["loading", "wait"], "log": ["internal"]})",
                  R"({"active": ["loading", "wait"], "log": []})",
                  R"({"active": ["full", "wait"], "log": ["gun done"]})",
                  R"({"active": ["end"], "log": ["exit job", "all done"]})",
                  R"({"active": ["end"], "log": []})"));
}

}  // namespace
}  // namespace statescope::test
