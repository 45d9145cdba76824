#include "server/api/routes.hpp"

#include <algorithm>
#include <array>
#include <boost/url/parse.hpp>
#include <charconv>
#include <fstream>

#include "model/names.hpp"
#include "server/api/methods.hpp"
#include "server/api/service.hpp"
#include "server/export/export.hpp"
#include "server/store/recording.hpp"

namespace statescope::api {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view api_prefix = "/api/v1/";
constexpr const char* json_type = "application/json";
constexpr const char* protobuf_type = "application/x-protobuf";
constexpr std::size_t piece_bytes = std::size_t{256} * 1024;

std::string read_body(Exchange& exchange) {
  std::string body;
  std::array<char, 4096> piece{};
  while (std::max<std::uint64_t>(exchange.request().length.value_or(0), body.size()) <=
         model::max_message_bytes) {
    const std::size_t size = exchange.read(piece);
    if (size == 0) return body;
    body.append(piece.data(), size);
  }
  throw Error(pb::Error::CODE_TOO_LARGE, "a request is at most 512 KiB; send a smaller one");
}

void expect_verb(const Exchange& exchange, const std::string& verb) {
  const std::string& used = exchange.request().verb;
  if (used != verb && (used != "HEAD" || verb != "GET"))
    throw Error::invalid("this path takes " + verb + ", not " + used);
}

std::uint64_t version_in(const std::string& text) {
  std::uint64_t version = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), version);
  if (read.ec != std::errc() || *read.ptr != '\0') {
    throw Error::invalid("since must be 0, or the Statescope-Version header of an earlier answer");
  }
  return version;
}

void call_method(control::Hub& hub, const Method& method, const boost::urls::url_view& url,
                 Exchange& exchange) {
  const bool binary = exchange.request().content_type == protobuf_type;
  const std::string body = read_body(exchange);
  pb::Request request;
  if (!binary) {
    from_json(body, *pb::Request::GetReflection()->MutableMessage(&request, method.request));
  } else if (!request.ParseFromString(body) || method_of(request) != &method) {
    throw Error::invalid("the body is not a Request with \"" + method.name + "\" in protobuf");
  }
  if (const auto since = url.params().find("since"); since != url.params().end()) {
    request.set_since(version_in((*since).value));
  }

  const std::stop_token stop = exchange.stop();
  const pb::Reply reply = call(hub, request, stop);
  if (stop.stop_requested()) throw Cancelled();
  const Exchange::Response response{reply.has_error() ? http_status(reply.error().code()) : 200,
                                    binary ? protobuf_type : json_type,
                                    {{"Statescope-Version", std::to_string(reply.version())}}};
  if (binary) return exchange.respond(response, reply.SerializeAsString());
  const auto& answer =
      reply.has_error() ? reply : pb::Reply::GetReflection()->GetMessage(reply, method.reply);
  exchange.respond(response, to_json(answer) + '\n');
}

// A recording's id is safe in a header, which a game's name is not.
Exchange::Response attachment(std::string_view content_type, const std::string& id,
                              std::string_view extension) {
  return {
      .content_type = std::string(content_type),
      .headers = {{"Content-Disposition", "attachment; filename=\"" + id + std::string(extension) + "\""}}};
}

void export_records(control::Hub& hub, Exchange& exchange) {
  pb::ExportRequest request;
  from_json(read_body(exchange), request);
  const exports::Format& format = exports::format(request.format());
  store::View view = hub.library.find(request.recording())->view();
  const Exchange::Response response = attachment(format.content_type, view.info().id(), format.extension);
  const auto sink = [&](std::string_view bytes, double done) {
    if (!exchange.begun()) exchange.begin(response, std::nullopt);
    exchange.write(bytes, static_cast<int>(done * 100));
  };
  exports::write(view, request, sink, exchange.stop());
  if (!exchange.begun()) exchange.respond(response, {});
}

void download(control::Hub& hub, std::string_view id, Exchange& exchange) {
  const auto recording = hub.library.find(id);
  const pb::RecordingInfo info = recording->info();
  const std::stop_token stop = exchange.stop();
  hub.changes.wait(stop, Clock::now() + std::chrono::seconds(5),
                   [&] { return recording->committed() >= info.position(); });
  hub.library.disk().expect_room_for_copy(info.bytes());
  const ingest::Draft copy(hub.library.draft_folder());
  recording->copy_to(copy.path(), stop);

  std::ifstream file(copy.path(), std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  std::uint64_t left = fs::file_size(copy.path());
  exchange.begin(attachment("application/octet-stream", info.id(), ".statescope"), left);
  for (std::string piece; left != 0; left -= piece.size()) {
    piece.resize(std::min<std::uint64_t>(left, piece_bytes));
    file.read(piece.data(), std::ssize(piece));
    exchange.write(piece, std::nullopt);
  }
}

void upload(control::Hub& hub, Exchange& exchange) {
  const ingest::Draft draft(hub.library.draft_folder());
  ingest::Disk& disk = hub.library.disk();
  disk.expect_room_to_keep(exchange.request().length.value_or(0));
  std::ofstream file(draft.path(), std::ios::binary);
  std::string piece(piece_bytes, '\0');
  while (const std::size_t size = exchange.read(piece)) {
    disk.expect_room_to_keep(size);
    file.write(piece.data(), static_cast<std::streamsize>(size));
  }
  file.close();
  if (!file)
    throw Error(pb::Error::CODE_INTERNAL,
                "cannot save the upload; check the disk's free space and permissions");
  exchange.respond({.content_type = json_type}, to_json(hub.library.adopt(draft)) + '\n');
}

void send_asset(std::span<const Asset> assets, std::string_view path, Exchange& exchange) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 7> types{{
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".json", json_type},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".woff2", "font/woff2"},
  }};
  const auto asset = std::ranges::find(assets, path == "/" ? "/index.html" : path, &Asset::path);
  if (asset == assets.end())
    throw Error::not_found("nothing is at this path; the dashboard is at /, and the API under /api/v1");
  expect_verb(exchange, "GET");
  const auto type =
      std::ranges::find_if(types, [&](const auto& row) { return asset->path.ends_with(row.first); });
  exchange.respond(
      {.content_type = std::string(type == types.end() ? "application/octet-stream" : type->second)},
      asset->bytes);
}

[[noreturn]] void no_such_method(std::string_view name) {
  model::Nearest nearest(model::repaired(name, 80));
  for (const Method& method : methods()) nearest.consider(method.name);
  nearest.consider("export");
  throw Error::not_found("no method \"" + model::repaired(name, 80) + "\"" + nearest.hint());
}

}  // namespace

void route(control::Hub& hub, const ServeOptions& options, Exchange& exchange) {
  const auto url = boost::urls::parse_origin_form(exchange.request().target);
  if (!url) throw Error::invalid("the path is not a valid URL; percent-encode it");
  const std::string path = url->path();
  if (!path.starts_with(api_prefix)) return send_asset(options.dashboard, path, exchange);
  if (path == game_path || path == viewer_path) throw Error::invalid("this path takes a WebSocket");

  const std::string_view name = std::string_view(path).substr(api_prefix.size());
  if (name == "openapi.json" && !options.openapi.empty()) {
    expect_verb(exchange, "GET");
    return exchange.respond({.content_type = json_type}, options.openapi);
  }
  if (constexpr std::string_view file = "file/"; name.starts_with(file)) {
    expect_verb(exchange, "GET");
    return download(hub, name.substr(file.size()), exchange);
  }
  const Method* method = find_method(name);
  if (method == nullptr && name != "export" && name != "file") no_such_method(name);
  expect_verb(exchange, "POST");
  if (method != nullptr) return call_method(hub, *method, *url, exchange);
  return name == "export" ? export_records(hub, exchange) : upload(hub, exchange);
}

void respond_with_error(Exchange& exchange, const std::exception& failure) {
  const pb::Reply reply = error_reply(failure);
  exchange.respond({http_status(reply.error().code()), json_type}, to_json(reply) + '\n');
}

}  // namespace statescope::api
