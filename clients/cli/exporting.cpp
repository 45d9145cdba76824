// export and clip.
#include <filesystem>
#include <memory>
#include <utility>

#include "clients/cli/commands.hpp"
#include "clients/cli/output_file.hpp"
#include "clients/cli/source.hpp"
#include "clients/cli/terminal.hpp"
#include "server/export/json_object.hpp"
#include "server/platform/desktop.hpp"

namespace statescope::cli {
namespace {

// Makes whole lines harmless, and leaves the start of an unfinished one in `text`.
std::string take_harmless_lines(std::string& text) {
  std::string lines;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
    lines.append(exports::harmless(std::string_view(text).substr(start, end - start))).append(1, '\n');
  }
  text.erase(0, start);
  return lines;
}

Exit write(const Options& options, const exports::Format& format) {
  const bool to_file = !options.output.empty() && options.output != "-";
  const bool to_terminal = !to_file && platform::is_terminal(stdout);
  if (to_terminal && format.name == "clip")
    throw Failure("a clip is not text; name a file with -o bug.statescope");
  std::error_code ignored;
  if (to_file && fs::equivalent(options.output, options.recording, ignored)) {
    throw Failure(in_quotes(options.output) + " is the recording itself; give -o another name");
  }
  Source source(options.recording);
  source.pin(options.match.machine());
  pb::ExportRequest request;
  request.set_format(std::string(format.name));
  *request.mutable_match() = options.match;
  *request.mutable_range() = options.range;

  if (to_terminal) {
    std::string pending;
    source.export_to(request,
                     [&](std::string_view bytes, double) { print(take_harmless_lines(pending += bytes)); });
    return Exit::yes;
  }
  const auto file = to_file ? std::make_unique<OutputFile>(options.output) : nullptr;
  ProgressBar bar;
  std::size_t size = 0;
  source.export_to(request, [&](std::string_view bytes, double done) {
    file ? file->write(bytes) : print(bytes);
    bar.update(done, size += bytes.size());
  });
  if (file) {
    file->finish();
    if (options.json)
      print(exports::JsonObject().text("file", options.output).integer("bytes", size).str() + '\n');
  }
  return Exit::yes;
}

}  // namespace

Exit export_recording(const Options& options) {
  if (!options.format.empty()) return write(options, exports::format(options.format));
  const exports::Format* implied =
      exports::format_of_extension(fs::path(options.output).extension().string());
  return write(options, implied != nullptr ? *implied : exports::format(options.json ? "jsonl" : "csv"));
}

Exit clip(const Options& options) { return write(options, exports::format("clip")); }

}  // namespace statescope::cli
