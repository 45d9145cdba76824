#include "link/link.hpp"

#include "link/file_link.hpp"
#include "link/server_link.hpp"
#include "trace/leftovers.hpp"

namespace statescope::detail {

void Link::tell_of_spool(Hub& hub) {
  if (const std::string trouble = hub.trace().spool().take_trouble(); !trouble.empty())
    hub.log(trouble, true);
}

std::pair<std::shared_ptr<Hub>, std::shared_ptr<Link>> start(ScopeOptions options,
                                                             const std::string& recording) {
  const std::string url = options.url;
  std::string hello = link::encode_hello(options, recording, trace::wall_now());
  const auto unrecorded = [&](const std::string& why, bool fault) {
    auto hub = std::make_shared<Hub>(std::move(options));
    hub->log(why + ", so nothing is recorded", fault);
    return std::pair(hub, nullptr);
  };
  const auto hub_for = [&](std::string destination) {
    trace::Spool::Options spool{.destination = std::move(destination), .hello = hello};
    std::string trouble;
    if (const std::filesystem::path folder = trace::spool_folder(options.spool, &trouble); !folder.empty()) {
      std::error_code ignored;
      std::filesystem::create_directories(folder, ignored);
      trace::prune_leftovers(folder);
      spool.file = folder / (recording + std::string(trace::spool_extension));
    }
    auto hub = std::make_shared<Hub>(std::move(options), std::move(spool));
    if (!trouble.empty())
      hub->log(trouble + ", so a crash would lose the last records; set STATESCOPE_SPOOL to another folder",
               true);
    return hub;
  };

  if (url == "off") return unrecorded("the URL is \"off\"", false);
  if (url.starts_with(trace::file_scheme)) {
    std::error_code error;
    const std::filesystem::path path =
        create_stream_file(url.substr(trace::file_scheme.size()), recording, error);
    if (error) return unrecorded("cannot write " + trace::text_of(path) + " (" + error.message() + ")", true);
    auto hub = hub_for(std::string(trace::file_scheme) + trace::text_of(path));
    return {hub, std::make_shared<FileLink>(*hub, path, hello)};
  }
  auto address = link::parse_address(url);
  if (!address) return unrecorded("\"" + url + "\" is not a URL like http://127.0.0.1:7867", true);
  address->ca_file = options.ca_file;
  hello = link::with_key(hello);
  auto hub = hub_for(link::destination_of(*address));
  return {hub, std::make_shared<ServerLink>(*hub, std::move(*address), hello)};
}

}  // namespace statescope::detail
