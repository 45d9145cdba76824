// TLS in the server, the library and the CLI, and a real reverse proxy in front of the server.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { behindProxy, makeCertificate, restart, startNginx } from "./access";
import { type Sandbox, until } from "./harness";
import { command, expectError, recorded, recordingWhere, test } from "./with-sandbox";

async function serveTls(box: Sandbox, names = "IP:127.0.0.1") {
  const files = makeCertificate(box, "studio", names);
  await restart(box, "--tls-cert", files.cert, "--tls-key", files.key);
  box.env.STATESCOPE_CA = files.ca;
  return files;
}

async function expectBothRefuse(box: Sandbox, env: NodeJS.ProcessEnv, why: RegExp) {
  expectError(await box.start("statescope", ["ls"], env).result, why);
  const game = box.start("traffic_light", [], env);
  await until("the game's complaint", () => game.stderr.includes("\n"));
  expect((await game.stop()).stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(why)]);
}

async function expectEverythingWorks(box: Sandbox) {
  const game = box.start("traffic_light");
  await recorded(box, "north");
  expect(await command(box, "send", "north", "RedButton", "--until", "Red")).toMatchObject({
    rows: [{ reached: true }],
  });
  await game.stop("SIGINT");
  const { id } = await recordingWhere(box, ({ ended }) => ended === "clean");
  await box.json("clip", "-o", "saved.statescope");
  await box.json("rm", id);
  const [{ url }] = await box.json("open", "saved.statescope");
  expect(url).toContain(`${box.env.STATESCOPE_URL ?? box.url}/#recording=`);
  expect((await box.cli("export")).stdout).toContain("RedButton");
}

describe("TLS", () => {
  test("carries records, commands and files", async ({ box }) => {
    await serveTls(box);
    expect(box.url).toMatch(/^https:/);
    await expectEverythingWorks(box);
  });

  test("carries millions of records whole", async ({ box }) => {
    await serveTls(box);
    const args = ["--machines", "1000", "--transitions", "2000000"];
    expect(await box.start("crowd", args).result).toMatchObject({ code: 0 });
    expect(await box.json("ls")).toMatchObject([{ transitions: 2_000_000, dropped: 0, ended: "clean" }]);
  });

  test("takes only a certificate from a trusted authority", async ({ box }) => {
    await serveTls(box);
    await expectBothRefuse(box, { STATESCOPE_CA: undefined }, /not trusted.*STATESCOPE_CA/);
    await expectBothRefuse(
      box,
      { STATESCOPE_CA: makeCertificate(box, "other", "IP:127.0.0.1").ca },
      /not trusted/,
    );
    await expectBothRefuse(box, { STATESCOPE_CA: "missing.pem" }, /missing\.pem.*STATESCOPE_CA/);
    expect(await box.json("ls")).toEqual([]);
  });

  test("takes the system's authorities by default, and a private one as Windows saves it", async ({
    box,
  }) => {
    const { ca } = await serveTls(box);
    const ls = (env: NodeJS.ProcessEnv) => box.start("statescope", ["ls"], env).result;
    expect(await ls({ STATESCOPE_CA: undefined, SSL_CERT_FILE: ca })).toMatchObject({ code: 0 });
    writeFileSync(join(box.dir, "saved.pem"), `\ufeff${readFileSync(ca, "utf8").replaceAll("\n", "\r\n")}`);
    expect(await ls({ STATESCOPE_CA: "saved.pem" })).toMatchObject({ code: 0 });
  });

  test("takes only a certificate for the URL's host, be that a name or an address", async ({ box }) => {
    const byName = { STATESCOPE_URL: `https://localhost:${box.port}` };
    await serveTls(box, "IP:127.0.0.1");
    await expectBothRefuse(box, byName, /not for localhost/);
    await serveTls(box, "DNS:localhost");
    await expectBothRefuse(box, {}, /not for 127\.0\.0\.1/);
    box.env = { ...box.env, ...byName };
    box.start("traffic_light");
    await recorded(box, "north");
  });

  test("says when the URL has the wrong scheme", async ({ box }) => {
    await expectBothRefuse(
      box,
      { STATESCOPE_URL: `https://127.0.0.1:${box.port}` },
      /takes an http:\/\/ URL/,
    );
    await serveTls(box);
    await expectBothRefuse(
      box,
      { STATESCOPE_URL: `http://127.0.0.1:${box.port}` },
      /https:\/\/ URL|URL's scheme/,
    );
  });

  test("says what is wrong with a server's files", async ({ box }) => {
    const [one, other] = ["one", "other"].map((label) => makeCertificate(box, label, "IP:127.0.0.1"));
    const serve = (...options: (string | undefined)[]) =>
      box.cli("serve", "--port", "0", "--data", "other", ...(options as string[]));
    expectError(await serve("--tls-cert", one?.cert), /both/);
    expectError(await serve("--tls-cert", "", "--tls-key", ""), /server's certificate/);
    expectError(await serve("--tls-cert", one?.key, "--tls-key", one?.cert), /server's certificate/);
    expectError(await serve("--tls-cert", one?.cert, "--tls-key", other?.key), /that certificate's key/);
  });
});

describe("behind nginx", () => {
  test("with the documented settings, everything works with a token and nothing without", async ({ box }) => {
    await behindProxy(box);
    await expectBothRefuse(box, { STATESCOPE_TOKEN: undefined }, /token is missing/);
    await expectEverythingWorks(box);
  });

  test.for([
    "",
    "proxy_http_version 1.1; proxy_set_header X-Forwarded-For $remote_addr;",
    "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;",
    "proxy_http_version 1.1; proxy_set_header Host scope.example;",
  ])("a server with no tokens refuses to be reached with: %s", async (settings, { box }) => {
    const address = await startNginx(box, `location / { proxy_pass ${box.url}; ${settings} }`);
    expectError(await box.start("statescope", ["ls"], { STATESCOPE_URL: address }).result, /--public-url/);
  });
});
