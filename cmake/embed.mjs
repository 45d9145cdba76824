// Writes the files of a folder as a C++ table: node embed.mjs FOLDER OUTPUT.cpp
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [folder, output] = process.argv.slice(2);

function literal(bytes) {
  const text = bytes.toString("latin1");
  const escaped = text.replace(/[^ -~]|["\\?]/g, (c) => `\\${c.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `std::string_view("${escaped}", ${bytes.length})`;
}

const rows = readdirSync(folder, { recursive: true })
  .filter((name) => statSync(join(folder, name)).isFile())
  .sort()
  .map((name) => `Asset{"/${name.replaceAll("\\", "/")}", ${literal(readFileSync(join(folder, name)))}},`);

writeFileSync(
  output,
  `#include <array>
#include "server/api/assets.hpp"
namespace statescope::api {
std::span<const Asset> assets() {
  static const std::array<Asset, ${rows.length}> table{${rows.join("\n")}};
  return table;
}
}
`,
);
