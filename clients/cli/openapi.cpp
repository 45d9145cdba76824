#include "clients/cli/openapi.hpp"

#include <map>
#include <ranges>

#include "server/access/roles.hpp"
#include "server/api/methods.hpp"
#include "server/export/json_object.hpp"

namespace statescope::cli {
namespace {

using exports::JsonObject;
using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

constexpr std::string_view file_content = R"({"application/octet-stream":{}})";

// Schemas for protobuf's JSON mapping of each message and enumeration that is asked for.
class Schemas {
 public:
  std::string reference(const Descriptor& message) {
    const auto [entry, added] = schemas_.try_emplace(short_name(message.full_name()));
    if (added) {
      JsonObject properties;
      for (int i = 0; i < message.field_count(); ++i) {
        properties.json(message.field(i)->json_name(), of_field(*message.field(i)));
      }
      entry->second = object().json("properties", properties.str()).flag("additionalProperties", false).str();
    }
    return reference_to(entry->first);
  }

  std::string json_content(const Descriptor& message) { return json_content(reference(message)); }
  static std::string json_content(const std::string& schema) {
    return R"({"application/json":{"schema":)" + schema + "}}";
  }

  [[nodiscard]] std::string all() const {
    JsonObject all;
    for (const auto& [name, schema] : schemas_) all.json(name, schema);
    return all.str();
  }

  static JsonObject object() { return JsonObject().text("type", "object"); }

 private:
  static std::string short_name(std::string_view full_name) {
    return std::string(full_name.substr(pb::Request::descriptor()->file()->package().size() + 1));
  }
  static std::string reference_to(const std::string& name) {
    return JsonObject().text("$ref", "#/components/schemas/" + name).str();
  }

  std::string of_field(const FieldDescriptor& field) {
    if (field.is_map())
      return object().json("additionalProperties", of_one(*field.message_type()->map_value())).str();
    if (field.is_repeated()) return JsonObject().text("type", "array").json("items", of_one(field)).str();
    return of_one(field);
  }

  std::string of_one(const FieldDescriptor& field) {
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return reference(*field.message_type());
      case FieldDescriptor::CPPTYPE_ENUM:
        return of_enum(*field.enum_type());
      case FieldDescriptor::CPPTYPE_BOOL:
        return R"({"type":"boolean"})";
      case FieldDescriptor::CPPTYPE_STRING:
        return R"({"type":"string"})";
      case FieldDescriptor::CPPTYPE_INT32:
      case FieldDescriptor::CPPTYPE_UINT32:
        return R"({"type":"integer"})";
      case FieldDescriptor::CPPTYPE_INT64:
      case FieldDescriptor::CPPTYPE_UINT64:
        return R"({"type":["string","integer"],"pattern":"^-?[0-9]+$"})";
      default:
        return R"json({"type":["number","string"],"pattern":"^(NaN|-?Infinity)$"})json";
    }
  }

  std::string of_enum(const google::protobuf::EnumDescriptor& enumeration) {
    const auto name_of = [&](int i) { return exports::json_string(enumeration.value(i)->name()); };
    const std::string name = short_name(enumeration.full_name());
    schemas_[name] = JsonObject()
                         .text("type", "string")
                         .list("enum", std::views::iota(0, enumeration.value_count()), name_of)
                         .str();
    return reference_to(name);
  }

  std::map<std::string, std::string> schemas_;
};

JsonObject operation(std::string_view name, std::string_view request_content,
                     std::string_view reply_content) {
  JsonObject operation;
  operation.text("operationId", name);
  if (!request_content.empty())
    operation.json("requestBody", JsonObject().json("content", request_content).str());
  const std::string reply =
      JsonObject().text("description", "The reply.").json("content", reply_content).str();
  return operation.json(
      "responses",
      JsonObject().json("200", reply).json("default", R"({"$ref":"#/components/responses/Error"})").str());
}

JsonObject socket_operation(std::string_view name) {
  return JsonObject()
      .text("operationId", name)
      .json("responses", R"({"101":{"description":"A WebSocket."}})");
}

JsonObject operation_of(const api::Route& route, Schemas& schemas) {
  using Kind = api::Route::Kind;
  switch (route.kind) {
    case Kind::exports:
      return operation(route.name, schemas.json_content(*pb::ExportRequest::descriptor()), R"({"*/*":{}})");
    case Kind::upload:
      return operation("upload", file_content, schemas.json_content(*pb::RecordingInfo::descriptor()));
    case Kind::download:
      return operation("download", "", file_content)
          .json("parameters",
                R"([{"name":"recording","in":"path","required":true,"schema":{"type":"string"}}])");
    case Kind::login:
      return operation(route.name, schemas.json_content(*pb::LoginRequest::descriptor()),
                       schemas.json_content(*pb::Identity::descriptor()));
    case Kind::logout:
      return operation(route.name, "", Schemas::json_content(Schemas::object().str()));
    case Kind::openapi:
      return operation("openapi", "", Schemas::json_content(Schemas::object().str()));
    case Kind::health:
      return operation("health", "", Schemas::json_content(Schemas::object().str()));
    case Kind::metrics:
      return operation("metrics", "", R"({"text/plain":{}})");
    case Kind::game:
    case Kind::viewer:
      break;
  }
  return socket_operation(route.name);
}

std::string paths(Schemas& schemas) {
  JsonObject paths;
  const auto add = [&](const std::string& path, std::string_view verb, pb::Role role, JsonObject operation) {
    if (role != pb::ROLE_UNSPECIFIED) {
      operation.json("security", R"([{"token":[")" + access::role_name(role) + R"("]}])");
    }
    paths.json(path, JsonObject().json(model::lower_case(verb), operation.str()).str());
  };
  for (const api::Method& method : api::methods()) {
    add(std::string(api::api_prefix) + method.name, "POST", method.role,
        operation(method.name, schemas.json_content(*method.request->message_type()),
                  schemas.json_content(*method.reply->message_type()))
            .json("parameters", R"([{"$ref":"#/components/parameters/since"}])"));
  }
  for (const api::Route& route : api::routes())
    add(route.path(), route.verb, route.role, operation_of(route, schemas));
  return paths.str();
}

}  // namespace

std::string openapi() {
  Schemas schemas;
  const std::string all_paths = paths(schemas);
  const std::string error =
      Schemas::object()
          .json("properties", R"({"error":)" + schemas.reference(*pb::Error::descriptor()) + '}')
          .json("required", R"(["error"])")
          .str();
  const JsonObject failure = JsonObject()
                                 .text("description", "What was wrong, and what to do.")
                                 .json("content", Schemas::json_content(error));
  const JsonObject since =
      JsonObject()
          .text("name", "since")
          .text("in", "query")
          .text("description",
                "Holds a query until the Statescope-Version header of its reply would differ from this.")
          .json("schema", R"({"type":"string"})");
  const JsonObject info =
      JsonObject()
          .text("title", "Statescope")
          .text("version", "1")
          .text("description",
                "Protobuf's JSON mapping of proto/statescope/v1, whose comments explain each field.");
  const JsonObject components = JsonObject()
                                    .json("parameters", JsonObject().json("since", since.str()).str())
                                    .json("responses", JsonObject().json("Error", failure.str()).str())
                                    .json("securitySchemes", R"({"token":{"type":"http","scheme":"bearer"}})")
                                    .json("schemas", schemas.all());
  return JsonObject()
      .text("openapi", "3.1.0")
      .json("info", info.str())
      .json("paths", all_paths)
      .json("components", components.str())
      .str();
}

}  // namespace statescope::cli
