// Holds docs/openapi.json against the real server. After a change to the schema, `npx vitest run -u openapi`
// writes the file anew.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020";
import { expect } from "vitest";
import { requireTokens } from "./access";
import { bearer, type Json, repository } from "./harness";
import { tellStory } from "./reporter";
import { recorded, test } from "./with-sandbox";

const file = join(repository, "docs/openapi.json");

function readDescription() {
  const description = JSON.parse(readFileSync(file, "utf8"));
  const ajv = new Ajv2020({ strict: false });
  const check = (holder: Json, value: unknown) => {
    const { schema } = holder.content["application/json"];
    const validate = ajv.compile({ ...schema, components: description.components });
    expect(validate(value), JSON.stringify([validate.errors, value])).toBe(true);
  };
  return { description, check };
}

test("the committed file is the one that the server serves", async ({ box }) => {
  const served = await (await fetch(`${box.url}/api/v1/openapi.json`)).json();
  await expect(`${JSON.stringify(served, null, 2)}\n`).toMatchFileSnapshot(file);
});

test("every operation takes and gives what the file says", async ({ box }) => {
  const { description, check } = readDescription();
  await requireTokens(box);
  const headers = bearer(box.env.STATESCOPE_TOKEN);
  const past = await tellStory(box);
  await past.end();
  box.start("traffic_light");
  await recorded(box, "north");
  const story = { recording: past.id };
  const north = { machine: "north", timeout: 60 };
  const [light] = (await box.api("charts")).body.charts;
  const timer = light.edges.find((edge: Json) => edge.timer).timer;
  const requests: Record<string, object> = {
    whoami: {},
    add_token: { name: "qa", role: "ROLE_VIEW" },
    tokens: {},
    revoke_token: { name: "qa" },
    login: { token: box.env.STATESCOPE_TOKEN },
    recordings: {},
    recording: story,
    charts: { ...story, at: { frame: 4 } },
    machines: { ...story, at: { time: 5 }, values: true, order: "ORDER_STATE" },
    records: { ...story, match: { machine: "*" }, range: { start: 0 }, cursor: "1" },
    inspect: { ...story, position: 7 },
    why: { ...story, machine: "door", at: { time: 8 } },
    lanes: { ...story, machines: ["1", "3"], pixels: 100, values: true },
    population: { ...story, chart: "Enemy", pixels: 10 },
    stats: story,
    findings: story,
    coverage: story,
    totals: { among: { game: "story" } },
    diff: { a: { recordings: [past.id] }, b: {} },
    check: { ...story, rules: "[[rule]]\nnever = { enters = 'Open' }" },
    note: { ...story, text: "seen" },
    bookmarks: story,
    pin: story,
    unpin: story,
    send: { ...north, event: "RedButton", until: "Red" },
    force: { ...north, state: "Green" },
    set: { ...north, name: timer, data: "3" },
    pause: north,
    step: north,
    resume: north,
    wait: { ...north, state: "Green" },
    add_breakpoint: { breakpoint: { match: { enters: "Red" }, hitCount: 100 } },
    breakpoints: {},
    remove_breakpoint: { breakpoint: { id: 1 } },
  };
  const called = new Set<string>();
  const operation = (path: string) => {
    called.add(`/api/v1/${path}`);
    return Object.values<Json>(description.paths[`/api/v1/${path}`])[0];
  };
  const call = async (method: string, request: object) => {
    check(operation(method).requestBody, request);
    const { status, body } = await box.api(method, request);
    expect(status, `${method}: ${JSON.stringify(body)}`).toBe(200);
    check(operation(method).responses["200"], body);
  };
  for (const [method, request] of Object.entries(requests)) await call(method, request);

  const exportRequest = { ...story, format: "csv" };
  check(operation("export").requestBody, exportRequest);
  const csv = await fetch(`${box.url}/api/v1/export`, {
    method: "POST",
    headers,
    body: JSON.stringify(exportRequest),
  });
  expect(await csv.text()).toMatch(/^time,frame,machine/);

  expect(operation("file/{recording}").operationId).toBe("download");
  const bytes = await (await fetch(`${box.url}/api/v1/file/${past.id}`, { headers })).arrayBuffer();
  await call("remove", story);
  const uploaded = await (
    await fetch(`${box.url}/api/v1/file`, { method: "POST", headers, body: bytes })
  ).json();
  check(operation("file").responses["200"], uploaded);
  expect(uploaded.game).toBe("story");

  // These take and give nothing that a schema describes.
  for (const path of ["game", "viewer", "logout", "openapi.json"]) operation(path);
  for (const path of ["/healthz", "/metrics"]) called.add(path);
  expect([...called].sort()).toEqual(Object.keys(description.paths).sort());
});

test("every failure has the one error shape", async ({ box }) => {
  const { description, check } = readDescription();
  const game = await tellStory(box);
  const failures: [string, string, number][] = [
    ["machines", "{broken", 400],
    ["machines", '{"colour": 1}', 400],
    ["export", '{"format": "pdf"}', 400],
    ["why", '{"machine": "nobody"}', 404],
    ["machnes", "{}", 404],
    ["remove", JSON.stringify({ recording: game.id }), 409],
    ["file", "not a recording", 422],
  ];
  for (const [path, body, status] of failures) {
    const response = await fetch(`${box.url}/api/v1/${path}`, { method: "POST", body });
    const reply = await response.json();
    expect(response.status, `${path} ${body}`).toBe(status);
    check(description.components.responses.Error, reply);
    expect(reply.error.message).toMatch(/\w+ \w+/);
  }
});
