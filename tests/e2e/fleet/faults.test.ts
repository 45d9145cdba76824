// Three NATS nodes and two servers, with real leases. A crowd plays and a lab takes commands through each fault.
// The tests mostly wait for elections and leases, so they run at once.
import { describe, expect, test } from "vitest";
import { type Json, type Process, type Sandbox, until } from "../harness";
import { Lab } from "../lab";
import { Reporter, tellStory } from "../reporter";
import { crowd, expectTheTruth } from "../truth";
import { Fleet, health, listed, metrics } from "./fleet";

/** Runs the CLI, again while NATS is still electing its leaders. */
function patiently(box: Sandbox, ...args: string[]): Promise<Json[]> {
  const retry = (error: Error) => {
    if (!/NATS is|try again/.test(error.message)) throw error;
    return undefined;
  };
  return until(args.join(" "), () => box.json(...args).catch(retry), 120_000);
}

/** Sends the lab one command after another, each under its own name. */
class Commander {
  private readonly taken: string[] = [];
  private readonly neverRan: string[] = [];
  private sent = 0;
  private going = true;
  private readonly loop = this.send();

  constructor(
    private readonly box: Sandbox,
    private readonly lab: Lab,
  ) {}

  private async send(): Promise<void> {
    await Promise.resolve();
    while (this.going) {
      const by = `command-${++this.sent}`;
      const request = { recording: this.lab.id, machine: "hero", event: "Strike", by, timeout: 2 };
      const { body } = await this.box.api("send", request);
      const answer = body.error?.message ?? body.results[0].reason;
      if (answer === "REASON_GUARDS_REFUSED") this.taken.push(by);
      else if (/never ran|EXPIRED/.test(answer)) this.neverRan.push(by);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  async progress(): Promise<void> {
    const seen = this.taken.length;
    await until("a command to be answered", () => this.taken.length > seen + 1);
  }

  /** The game counts the guards that it ran, three for each command. */
  async expectAtMostOnce(): Promise<void> {
    this.going = false;
    await this.loop;
    const ran = Number(await this.lab.order("guard-runs")) / 3;
    await this.lab.quit();
    const rows = await patiently(
      this.box,
      "history",
      "hero",
      "-r",
      this.lab.id,
      "--event",
      "Strike",
      "--unfolded",
    );
    const recorded = rows.map(({ by }) => by);
    expect(recorded).toHaveLength(ran);
    expect([...new Set(recorded)]).toEqual(recorded);
    expect(recorded).toEqual(expect.arrayContaining(this.taken));
    expect(recorded.filter((by) => this.neverRan.includes(by))).toEqual([]);
    await until(
      "the lab's recording to go",
      async () => (await this.box.api("remove", { recording: this.lab.id })).status === 404,
    );
  }
}

class Scene {
  private constructor(
    readonly fleet: Fleet,
    /** The games start on this one. */
    readonly first: Sandbox,
    /** Clients use this one, which no test kills. */
    readonly survivor: Sandbox,
    private readonly game: Process,
    private readonly commander: Commander,
  ) {}

  static play(harm: (scene: Scene) => Promise<void>): Promise<void> {
    return Fleet.with(3, async (fleet) => {
      const [first, survivor] = await fleet.pair();
      const env = { STATESCOPE_URL: fleet.balancer.url };
      const lab = await Lab.attach(survivor, survivor.start("lab", [], env));
      const game = crowd(
        survivor,
        { machines: 50, rate: 500, transitions: 300_000, truth: "truth.csv" },
        env,
      );
      const scene = new Scene(fleet, first, survivor, game, new Commander(survivor, lab));
      await scene.progress();
      await harm(scene);
      await healthy(survivor);
      await scene.progress();
      await scene.expectTheTruth();
    });
  }

  /** Until more is acknowledged, and commands are answered. */
  async progress(): Promise<void> {
    await this.commander.progress();
    const { answers } = this.fleet.balancer;
    const seen = answers.length;
    const highest = Math.max(...answers.map(({ position }) => position));
    await until("an acknowledgement", () => answers.slice(seen).some(({ position }) => position > highest));
  }

  private async expectTheTruth(): Promise<void> {
    await this.commander.expectAtMostOnce();
    expect(await this.game.stop()).toMatchObject({ code: 0 });
    const { stdout } = await this.survivor.shell("tail -n +2 truth.csv | wc -l").result;
    await this.fleet.stored();
    await until("the file to be fetched", async () => (await this.survivor.api("recording")).body.ended);
    await patiently(this.survivor, "machines");
    await expectTheTruth(this.survivor, Number(stdout));
    await until(
      "the batches to be purged",
      async () => (await this.fleet.nats.stream("BATCHES_0")).state.messages === 0,
    );
  }
}

const unhealthy = (box: Sandbox) => until("status 503", async () => (await health(box)).code === 503);
const healthy = (box: Sandbox) => until("status 200", async () => (await health(box)).code === 200);

describe.concurrent("nothing is lost, and no command runs twice", { timeout: 400_000 }, () => {
  test("when NATS nodes are killed, and come back", () =>
    Scene.play(async (scene) => {
      const { nats } = scene.fleet;
      const { config } = await nats.stream("BATCHES_0");
      expect(config).toMatchObject({ num_replicas: 3, storage: "file" });
      // A node that restarts goes through this recording's purge again, which must spare the others.
      const short = await tellStory(scene.first);
      await short.end();
      await patiently(scene.first, "rm", short.id);

      const leader = await nats.leaderOfBatches();
      await nats.kill(leader);
      await scene.progress();
      await nats.startNode(leader);
      await until(
        "the node to lead again",
        async () => {
          const { cluster } = await nats.stream("BATCHES_0");
          if (cluster.leader === `n${leader}`) return true;
          if (cluster.replicas.every(({ current }: Json) => current))
            await nats.request("$JS.API.STREAM.LEADER.STEPDOWN.STATESCOPE_BATCHES_0");
        },
        180_000,
      );
      // The takeover reads that node's copy.
      scene.fleet.balancer.choose(scene.survivor);
      scene.fleet.balancer.cut();
    }));

  test("when the games' server is killed", () =>
    Scene.play(async ({ fleet, first, survivor }) => {
      fleet.balancer.choose(survivor);
      await first.server.stop("SIGKILL");
      await until("both takeovers", async () => Number((await metrics(survivor)).takeovers_total) >= 2);
    }));

  test("when the games' server is parted from NATS, and comes back", () =>
    Scene.play(async (scene) => {
      const { fleet, first, survivor } = scene;
      fleet.partition(first);
      await unhealthy(first);
      expect(await health(first)).toMatchObject({ problem: expect.stringMatching(/NATS/) });
      expect((await first.api("recordings")).body.notRecording).toMatch(/NATS is/);
      fleet.balancer.choose(survivor);
      await scene.progress();
      fleet.partition(first, false);
      await healthy(first);
      await until(
        "it to give its recordings up",
        async () => (await metrics(first)).building_recordings === 0,
      );
    }));

  test("when the leading node is parted from the others", () =>
    Scene.play(async (scene) => {
      const { nats } = scene.fleet;
      const leader = await nats.leaderOfBatches();
      nats.isolate(leader);
      await until("a new leader", async () => (await nats.leaderOfBatches()) !== leader);
      await scene.progress();
      nats.isolate(leader, false);
    }));

  test("when NATS has no majority, so that nothing may be acknowledged", () =>
    Scene.play(async ({ fleet, first, survivor }) => {
      const leader = await fleet.nats.leaderOfBatches();
      const followers = fleet.nats.indexes.filter((index) => index !== leader);
      await Promise.all(followers.map((index) => fleet.nats.kill(index)));
      const { recordings } = (await first.api("recordings")).body;
      const arrived = await Promise.all(
        recordings.map(({ id }: Json) => first.api("recording", { recording: id })),
      );
      await Promise.all([unhealthy(first), unhealthy(survivor)]);
      const acknowledged = Math.max(...fleet.balancer.answers.map(({ position }) => position));
      expect(acknowledged).toBeLessThanOrEqual(Math.max(...arrived.map(({ body }) => Number(body.position))));
      await Promise.all(followers.map((index) => fleet.nats.startNode(index)));
      await Promise.all([healthy(first), healthy(survivor)]);
    }));

  test("when both servers change one entry at once", () =>
    Fleet.with(3, async (fleet) => {
      const [a, b] = await fleet.pair();
      await (await tellStory(a)).end();
      await fleet.stored();
      const texts = Array.from({ length: 20 }, (_, index) => `note ${index}`);
      const added = await Promise.all(texts.map((text, index) => (index % 2 ? a : b).api("note", { text })));
      expect(added.map(({ status }) => status)).toEqual(texts.map(() => 200));
      const noted = async () =>
        (await a.api("bookmarks")).body.bookmarks?.map(({ text }: Json) => text).sort();
      await until("every note", async () => (await noted())?.length > texts.length);
      expect(await noted()).toEqual(["level loaded", ...texts].sort());
    }));

  test("when every server and node is killed at once", () =>
    Fleet.with(3, async (fleet) => {
      const first = await fleet.add();
      const [closed, open] = [await tellStory(first), await tellStory(first)];
      await closed.end();
      await until("one to be stored", async () => (await metrics(first)).building_recordings === 1);
      const before = await first.json("history", "-r", open.id);
      await first.server.stop("SIGKILL");
      await Promise.all(fleet.nats.indexes.map((index) => fleet.nats.kill(index)));
      await fleet.nats.start();
      const fresh = await fleet.add();
      for (const { id } of [closed, open])
        expect(await patiently(fresh, "history", "-r", id)).toEqual(before);
    }));

  test("when a server dies and its game does not return", () =>
    Fleet.with(1, async (fleet) => {
      const [first, survivor] = await fleet.pair();
      const game = await tellStory(first);
      const before = await first.json("history");
      await first.server.stop("SIGKILL");
      await until("the takeover", async () => Number((await metrics(survivor)).takeovers_total) >= 1);
      expect(await survivor.json("history")).toEqual(before);
      await listed(survivor, game.id, ({ ended, live }) => ended === "abrupt" && !live);
      await fleet.stored();

      // It comes back after all.
      await first.serve();
      const late = await Reporter.join(first, { recording: game.id });
      await late.report([{ time: 101, machine: "door", to: "Shut" }]);
      await late.end();
      await listed(survivor, game.id, ({ ended }) => ended === "clean");
      expect(await survivor.json("history")).toMatchObject([...before, { time: 101, to: "Shut" }]);
    }));
});
