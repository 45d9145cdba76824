// Tries every route and method with every role. The server's own description names them all, and is made from
// the tables that it routes by, so one that is missing here fails the first test.
import { expect } from "vitest";
import { logIn, type Role, requireTokens, Viewer } from "./access";
import { bearer, type Sandbox } from "./harness";
import { Reporter } from "./reporter";
import { test } from "./with-sandbox";

type Holder = Role | "nobody" | "stranger";

const admin: Holder[] = ["admin"];
const control: Holder[] = ["control", ...admin];
const view: Holder[] = ["view", ...control];
const report: Holder[] = ["report", ...control];
const anyone: Holder[] = ["nobody", "stranger", "report", ...view];

const methods: Record<string, Holder[]> = {
  whoami: view,
  recordings: view,
  recording: view,
  charts: view,
  machines: view,
  records: view,
  inspect: view,
  why: view,
  lanes: view,
  population: view,
  stats: view,
  bookmarks: view,
  wait: view,
  breakpoints: view,
  findings: view,
  coverage: view,
  totals: view,
  diff: view,
  check: view,
  send: control,
  force: control,
  set: control,
  pause: control,
  resume: control,
  step: control,
  add_breakpoint: control,
  remove_breakpoint: control,
  note: control,
  pin: control,
  unpin: admin,
  remove: admin,
  tokens: admin,
  add_token: admin,
  revoke_token: admin,
};

/** Those whose token comes in a header. */
const plain: Record<string, Holder[]> = {
  ...Object.fromEntries(Object.entries(methods).map(([name, holders]) => [`POST ${name}`, holders])),
  "POST export": view,
  "POST file": control,
  "GET file/{recording}": view,
  "POST logout": anyone,
  "GET openapi.json": anyone,
  "GET /healthz": anyone,
  "GET /metrics": view,
};
const special = { "GET game": report, "GET viewer": view, "POST login": view };

async function holders(box: Sandbox): Promise<[Holder, string | undefined][]> {
  const tokens = await requireTokens(box);
  const all = { nobody: undefined, stranger: `sst_${"0".repeat(48)}`, ...tokens };
  expect(Object.keys(all).sort()).toEqual([...anyone].sort());
  return Object.entries(all) as [Holder, string | undefined][];
}

/** A request that is let in may still be wrong, as these empty ones mostly are. */
function expectVerdict(status: number, holder: Holder, allowed: Holder[], what: string) {
  const refusals = { nobody: [401], stranger: [401, 429] }[holder as string] ?? [403];
  const wanted = allowed.includes(holder) ? [200, 400, 404, 409, 422] : refusals;
  expect.soft(wanted, `${what} as ${holder}`).toContain(status);
}

test("the tables list every route", async ({ box }) => {
  const { paths } = await (await fetch(`${box.url}/api/v1/openapi.json`)).json();
  const served = Object.entries<object>(paths).flatMap(([path, verbs]) =>
    Object.keys(verbs).map((verb) => `${verb.toUpperCase()} ${path.replace("/api/v1/", "")}`),
  );
  expect(Object.keys({ ...plain, ...special }).sort()).toEqual(served.sort());
});

test("over HTTP, with a token and with its cookie", async ({ box }) => {
  for (const [holder, token] of await holders(box)) {
    for (const [route, allowed] of Object.entries(plain)) {
      const [method, path = ""] = route.split(" ");
      const url = new URL(path.replace(/\{\w+\}/, "abc"), `${box.url}/api/v1/`);
      const ask = async (headers: Record<string, string>) => (await fetch(url, { method, headers })).status;
      expectVerdict(await ask(bearer(token)), holder, allowed, route);
      const cookie = await logIn(box, token);
      expect(cookie !== undefined, `login as ${holder}`).toBe(special["POST login"].includes(holder));
      if (cookie) expectVerdict(await ask({ Cookie: cookie }), holder, allowed, `${route} by cookie`);
    }
    expect((await fetch(box.url, { headers: bearer(token) })).status).toBe(200);
  }
});

test("over the viewer's socket", async ({ box }) => {
  for (const [holder, token] of await holders(box)) {
    if (!special["GET viewer"].includes(holder)) {
      await expect(Viewer.open(box, bearer(token))).rejects.toThrow(holder === "report" ? /403/ : /401/);
      continue;
    }
    const viewer = await Viewer.open(box, bearer(token));
    for (const [method, allowed] of Object.entries(methods)) {
      const { error } = await viewer.call(method);
      expect.soft(error?.code === "CODE_FORBIDDEN", `${method} as ${holder}`).toBe(!allowed.includes(holder));
    }
  }
});

test("over the game's socket", async ({ box }) => {
  for (const [holder, token] of await holders(box)) {
    const joined = Reporter.join(box, { game: holder, token });
    if (special["GET game"].includes(holder)) await joined;
    else await expect(joined, holder).rejects.toThrow(/^the token/);
  }
  expect((await box.json("ls")).map(({ game }) => game).sort()).toEqual([...report].sort());
});
