#include "server/json.hpp"

#include <google/protobuf/util/field_mask_util.h>
#include <google/protobuf/util/json_util.h>

#include <memory>
#include <vector>

#include "model/names.hpp"
#include "server/error.hpp"

namespace statescope {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// protobuf's printer holds thirty times the text that it makes, so it is given no more than this at once.
constexpr std::size_t printed_bytes = std::size_t{32} * 1024;

std::string print_whole(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
#if GOOGLE_PROTOBUF_VERSION < 5026000
  options.always_print_primitive_fields = true;
#else
  options.always_print_fields_with_no_presence = true;
#endif
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok())
    throw Error(pb::Error::CODE_INTERNAL, "cannot write JSON: " + std::string(status.message()));
  return json;
}

// A message's other fields are printed with "[]" for each list of messages, and with no single message.
void print_in_pieces(const Message& message, std::string& json) {
  if (message.ByteSizeLong() <= printed_bytes) {
    json += print_whole(message);
    return;
  }
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> nested;
  reflection.ListFields(message, &nested);
  google::protobuf::FieldMask others;
  std::erase_if(nested, [&](const FieldDescriptor* field) {
    const bool other = field->message_type() == nullptr || field->is_map();
    if (other) others.add_paths(std::string(field->name()));
    return other;
  });
  const std::unique_ptr<Message> rest(message.New());
  google::protobuf::util::FieldMaskUtil::MergeMessageTo(message, others, {}, rest.get());
  // Each field is followed by a comma from here on.
  std::string fields = print_whole(*rest).substr(1);
  fields.back() = ',';
  if (fields.size() == 1) fields.clear();

  json += '{';
  for (const FieldDescriptor* field : nested) {
    const std::string name = '"' + std::string(field->json_name()) + "\":";
    json += name;
    if (field->is_repeated()) {
      fields.erase(fields.find(name + "[],"), name.size() + 3);
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        json += i == 0 ? '[' : ',';
        print_in_pieces(reflection.GetRepeatedMessage(message, field, i), json);
      }
      json += ']';
    } else {
      print_in_pieces(reflection.GetMessage(message, field), json);
    }
    json += ',';
  }
  json += fields;
  json.back() = '}';
}

}  // namespace

std::string to_json(const Message& message) {
  std::string json;
  print_in_pieces(message, json);
  return json;
}

void from_json(std::string_view json, google::protobuf::Message& into) {
  // Windows editors and PowerShell start a file with a byte order mark.
  if (json.starts_with("\xEF\xBB\xBF")) json.remove_prefix(3);
  if (json.find_first_not_of(" \t\r\n") == std::string_view::npos) return into.Clear();
  const auto status = google::protobuf::util::JsonStringToMessage({json.data(), json.size()}, &into);
  if (status.ok()) return;
  const std::string cause(status.message());
  throw Error::invalid("not the JSON of a " + std::string(into.GetDescriptor()->name()) + ": " +
                       model::repaired(cause.substr(0, cause.find('\n')), 200));
}

}  // namespace statescope
