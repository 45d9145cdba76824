// The .deb and the archive that CPack makes, unpacked and used.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { type Json, repository } from "../e2e/harness";
import { test } from "../e2e/with-sandbox";
import {
  buildGame,
  compiling,
  linksNothingOfTheServers,
  runsEveryStyle,
  succeed,
  takesTheRedButton,
} from "./outside";

const pack = (generator: string) => `cpack --config "$PACKED/CPackConfig.cmake" -G ${generator} -B packed`;
const unpackArchive = `${pack("TGZ")}; mkdir root; tar -xf packed/*.tar.gz -C root --strip-components=1`;

test("the .deb serves the dashboard and runs the traffic light", compiling, async ({ box }) => {
  await succeed(box, `${pack("DEB")}; dpkg-deb --extract packed/*.deb root`);
  expect(await succeed(box, "dpkg-deb --field packed/*.deb Depends")).toContain("libsqlite3-0");

  await box.server.stop();
  const serve = ["serve", "--port", box.port, "--data", box.data];
  await box.start(join(box.dir, "root/usr/bin/statescope"), serve).printed(/http:/);
  expect(await (await fetch(box.url)).text()).toContain("<title>Statescope");
  await takesTheRedButton(box, "root/usr/bin/statescope-traffic-light");

  expect(readdirSync(join(box.dir, "root/usr"), { recursive: true })).toEqual(
    expect.arrayContaining([
      "lib/systemd/system/statescope.service",
      "share/bash-completion/completions/statescope",
      "share/zsh/vendor-completions/_statescope",
      "share/fish/vendor_completions.d/statescope.fish",
      "share/doc/statescope/LICENSE",
    ]),
  );

  // Whatever the server links or embeds has its notice.
  const docs = join(box.dir, "root/usr/share/doc/statescope");
  const notices = readFileSync(join(docs, "THIRD_PARTY_NOTICES.md"), "utf8");
  const lock: Record<string, Json> = JSON.parse(
    readFileSync(join(repository, "web/package-lock.json"), "utf8"),
  ).packages;
  const bundled = Object.keys(lock).filter((path) => path !== "" && !lock[path].dev);
  expect(bundled).not.toEqual([]);
  for (const path of bundled) {
    expect(notices).toContain(`\`${path.replace("node_modules/", "")}\``);
    expect(readdirSync(join(docs, "licences"))).toContain(`${basename(path)}.txt`);
  }
  const needed = await succeed(box, "readelf --dynamic root/usr/bin/statescope | grep -oP '\\[lib\\K[a-z]+'");
  for (const library of needed.trim().split("\n")) {
    if (!/^(c|m|stdc|gcc|crypto)$/.test(library)) expect(notices.toLowerCase()).toContain(library);
  }
});

test("a project finds the archive's library with find_package", compiling, async ({ box }) => {
  await succeed(box, unpackArchive);
  await buildGame(box, "game", '-DCMAKE_PREFIX_PATH="$PWD/root" -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON');
  await takesTheRedButton(box, "built/traffic_light");
  await runsEveryStyle(box);
  await linksNothingOfTheServers(box, "built/traffic_light");
});

test("a project in C finds the archive's C library", compiling, async ({ box }) => {
  await succeed(box, unpackArchive);
  await buildGame(box, "c_game", '-DCMAKE_PREFIX_PATH="$PWD/root"');
  await takesTheRedButton(box, "built/traffic_light");
  await linksNothingOfTheServers(box, "built/traffic_light");
});
