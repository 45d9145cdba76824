// Each export, read back by the kind of program that it is for.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { JSDOM } from "jsdom";
import { describe, expect } from "vitest";
import { type Json, jsonLines, type Sandbox } from "./harness";
import { hostileNames, hostileStory, Reporter, tellStory } from "./reporter";
import { expectError, test } from "./with-sandbox";

async function exported(box: Sandbox, format: string, ...args: string[]): Promise<string> {
  const result = await box.cli("export", "--format", format, ...args);
  expect(result).toMatchObject({ code: 0, stderr: "" });
  return result.stdout;
}

async function tellHostileStory(box: Sandbox): Promise<void> {
  await (await Reporter.join(box)).report(hostileStory);
}

/** Diagrams show control characters as escapes. */
const shownNames = hostileNames.map((name) =>
  name.replace(/[\p{Cc}\u202e]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`),
);

/** One machine of a chart with regions, history, a final state, a timer and an any-state edge. */
async function tellStatechart(box: Sandbox): Promise<void> {
  const game = await Reporter.join(box);
  const inChart = (items: object[]) => items.map((item, index) => ({ chart: 1, id: index + 1, ...item }));
  const states = inChart([
    { name: "Alive", kind: "STATE_KIND_PARALLEL", initial: true },
    { name: "Legs", parent: 1 },
    { name: "Arms", parent: 1 },
    { name: "Stand", parent: 2, initial: true },
    { name: "Walk", parent: 2 },
    { name: "Rest", parent: 3, initial: true },
    { name: "Wave", parent: 3 },
    { name: "Last", parent: 3, kind: "STATE_KIND_DEEP_HISTORY" },
    { name: "Dead", kind: "STATE_KIND_FINAL" },
  ]);
  const edges = inChart([
    { from: 4, to: [5], after: 1_500_000 },
    { from: 6, to: [7], event: 1, guard: "friendly" },
    { to: [9], event: 2 },
    { from: 1, to: [9] },
    { from: 2, event: 1 },
  ]);
  const steps = inChart([
    { kind: "KIND_BEGAN", to: 4 },
    { kind: "KIND_BEGAN", to: 6, joined: true },
    { kind: "KIND_TRANSITION", from: 6, to: 7, edge: 2, event: 1 },
    { kind: "KIND_TRANSITION", from: 4, to: 5, edge: 1 },
  ]);
  const events = inChart([{ name: "Greet" }, { name: "Die" }]);
  game.send({ catalog: { charts: [{ id: 1, name: "Player" }], states, events, edges, steps } });
  const column = (...entries: number[]) => Buffer.from(entries).toString("base64");
  game.send({
    batch: {
      slots: column(1, 1, 1, 1),
      steps: column(1, 2, 3, 4),
      counts: [2, 1, 1, 0],
      times: [0, 1_000_000, 1_500_000, 3_000_000],
      details: [{ machine: 1, name: "hero" }],
    },
  });
  await game.receive((message) => Number(message.ack?.position) === 4);
}

describe("CSV and JSON lines", () => {
  test("have history's rows and fields, with each refusal on its own", async ({ box }) => {
    await tellStory(box);
    const history = await box.json("history", "--unfolded");
    expect(jsonLines(await exported(box, "jsonl"))).toEqual(history);
    const fields = ["time", "frame", "machine", "chart", "kind", "from", "to", "event", "reason", "by"];
    const [header, ...rows]: string[][] = parse(await exported(box, "csv"));
    expect(header?.slice(0, fields.length)).toEqual(fields);
    expect(rows.map((row) => row.slice(0, fields.length))).toEqual(
      history.map((row) => fields.map((field) => String(row[field]))),
    );
  });

  test("keep hostile names as text, and no cell is a formula", async ({ box }) => {
    await tellHostileStory(box);
    const rows = jsonLines(await exported(box, "jsonl", "--kind", "transition"));
    expect(rows).toMatchObject(hostileNames.map((name) => ({ machine: name, to: name, event: name })));
    const cells = hostileNames.map((name) => (/^[=+\-@]/.test(name) ? `'${name}` : name));
    expect(parse(await exported(box, "csv", "--kind", "transition"), { columns: true })).toMatchObject(
      cells.map((cell) => ({ machine: cell, to: cell, event: cell })),
    );
  });

  test("-o picks the format by its extension, and a failure leaves the old file", async ({ box }) => {
    await tellStory(box);
    const path = join(box.dir, "run.jsonl");
    writeFileSync(path, "old");
    expectError(await box.cli("export", "nobody", "-o", "run.jsonl"), /no machine/);
    expect(readFileSync(path, "utf8")).toBe("old");
    expect(await box.cli("export", "door", "-o", "run.jsonl")).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(jsonLines(readFileSync(path, "utf8"))).toHaveLength(5);
    expect(readdirSync(box.dir).filter((name) => name.startsWith("run."))).toEqual(["run.jsonl"]);
  });
});

describe("Perfetto", () => {
  /** Each thread's slices as "name start-end", in seconds. */
  async function threads(box: Sandbox, ...args: string[]): Promise<Record<string, string[]>> {
    const events: Json[] = JSON.parse(await exported(box, "perfetto", ...args)).traceEvents;
    const slicesOf = (thread: Json) =>
      events
        .filter((event) => event.ph === "X" && event.pid === thread.pid && event.tid === thread.tid)
        .map((event) => `${event.name} ${event.ts / 1e6}-${(event.ts + event.dur) / 1e6}`);
    const named = events.filter((event) => event.ph === "M" && event.name === "thread_name");
    return Object.fromEntries(named.map((thread) => [thread.args.name, slicesOf(thread)]));
  }

  test("has a slice for each stay, cut to the range", async ({ box }) => {
    await tellStory(box);
    expect(await threads(box)).toEqual({
      "enemy/1": ["Idle 0-1.5", "Hunt/Chase 1.5-4", "Hunt/Attack 4-100"],
      "enemy/2": ["Idle 0-2.000001", "Hunt/Chase 2.000001-60", "Idle 60-100"],
      door: ["Shut 0-90", "Open 90-100"],
    });
    expect(await threads(box, "enemy/1", "--start", "3", "--end", "10")).toEqual({
      "enemy/1": ["Hunt/Chase 3-4", "Hunt/Attack 4-10"],
    });
  });

  test("has a thread for each region", async ({ box }) => {
    await tellStatechart(box);
    expect(await threads(box)).toEqual({
      "hero: Alive/Legs": ["Alive/Legs/Stand 0-1.5", "Alive/Legs/Walk 1.5-3"],
      "hero: Alive/Arms": ["Alive/Arms/Rest 0-1", "Alive/Arms/Wave 1-3"],
    });
  });

  test("keeps hostile names as text", async ({ box }) => {
    await tellHostileStory(box);
    expect(Object.keys(await threads(box))).toEqual(hostileNames);
  });
});

/** The words that Graphviz draws. It must have nothing to warn of. */
function drawnByGraphviz(dot: string): string[] {
  const svg = execFileSync("/bin/sh", ["-c", "dot -Tsvg 2>&1"], { input: dot, encoding: "utf8" });
  const { document } = new JSDOM(svg, { contentType: "image/svg+xml" }).window;
  return [...document.querySelectorAll("text")].map((text) => text.textContent ?? "");
}

/** The labels of states and edges, as Mermaid's parser reads them. */
async function readByMermaid(text: string): Promise<string[]> {
  const { window } = new JSDOM();
  Object.assign(globalThis, { window, document: window.document });
  const { default: mermaid } = await import("mermaid");
  await mermaid.parse(text);
  const { db }: Json = await mermaid.mermaidAPI.getDiagramFromText(text);
  const labels = (statement: Json): string[] => [
    statement.description,
    ...(statement.doc ?? []).flatMap(labels),
  ];
  // The parser holds an entity in this form until it draws.
  const decode = (label: string) =>
    label.replace(/ﬂ°°(\d+)¶ß/g, (_, code) => String.fromCharCode(Number(code)));
  return labels(db.getRootDocV2()).filter(Boolean).map(decode);
}

describe.for([
  ["dot", drawnByGraphviz],
  ["mermaid", readByMermaid],
] as const)("%s", ([format, read]) => {
  test("draws several charts, or the one asked for", async ({ box }) => {
    await tellStory(box);
    const all = await read(await exported(box, format));
    expect(all).toEqual(expect.arrayContaining(["Enemy", "Hunt", "Chase", "Door", "Shut"]));
    for (const filter of [["door"], ["--chart", "door"]]) {
      const one = await read(await exported(box, format, ...filter));
      expect(one).toContain("Shut");
      expect(one).not.toContain("Chase");
    }
  });

  test("draws regions, history, timers, guards and any-state edges", async ({ box }) => {
    await tellStatechart(box);
    expect(await read(await exported(box, format))).toEqual(
      expect.arrayContaining([
        "Legs",
        "Walk",
        "Last (H*)",
        "after 1.5 s",
        "Greet [friendly]",
        "any state",
        "Die",
      ]),
    );
  });

  test("keeps hostile names as text", async ({ box }) => {
    await tellHostileStory(box);
    expect(await read(await exported(box, format))).toEqual(expect.arrayContaining(shownNames));
  });
});

describe("clip", () => {
  const withoutPositions = (rows: Json[]) => rows.map(({ position, ...row }) => row);

  test("of some machines has all their records, and no others", async ({ box }) => {
    const game = await tellStory(box);
    expect(await box.cli("clip", "enemy/*", "-o", "bug.statescope")).toMatchObject({ code: 0 });
    const clipped = (...args: string[]) => box.json(...args, "-r", "bug.statescope");
    expect(withoutPositions(await clipped("history", "*"))).toEqual(
      withoutPositions(await box.json("history", "enemy/*")),
    );
    expect(await clipped("ls")).toMatchObject([
      { game: "story", transitions: 4, dropped: 0, time: 100, ended: "clean", tags: { clip_of: game.id } },
    ]);
  });

  test("of a range has the same states in it, its notes, and a gap before it", async ({ box }) => {
    await tellStory(box);
    await box.json("note", "inside", "--at", "30");
    await box.json("note", "outside", "--at", "80");
    await box.json("clip", "--start", "6", "--end", "1:10", "-o", "bug.statescope");
    const clipped = (...args: string[]) => box.json(...args, "-r", "bug.statescope");
    for (const at of ["6", "59", "60", "70"]) {
      const question = ["machines", "--values", "--at", at];
      expect(await clipped(...question)).toEqual(await box.json(...question));
    }
    expect(await clipped("history")).toMatchObject([
      { kind: "gap", count: 9 },
      { kind: "refusal", time: 6, count: 2 },
      { kind: "transition", time: 60 },
    ]);
    expect(await clipped("ls")).toMatchObject([{ transitions: 1, dropped: 0, dropped_transitions: 0 }]);
    expect(await clipped("bookmarks")).toMatchObject([{ text: "inside" }]);
    expectError(await box.cli("clip", "-r", "bug.statescope", "-o", "./bug.statescope"), /recording itself/);
  });

  test("of one machine in a crowd is small and true", async ({ box }) => {
    await box.start("crowd", ["--machines", "200", "--transitions", "600000"]).result;
    const [{ bytes, time }] = await box.json("ls");
    const range = ["--start", String(time / 4), "--end", String((time * 3) / 4)];
    const [clip] = await box.json("clip", "enemy/7", ...range, "-o", "bug.statescope");
    expect(clip.bytes).toBeLessThan(bytes / 2);
    const history = async (...args: string[]) =>
      withoutPositions(await box.json("history", "enemy/7", ...range, ...args)).filter(
        (row) => row.kind !== "gap",
      );
    const original = await history();
    expect(original.length).toBeGreaterThan(1000);
    expect(await history("-r", "bug.statescope")).toEqual(original);
  });
});
