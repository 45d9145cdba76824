// A rules file.
#include "server/analysis/rules.hpp"

#include "tests/fuzz/fuzz.hpp"

namespace statescope::fuzz {

std::vector<std::string> seeds() {
  return {
      "[[rule]]\nname = 'a'\nnever = { from = 'Dead', to = 'Flee', kind = 'refusal', reason = 'paused' }\n",
      "[[rule]]\nmachine = \"enemy/*\"\nchart = 'Enemy'\nstate = \"Stunned\"\nat_most = \"1m30s\"\n",
      "\xEF\xBB\xBF[[rule]]\r\nwhen = { enters = \"Alert\" }\r\nthen.exits = \"Alert\"\r\nwithin = 3.5\r\n",
      "[[rule]]\nnever_together = [{ machine = \"a\", state = \"Dead\" }, { state = \"Dead\" }]\n",
      "[[rule]]\nno_findings = true # all\n[[rule]]\nno_findings = [\"stuck\", \"cycle\"]\n"};
}

void run(std::string_view input) {
  try {
    for (const analysis::Rule& rule : analysis::read_rules(input))
      expect(!rule.patterns.empty() && rule.limit >= Micros(0));
  } catch (const Error& mistake) {
    expect(mistake.code() != pb::Error::CODE_INTERNAL);
  }
}

}  // namespace statescope::fuzz
