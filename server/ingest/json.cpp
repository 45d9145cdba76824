#include "server/ingest/json.hpp"

#include <google/protobuf/util/json_util.h>

#include "model/names.hpp"
#include "server/error.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace statescope::ingest {

std::string to_json(const google::protobuf::Message& message) {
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
#ifdef __GLIBC__
  // protobuf's printer takes thirty times the text's size in small pieces, which each thread's heap would
  // keep.
  if (json.size() > std::size_t{256} * 1024) malloc_trim(0);
#endif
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

}  // namespace statescope::ingest
