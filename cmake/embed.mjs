// Writes the files of a folder as a C++ table: node embed.mjs FOLDER OUTPUT.cpp
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [folder, output] = process.argv.slice(2);

const escaped = (text) =>
  text.replace(/[^ -~]|["\\?]/g, (c) => `\\${c.charCodeAt(0).toString(8).padStart(3, "0")}`);

// In pieces, since MSVC takes no more than 16 KB between two quotes.
function literal(bytes) {
  const pieces = bytes.toString("latin1").match(/.{1,4000}/gs) ?? [""];
  return `std::string_view(${pieces.map((piece) => `"${escaped(piece)}"`).join("\n")}, ${bytes.length})`;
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
