// Finds cycles that were cut, and events that nothing handles.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "server/analysis/finding.hpp"

namespace statescope::analysis {

class RefusalDetector {
 public:
  // `detail` is the record's Detail message.
  void refused(const Scene& scene, const Happening& record, std::string_view detail);
  // `occurred` is indexed by step id, and not 0 for the steps that some record had.
  void report(const Scene& scene, const std::vector<std::uint32_t>& occurred,
              std::vector<Finding>& findings) const;

 private:
  struct Ignored {
    std::uint64_t count = 0;
    Finding finding;
  };

  std::map<ChartId, Finding> cycles_;
  std::map<ChartId, std::map<std::string, Ignored, std::less<>>> ignored_;
};

}  // namespace statescope::analysis
