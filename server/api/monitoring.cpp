#include "server/api/monitoring.hpp"

#include "server/api/methods.hpp"

namespace statescope::api {
namespace {

// Anyone may ask, so it names no path, address or figure.
std::string problem_of(Commons& commons) {
  if (!commons.hub.library.trouble().empty()) return "the disk is full or failing";
  if (!commons.hub.archive->trouble().empty() || !commons.gate.is_ready())
    return "NATS is unreachable or failing";
  return {};
}

std::vector<Metric> own_metrics(Commons& commons) {
  const control::Counters& counted = commons.hub.counters;
  return {
      {"healthy", "1 while /healthz answers 200.", problem_of(commons).empty() ? 1U : 0U},
      {"games", "Games that are connected to this server.", commons.hub.library.live_count()},
      {"recordings", "Recordings that this server lists.", commons.hub.archive->list().size()},
      {"game_connections_total", "Games that were welcomed, resumes included.", counted.connections},
      {"game_messages_total", "Messages taken from games.", counted.messages},
      {"game_bytes_total", "Bytes of those messages, as protobuf.", counted.bytes},
      {"batches_total", "Messages that brought new records.", counted.batches},
      {"records_total", "New records taken from games.", counted.records},
      {"dropped_records_total", "Records that games had to drop, which became gaps.", counted.dropped},
      {"acknowledgements_total", "Acknowledgements sent to games.", counted.acknowledgements},
      {"commands_total", "Commands for games on this server.", counted.commands},
      {"calls_total", "Calls that clients made.", counted.calls},
      {"failed_calls_total", "Calls that this server refused or could not answer.", counted.failed_calls},
  };
}

}  // namespace

void send_health(Commons& commons, Exchange& exchange) {
  const std::string problem = problem_of(commons);
  exchange.respond({.status = problem.empty() ? 200 : 503, .content_type = json_type},
                   problem.empty() ? "{\"status\":\"ok\"}\n"
                                   : R"({"status":"not recording","problem":")" + problem + "\"}\n");
}

void send_metrics(Commons& commons, Exchange& exchange) {
  std::vector<Metric> metrics = own_metrics(commons);
  if (commons.fleet != nullptr) commons.fleet->add_metrics(metrics);
  std::string text;
  for (const Metric& metric : metrics) {
    const std::string name = "statescope_" + std::string(metric.name);
    text += "# HELP " + name + ' ' + std::string(metric.help) + '\n';
    text += "# TYPE " + name + (name.ends_with("_total") ? " counter\n" : " gauge\n");
    text += name + ' ' + std::to_string(metric.value) + '\n';
  }
  exchange.respond({.content_type = "text/plain; version=0.0.4; charset=utf-8"}, text);
}

}  // namespace statescope::api
