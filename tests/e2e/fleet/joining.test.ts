// How a server reaches NATS, and what it does when it cannot.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import { makeCertificate } from "../access";
import { program, repository, type Sandbox, until } from "../harness";
import { Reporter, tellStory } from "../reporter";
import { command, expectError, recorded, test } from "../with-sandbox";
import { makeOperator } from "./credentials";
import { Fleet, health, listed } from "./fleet";
import { Nats } from "./nats";

async function expectToRecord(box: Sandbox): Promise<void> {
  await box.serve();
  const game = await tellStory(box);
  await game.end();
  await listed(box, game.id, ({ ended }) => ended === "clean");
}

/** It runs, lets nobody in, and gives the cause. */
async function expectToWait(box: Sandbox, cause: RegExp): Promise<void> {
  box.server = box.start("statescope", ["serve", "--port", "0", "--data", box.data, ...box.serveOptions]);
  box.url = await until("its address", () => box.server.stderr.match(/(http:\S+) lets nobody in/)?.[1]);
  expect(box.server.stderr).toMatch(cause);
  expect(await health(box)).toMatchObject({ code: 503 });
  expect(await box.api("recordings")).toMatchObject({
    status: 503,
    body: { error: { code: "CODE_UNAVAILABLE" } },
  });
  expectError(await box.cli("ls"), /NATS is unreachable/);
  await expect(Reporter.join(box)).rejects.toThrow(/NATS is unreachable/);
}

test("a password, which is never shown", () =>
  Fleet.with(new Nats(1, 'authorization { user: scope, password: "hunter:2" }'), async (fleet) => {
    const wrong = await fleet.prepare();
    wrong.serveOptions = wrong.serveOptions.map((text) => text.replace("//", "//scope:guess@"));
    await expectToWait(wrong, /Auth/);
    expect(await wrong.server.stop()).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining("guess"),
    });
    const right = await fleet.prepare();
    right.env.STATESCOPE_NATS_AUTH = "scope:hunter:2";
    await expectToRecord(right);
  }));

test("a .creds file, also as Windows saves it", ({ box }) => {
  const { settings, creds } = makeOperator();
  return Fleet.with(new Nats(1, settings), async (fleet) => {
    const file = join(box.dir, "user.creds");
    writeFileSync(file, creds.replaceAll("\n", "\r\n"));
    await expectToRecord(await fleet.prepare("--nats-creds", file));
    await expectToWait(await fleet.prepare(), /Auth/);
  });
});

test("TLS, with the authority, the host's name and the server's own certificate checked", async ({ box }) => {
  const own = makeCertificate(box, "own", "DNS:scope.example");
  const shown = ["--nats-cert", own.cert, "--nats-key", own.key];
  const withTls = ({ cert, key }: typeof own) =>
    new Nats(1, `tls { cert_file: "${cert}", key_file: "${key}", ca_file: "${own.ca}", verify: true }`);
  const node = makeCertificate(box, "node", "IP:127.0.0.1");
  await Fleet.with(withTls(node), async (fleet) => {
    await expectToRecord(await fleet.prepare("--nats-ca", node.ca, ...shown));
    await expectToWait(await fleet.prepare("--nats-ca", own.ca, ...shown), /SSL/);
    await expectToWait(await fleet.prepare("--nats-ca", node.ca), /NATS is unreachable/);
  });
  await Fleet.with(withTls(own), async (fleet) =>
    expectToWait(await fleet.prepare("--nats-ca", own.ca, ...shown), /mismatch/),
  );
  await Fleet.with(1, async (fleet) => {
    const plain = await fleet.prepare();
    plain.serveOptions = plain.serveOptions.map((text) => text.replace("nats://", "tls://"));
    await expectToWait(plain, /TLS/);
  });
});

test("a server that starts before NATS waits for it, and leaves its folder's own recordings alone", ({
  box,
}) =>
  Fleet.with(1, async (fleet) => {
    await (await tellStory(box)).end();
    const own = await box.json("ls");
    await box.server.stop();
    await fleet.nats.kill(0);
    box.serveOptions = (await fleet.prepare()).serveOptions;
    await expectToWait(box, /no node answers/);
    await fleet.nats.startNode(0);
    await box.server.printed(/Statescope is at/);
    expect(await box.json("ls")).toEqual([]);
    await box.server.stop();
    box.serveOptions = [];
    await box.serve();
    expect(await box.json("ls")).toEqual(own);
  }));

test("wrong options are refused", async ({ box }) => {
  const serve = (...options: string[]) => box.cli("serve", "--port", "0", "--data", "other", ...options);
  const nats = ["--nats", `nats://127.0.0.1:${box.port}`];
  expectError(await serve("--nats", box.url), /URLs like nats:/);
  expectError(await serve("--nats", ""), /needs --nats/);
  expectError(await serve("--cache-size", "1GB"), /needs --nats/);
  expectError(await serve(...nats, "--nats-creds", "missing"), /cannot read "missing"/);
  writeFileSync(join(box.dir, "notes"), "no credentials");
  expectError(await serve(...nats, "--nats-creds", "notes"), /is no .creds file/);
  expectError(await serve(...nats, "--nats-cert", "one"), /both --nats-cert and --nats-key/);
});

/** The first of eight free ports, below those that the system hands out. */
async function freePorts(): Promise<number> {
  const first = 20_000 + Math.floor(Math.random() * 10_000);
  const probes = Array.from({ length: 8 }, (_, index) => createServer().listen(first + index, "127.0.0.1"));
  const results = await Promise.allSettled(probes.map((probe) => once(probe, "listening")));
  await Promise.all(probes.map((probe) => new Promise((closed) => probe.close(closed))));
  return results.every(({ status }) => status === "fulfilled") ? first : freePorts();
}

test("scripts/cluster runs a fleet on loopback, and stops all of it", async ({ box }) => {
  const port = await freePorts();
  const script = box.start(join(repository, "scripts/cluster"), [`${port}`, "fleet"], {
    STATESCOPE_BIN: program("."),
  });
  try {
    await script.printed(/Ctrl-C/);
    const { stdout } = await box.shell(`ss -Hltn 'sport >= ${port} and sport < ${port + 8}'`).result;
    expect(stdout.match(/ 127\.0\.0\.1:\d+/g)).toHaveLength(8);
    box.start("traffic_light", [], { STATESCOPE_URL: `http://127.0.0.1:${port}` });
    box.url = `http://127.0.0.1:${port + 1}`;
    await recorded(box, "north");
    expect((await command(box, "force", "north", "Red")).rows).toMatchObject([{ states: ["Red"] }]);
  } finally {
    await script.stop("SIGINT");
  }
  const pids = [...script.stdout.matchAll(/process (\d+)/g)].map(([, pid]) => pid);
  expect(pids).toHaveLength(5);
  for (const pid of pids) expect(() => readFileSync(`/proc/${pid}/stat`)).toThrow();
});
