// check, and its results as JUnit XML.
#include <fstream>

#include "clients/cli/commands.hpp"
#include "clients/cli/output_file.hpp"
#include "clients/cli/shelf.hpp"
#include "clients/cli/table.hpp"
#include "model/names.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

using exports::JsonObject;
using Violation = pb::RuleResult::Violation;

constexpr int violations_listed = 10;

// A file past the limit on rules is cut well beyond it, and so still refused.
std::string read_rules_file(const std::string& path) {
  if (fs::is_directory(path)) throw Failure(in_quotes(path) + " is a folder; name the rules file first");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Failure("cannot read " + in_quotes(path) + ": " + std::strerror(errno));
  std::string text(std::size_t{128} * 1024, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.starts_with("SQLite format"))
    throw Failure(in_quotes(path) + " is a recording; name the rules file first");
  return model::repaired(text, 3 * text.size());
}

std::string sentence(const Violation& violation) {
  return "at " + exports::decimal_seconds(violation.time()) + " s, " + violation.message();
}

std::string xml(std::string_view text) {
  std::string out;
  for (const char c : exports::harmless(text)) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"';
    out += special ? "&#" + std::to_string(c) + ';' : std::string(1, c);
    // XML has no way to write these two.
    if (out.ends_with("\uFFFE") || out.ends_with("\uFFFF")) out.back() = '\xBD';
  }
  return out;
}

// An unknown verdict is an error, since CI would count a skipped test as no failure.
std::string junit(const pb::CheckReply& reply, const std::string& rules) {
  std::string cases;
  int failures = 0;
  int errors = 0;
  for (const pb::RuleResult& result : reply.results()) {
    cases += "    <testcase name=\"" + xml(result.rule()) + "\" classname=\"" + xml(result.recording()) +
             "\" file=\"" + xml(rules) + "\" line=\"" + std::to_string(result.line()) + "\">";
    if (result.verdict() != "pass") {
      const std::string tag = result.verdict() == "fail" ? "failure" : "error";
      ++(tag == "failure" ? failures : errors);
      cases += '<' + tag + " type=\"" + result.verdict() + "\" message=\"" + xml(result.message()) + "\">";
      for (const Violation& violation : result.violations()) cases += xml(sentence(violation)) + '\n';
      cases += "</" + tag + '>';
    }
    cases += "</testcase>\n";
  }
  const std::string counts = " tests=\"" + std::to_string(reply.results_size()) + "\" failures=\"" +
                             std::to_string(failures) + "\" errors=\"" + std::to_string(errors) + "\">\n";
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + counts + "  <testsuite name=\"" +
         xml(rules) + '"' + counts + cases + "  </testsuite>\n</testsuites>\n";
}

std::string verdict_json(const pb::RuleResult& result) {
  const auto spell = [](const Violation& violation) {
    return JsonObject()
        .text("machine", violation.machine())
        .integer("machine_id", violation.machine_id())
        .seconds("time", violation.time())
        .text("message", violation.message())
        .str();
  };
  return JsonObject()
      .text("rule", result.rule())
      .integer("line", result.line())
      .text("verdict", result.verdict())
      .text("message", result.message())
      .text("recording", result.recording())
      .integer("count", result.count())
      .list("violations", result.violations(), spell)
      .str();
}

void print_results(const Options& options, const pb::CheckReply& reply) {
  const bool several = reply.results().begin()->recording() != reply.results().rbegin()->recording();
  Table table(options.json, {{"VERDICT"}, {"LINE", true}, {"RULE"}});
  for (const pb::RuleResult& result : reply.results()) {
    table.add(result, verdict_json, [&](const pb::RuleResult&) -> std::vector<Cell> {
      const Colour colour = result.verdict() == "pass" ? Colour::good
                            : result.count() != 0      ? Colour::bad
                                                       : Colour::notice;
      return {{result.verdict(), colour},
              {std::to_string(result.line())},
              {result.rule() + (several ? ", in " + result.recording() : "") + ": " + result.message()}};
    });
    for (int i = 0; i < std::min(result.violations_size(), violations_listed) && !options.json; ++i) {
      table.add(result.violations(i), sentence, [](const Violation& violation) -> std::vector<Cell> {
        return {{}, {}, {"  " + sentence(violation)}};
      });
    }
  }
  table.flush();
}

pb::CheckReply ask_for_verdicts(const Options& options) {
  Shelf shelf(options);
  pb::Request request;
  request.mutable_check()->set_rules(read_rules_file(options.subject));
  *request.mutable_check()->mutable_among() = shelf.selection();
  return shelf.call(request).check();
}

void write_report(const Options& options, const pb::CheckReply& reply) {
  if (options.output.empty()) return;
  OutputFile file(options.output);
  file.write(junit(reply, model::repaired(options.subject)));
  file.finish();
}

}  // namespace

Exit check(const Options& options) {
  std::error_code ignored;
  if (fs::equivalent(options.output, options.subject, ignored) || options.output.ends_with(".statescope"))
    throw Failure("--junit would write over the rules or a recording; give it a name such as report.xml");
  pb::CheckReply reply;
  try {
    reply = ask_for_verdicts(options);
  } catch (const std::runtime_error& error) {
    // CI must not go on showing an earlier run's report.
    pb::RuleResult& result = *reply.add_results();
    result.set_rule("the rules and recordings can be read");
    result.set_verdict("unknown");
    result.set_message(model::repaired(error.what()));
    write_report(options, reply);
    throw;
  }
  write_report(options, reply);
  try {
    print_results(options, reply);
  } catch (const ClosedPipe&) {
    // The verdict stands, whether or not anyone reads on.
    return reply.passed() ? Exit::yes : Exit::no;
  }
  return reply.passed() ? Exit::yes : Exit::no;
}

}  // namespace statescope::cli
