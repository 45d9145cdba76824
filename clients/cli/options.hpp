// What the command line said. Each command reads the fields of its own options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proto/pb.hpp"
#include "server/cluster/options.hpp"
#include "server/ingest/retention.hpp"

namespace statescope::cli {

struct Options {
  // An id or a file.
  std::string recording;
  bool json = false;

  // Which records or machines, and when.
  pb::Match match;
  pb::Range range;
  pb::Moment at;
  std::optional<std::uint64_t> first;
  std::optional<std::uint64_t> last;
  bool unfolded = false;
  bool values = false;
  std::uint32_t population_points = 0;

  // The arguments after MACHINE: an event, a state, a value's name and its value, a note, a file or an id.
  std::string subject;
  std::string setting;

  std::string data;
  std::string until;
  std::optional<double> timeout;
  std::string by = "cli";

  std::string game;
  pb::Breakpoint breakpoint;

  // Which recordings to analyse: ids, files and folders, and what they must have.
  std::vector<std::string> recordings;
  pb::Selection among;
  std::optional<double> fail_under;
  bool watch = false;
  // The words after "--".
  std::vector<std::string> program;

  std::string format;
  std::string output;

  std::optional<std::uint16_t> port;
  std::string bind;
  std::string data_folder;
  ingest::Retention retention;
  std::optional<std::string> public_url;
  std::vector<std::string> game_origins;
  std::optional<std::string> certificate_file;
  std::optional<std::string> key_file;
  cluster::Options fleet;

  std::string role;
};

}  // namespace statescope::cli
