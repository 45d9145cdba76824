#include "server/api/routes.hpp"

#include <algorithm>
#include <array>
#include <boost/url/parse.hpp>
#include <charconv>

#include "model/names.hpp"
#include "server/api/answer.hpp"
#include "server/api/login.hpp"
#include "server/api/methods.hpp"
#include "server/api/monitoring.hpp"
#include "server/api/service.hpp"
#include "server/api/transfers.hpp"

namespace statescope::api {
namespace {

constexpr const char* protobuf_type = "application/x-protobuf";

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

template <class Message>
Message read_json(Exchange& exchange) {
  Message message;
  from_json(read_body(exchange), message);
  return message;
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

void call_method(Commons& commons, const Method& method, const boost::urls::url_view& url,
                 Exchange& exchange) {
  Answerer answerer(commons, Caller(commons.gate, shown_by(exchange.request()), method.role));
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

  const Caller& caller = answerer.caller();
  const Ticket ticket = commons.calls.take(caller.client, "calls");
  exchange.settle();
  std::stop_source stop;
  const auto end_call = [&] { stop.request_stop(); };
  const std::stop_token gone = exchange.stop();
  const std::stop_callback on_gone(gone, end_call);
  const std::stop_callback on_revoked(caller.pass.revoked, end_call);
  const Answer answer = answerer.answer(
      request, binary ? Answerer::Spelling::binary : Answerer::Spelling::json_result, stop.get_token());
  if (gone.stop_requested()) throw Cancelled();
  // An admin who revokes their own token still hears that it worked.
  if (!request.has_revoke_token()) caller.pass.expect(method.role);
  exchange.respond({answer.status,
                    binary ? protobuf_type : json_type,
                    {{"Statescope-Version", std::to_string(answer.version)}}},
                   answer.bytes);
}

void transfer(Commons& commons, const Route& route, std::string_view path, Exchange& exchange) {
  const Caller caller(commons.gate, shown_by(exchange.request()), route.role);
  const Ticket ticket = commons.transfers.take(caller.client, "exports, downloads and uploads");
  exchange.settle();
  const std::stop_callback on_revoked(caller.pass.revoked, [&] { exchange.cut(); });
  if (route.kind == Route::Kind::exports)
    return export_records(commons.hub, read_json<pb::ExportRequest>(exchange), exchange);
  if (route.kind == Route::Kind::upload)
    return upload(commons.hub, commons.options.limits.upload_bytes, exchange);
  download(commons.hub, path.substr(api_prefix.size() + route.name.find('{')), exchange);
}

void follow_route(Commons& commons, const Route& route, std::string_view path, Exchange& exchange) {
  expect_verb(exchange, std::string(route.verb));
  switch (route.kind) {
    case Route::Kind::game:
    case Route::Kind::viewer:
      throw Error::invalid(
          "this path takes a WebSocket; a proxy must pass the headers Upgrade and Connection on");
    case Route::Kind::exports:
    case Route::Kind::upload:
    case Route::Kind::download:
      return transfer(commons, route, path, exchange);
    case Route::Kind::login:
      return log_in(commons.gate, read_json<pb::LoginRequest>(exchange), exchange);
    case Route::Kind::logout:
      static_cast<void>(read_body(exchange));
      return log_out(commons.gate, exchange);
    case Route::Kind::openapi:
      return exchange.respond({.content_type = json_type}, commons.options.openapi);
    case Route::Kind::health:
      return send_health(commons, exchange);
    case Route::Kind::metrics:
      static_cast<void>(Caller(commons.gate, shown_by(exchange.request()), route.role));
      return send_metrics(commons, exchange);
  }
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
  for (const Route& route : routes()) nearest.consider(route.name);
  throw Error::not_found("no method \"" + model::repaired(name, 80) + "\"" + nearest.hint());
}

}  // namespace

void route(Commons& commons, Exchange& exchange) {
  const auto url = boost::urls::parse_origin_form(exchange.request().target);
  if (!url) throw Error::invalid("the path is not a valid URL; percent-encode it");
  const std::string path = url->path();
  if (const Route* route = find_route(path)) return follow_route(commons, *route, path, exchange);
  // They hold nothing of the server's own, and the login view is among them.
  if (!path.starts_with(api_prefix)) return send_asset(commons.options.dashboard, path, exchange);

  const std::string_view name = std::string_view(path).substr(api_prefix.size());
  const Method* method = find_method(name);
  if (method == nullptr) no_such_method(name);
  expect_verb(exchange, "POST");
  call_method(commons, *method, *url, exchange);
}

void respond_with_error(Exchange& exchange, const std::exception& failure) {
  const pb::Reply reply = error_reply(failure);
  Exchange::Response response{http_status(reply.error().code()), json_type};
  if (reply.error().code() == pb::Error::CODE_UNAUTHORIZED)
    response.headers = {{"WWW-Authenticate", "Bearer"}};
  exchange.respond(response, to_json(reply) + '\n');
}

}  // namespace statescope::api
