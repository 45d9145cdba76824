// Making, using and revoking tokens, and whose a recording is.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import WebSocket from "ws";
import { logIn, requireTokens, restart, Viewer } from "./access";
import { bearer, type Sandbox, until } from "./harness";
import { Reporter, story, tellStory } from "./reporter";
import { command, expectError, recorded, test } from "./with-sandbox";

async function addToken(box: Sandbox, name: string, role: string, ...more: string[]): Promise<string> {
  const { stdout, stderr, code } = await box.cli("token", "add", name, "--role", role, ...more);
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

const statusWith = async (box: Sandbox, headers: Record<string, string>) =>
  (await fetch(`${box.url}/api/v1/recordings`, { method: "POST", headers })).status;

describe("a server", () => {
  const hasNamespaces = spawnSync("unshare", ["-rn", "ip", "link", "set", "lo", "up"]).status === 0;

  // In a network of its own, where every address is loopback.
  test.runIf(hasNamespaces)("that binds beyond loopback makes tokens, and needs them", async ({ box }) => {
    writeFileSync(
      join(box.dir, "inside.sh"),
      `ip link set lo up
       statescope serve --bind 0.0.0.0 --data shared >greeting & server=$!
       until grep -qs 'token add' greeting; do kill -0 $server || exit; sleep 0.05; done
       statescope ls; echo "without $?"
       STATESCOPE_TOKEN=$(awk '$2 == "view" { print $3 }' greeting) statescope ls; echo "with $?"
       kill $server; wait; cat greeting`,
    );
    const { stdout, stderr } = await box.shell("unshare -rn bash inside.sh", { STATESCOPE_URL: "" }).result;
    expect(stdout).toMatch(/^without 2\nwith 0\nStatescope is at http:\/\/127.0.0.1:7867\nOthers reach it/);
    expect(stdout).toMatch(/Without --tls-cert/);
    expect(stderr).toMatch(/set STATESCOPE_TOKEN/);
  });

  test("shows its tokens once, keeps and logs none, and needs them from then on", async ({ box }) => {
    const tokens = await requireTokens(box);
    await tellStory(box);
    const secrets = [...Object.values(tokens), await addToken(box, "qa", "view"), "sst_mistyped"];
    secrets.push((await logIn(box, tokens.view))?.split("=")[1] ?? "");
    await box.api("recordings", {}, "sst_mistyped");
    const clumsy = await Reporter.open(box);
    clumsy.send({ hello: tokens.report });
    await clumsy.closed;
    const first = box.server;
    await restart(box);
    expect(await statusWith(box, {})).toBe(401);
    expect(await statusWith(box, bearer(tokens.view))).toBe(200);

    await box.server.stop();
    const files = readdirSync(box.data).map((name) => readFileSync(join(box.data, name), "latin1"));
    const kept = [first.stderr, box.server.stdout, box.server.stderr, ...files].join();
    expect(secrets.filter((secret) => kept.includes(secret))).toEqual([]);
  });

  test("with no tokens closes as soon as its data folder has one", async ({ box }) => {
    expectError(await box.cli("token", "add", "qa", "--role", "view"), /no tokens.*--data/);
    const [game, viewer] = [await tellStory(box), await Viewer.open(box)];
    const token = await addToken(box, "owner", "admin", "--data", box.data);
    expect([await game.closed, await viewer.closed]).toEqual(
      Array(2).fill(expect.stringMatching(/^the token/)),
    );
    expect(await statusWith(box, {})).toBe(401);
    expect(await statusWith(box, bearer(token))).toBe(200);
  });

  test("prints no token if one was made before its first start, in a folder for its user alone", async ({
    box,
  }) => {
    await addToken(box, "owner", "admin", "--data", "fresh");
    expect(statSync(join(box.dir, "fresh")).mode & 0o777).toBe(0o700);
    const server = box.start("statescope", ["serve", "--port", "0", "--data", "fresh"]);
    await server.printed(/It needs tokens/);
    expect((await server.stop()).stdout).not.toContain("sst_");
  });

  test("does not start with tokens that it cannot read", async ({ box }) => {
    await box.server.stop();
    writeFileSync(join(box.data, "tokens.db"), "not a database ".repeat(100));
    expectError(await box.cli("serve", "--port", "0", "--data", box.data), /tokens\.db/);
  });

  test("refuses an address's eleventh wrong token as too many, and still takes a right one", async ({
    box,
  }) => {
    await requireTokens(box);
    const statuses = [];
    for (let guess = 0; guess < 11; ++guess)
      statuses.push((await box.api("login", { token: `${guess}` })).status);
    expect(statuses).toEqual([...Array(10).fill(401), 429]);
    expect((await box.api("recordings", {}, "wrong")).body.error.message).toMatch(/10 others.*minute/);
    expect((await box.api("recordings")).status).toBe(200);
  });
});

describe("a token", () => {
  test("is listed without its secret, and its name is checked", async ({ box }) => {
    await requireTokens(box);
    await addToken(box, "QA équipe", "View");
    const listed = await box.json("token", "list");
    expect(listed).toContainEqual({ name: "QA équipe", role: "view", created: expect.any(Number) });
    expect(await box.json("token", "list", "--data", box.data)).toEqual(listed);
    expectError(await box.cli("token", "add", "qa équipe", "--role", "admin"), /already/);
    expectError(await box.cli("token", "add", "x".repeat(65), "--role", "view"), /64 bytes/);
    expectError(await box.cli("token", "add", "two\nlines", "--role", "view"), /control characters/);
    expectError(await box.cli("token", "add", "qa"), /--role report, view, control or admin/);
    expectError(await box.cli("token", "revoke", "game"), /did you mean "games"/);
    expectError(await box.cli("token", "revoke", "admin"), /no admin's token would be left/);
  });

  test("names the sender, whatever the client says", async ({ box }) => {
    const tokens = await requireTokens(box);
    box.start("traffic_light", [], { STATESCOPE_TOKEN: `${tokens.report}\r\n` });
    await recorded(box, "north");
    box.env.STATESCOPE_TOKEN = ` ${await addToken(box, "designer", "control")}\r`;
    await command(box, "send", "north", "RedButton", "--by", "admin");
    const rows = await recorded(box, "north", "--event", "RedButton");
    expect([...new Set(rows.map(({ by }) => by))]).toEqual(["designer"]);
    expect(await box.json("note", "seen", "--by", "admin")).toMatchObject([{ by: "designer" }]);
  });

  test.for([["through the server"], ["on the data folder"]])(
    "that is revoked %s loses its sockets, calls and logins, and no other does",
    async ([way], { box }) => {
      await requireTokens(box);
      const token = await addToken(box, "leaver", "control");
      const cookie = { Cookie: (await logIn(box, token)) ?? "" };
      const waiting = box.api("wait", { machine: "door", state: "Shut", timeout: 3600 }, token);
      const game = await Reporter.join(box, { token });
      const sockets = [game, await Viewer.open(box, bearer(token)), await Viewer.open(box, cookie)];
      const bystander = await Viewer.open(box);

      await box.json("token", "revoke", "leaver", ...(way?.includes("folder") ? ["--data", box.data] : []));
      for (const socket of sockets) expect(await socket.closed).toMatch(/revoked/);
      expect((await waiting).status).toBe(401);
      expect(await bystander.call("whoami")).toMatchObject({ whoami: { name: "admin", role: "ROLE_ADMIN" } });
      await addToken(box, "leaver", "control");
      expect([await statusWith(box, bearer(token)), await statusWith(box, cookie)]).toEqual([401, 401]);
    },
  );

  test("that is refused is one line in a game's log, however often it tries", async ({ box }) => {
    await requireTokens(box);
    const game = box.start("traffic_light", [], { STATESCOPE_TOKEN: "sst_wrong" });
    await until("ten attempts", () => box.server.stderr.includes("keeps sending wrong tokens"));
    const { stderr } = await game.stop();
    expect(stderr.trimEnd().split("\n")).toEqual([
      expect.stringMatching(/token is missing, wrong or revoked/),
    ]);
  });
});

describe("a login", () => {
  test("is a cookie that is no token, outlasts a restart, and ends on logout", async ({ box }) => {
    const { view } = await requireTokens(box);
    const post = (path: string, init: RequestInit) =>
      fetch(`${box.url}/api/v1/${path}`, { method: "POST", ...init });
    const set =
      (await post("login", { body: JSON.stringify({ token: view }) })).headers.get("Set-Cookie") ?? "";
    expect(set).toMatch(/; HttpOnly; SameSite=Strict$/);
    const [name, value] = set.split(/[=;]/);
    const headers = { Cookie: `other=1; ${name}=${value}; last=2` };
    expect(await statusWith(box, bearer(value))).toBe(401);
    expect(await statusWith(box, { Cookie: `${name}=${view}` })).toBe(401);
    expect(await statusWith(box, { ...headers, Origin: "http://127.0.0.1:1" })).toBe(403);

    await restart(box);
    const viewer = await Viewer.open(box, headers);
    await post("logout", { headers });
    await viewer.closed;
    expect(await statusWith(box, headers)).toBe(401);
  });
});

describe("a recording", () => {
  const late = [{ time: 200, machine: "door", to: "Shut" }];

  test("is resumed only with its key, or with none by its token, also after a restart", async ({ box }) => {
    const { report, admin } = await requireTokens(box);
    const other = await addToken(box, "other games", "report");
    const keyed = await Reporter.join(box, { token: report, key: "secret of this run" });
    const plain = await Reporter.join(box, { token: report });
    const intruders = [
      { recording: keyed.id, token: report },
      { recording: keyed.id, token: report, key: "a guess" },
      { recording: plain.id, token: report, key: "a guess" },
      { recording: plain.id, token: other },
      { recording: plain.id, token: admin },
    ];
    const tryAll = async () => {
      for (const hello of intruders)
        await expect(Reporter.join(box, hello)).rejects.toThrow(/another game's/);
    };
    await tryAll();
    await keyed.report(story);
    await plain.report(story);
    await restart(box);
    await tryAll();
    await (await Reporter.join(box, { recording: keyed.id, token: other, key: "secret of this run" })).report(
      late,
    );
    await (await Reporter.join(box, { recording: plain.id, token: report })).report(late);
  });

  test("of a crashed game takes its spool, from a client with a token", async ({ box }) => {
    const { report } = await requireTokens(box);
    // Out of the server's sight, as on another machine.
    const env = { STATESCOPE_SPOOL: join(box.dir, "remote"), STATESCOPE_TOKEN: report };
    const game = box.start("traffic_light", [], env);
    await recorded(box, "north");
    await game.stop("SIGKILL");
    const refused = await box.start("statescope", ["recover"], { ...env, STATESCOPE_TOKEN: "" }).result;
    expect(refused.stderr).toMatch(/token is missing/);
    expect(await box.start("statescope", ["recover"], env).result).toMatchObject({ code: 0 });
    expect(readdirSync(env.STATESCOPE_SPOOL)).toEqual([]);
    expect(await box.json("ls")).toMatchObject([{ ended: "abrupt" }]);
  });

  test("of the library has a key, and goes on after a restart", async ({ box }) => {
    const { report } = await requireTokens(box);
    box.start("traffic_light", [], { STATESCOPE_TOKEN: report });
    await recorded(box, "north");
    const [{ id, game }] = await box.json("ls");
    await expect(Reporter.join(box, { recording: id, game, token: report })).rejects.toThrow(
      /another game's/,
    );
    await restart(box);
    await expect.poll(() => box.json("ls")).toMatchObject([{ id, live: true }]);
  });
});

test("a web game's origin may report, and nothing else", async ({ box }) => {
  expectError(await box.cli("serve", "--port", "0", "--allow-origin", "*"), /--allow-origin.*wildcard/);
  await restart(
    box,
    "--allow-origin",
    "HTTPS://Games.Example:443/city/",
    "--allow-origin",
    "http://localhost:8060",
  );
  const open = (path: string, origin: string) =>
    once(new WebSocket(`${box.url.replace("http", "ws")}/api/v1/${path}`, { origin }), "open");
  for (const origin of ["https://games.example", "http://localhost:8060"]) {
    await open("game", origin);
    await expect(open("viewer", origin)).rejects.toThrow(/403/);
    expect(await statusWith(box, { Origin: origin })).toBe(403);
  }
  for (const origin of ["http://games.example", "https://games.example:8443", "https://games.example.test"]) {
    await expect(open("game", origin)).rejects.toThrow(/403/);
  }
});
