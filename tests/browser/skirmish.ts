// A scripted game with every kind of detail, so that tests know exactly what the page must show.
import type { Sandbox } from "../e2e/harness";
import { Reporter } from "../e2e/reporter";

const [ENEMY, ALARM] = [1, 2];
const [PATROL, COMBAT, LEGS, CHASE, HOLD, ARMS, READY, ATTACK, DEAD] = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const [QUIET, NOISY] = [1, 2];
const [SEEN, NEAR, STRIKE, DIE] = [1, 2, 3, 4];
const [DISTANCE, STAMINA] = [1, 2];

const numbered = (chart: number, definitions: object[]) =>
  definitions.map((fields, index) => ({ chart, id: index + 1, ...fields }));

const catalog = {
  charts: [
    { id: ENEMY, name: "Enemy" },
    { id: ALARM, name: "Alarm" },
  ],
  states: [
    ...numbered(ENEMY, [
      { name: "Patrol", initial: true },
      { name: "Combat", kind: "STATE_KIND_PARALLEL" },
      { name: "Legs", parent: COMBAT },
      { name: "Chase", parent: LEGS, initial: true },
      { name: "Hold", parent: LEGS },
      { name: "Arms", parent: COMBAT },
      { name: "Ready", parent: ARMS, initial: true },
      { name: "Attack", parent: ARMS },
      { name: "Dead", kind: "STATE_KIND_FINAL" },
    ]),
    ...numbered(ALARM, [{ name: "Quiet" }, { name: "Noisy" }]),
  ],
  events: [
    ...numbered(
      ENEMY,
      ["Seen", "Near", "Strike", "Die"].map((name) => ({ name })),
    ),
    ...numbered(ALARM, [{ name: "Noise" }]),
  ],
  edges: numbered(ENEMY, [
    { from: PATROL, to: [COMBAT], event: SEEN },
    { from: CHASE, to: [HOLD], event: NEAR },
    { from: READY, to: [ATTACK], event: STRIKE, guard: "in_range" },
    { from: READY, to: [ATTACK], event: STRIKE, guard: "enraged" },
    { from: ATTACK, to: [READY], after: 4e6 },
    { to: [DEAD], event: DIE },
  ]),
  values: numbered(ENEMY, [
    { name: "distance" },
    { name: "stamina", tunable: true, min: 0, max: 100 },
    { name: "Attack.after", tunable: true, edge: 5 },
  ]),
};

/** A time in seconds, a slot (which is also the machine's id), a step and a detail. */
type Entry = [time: number, slot: number, step: object, detail?: object];

const [GUARD, BELL] = [1, 2];
const supports = { send: true, force: true, pause: true };
const taken = (from: number, to: number, more: object) => ({
  kind: "KIND_TRANSITION",
  cause: "CAUSE_EVENT",
  from,
  to,
  ...more,
});
const reading = (time: number, value: number, number: number): Entry => [
  time,
  GUARD,
  { kind: "KIND_VALUE", value },
  { value: { number } },
];
const guards = [{ edge: 3 }, { edge: 4 }];
const ringing = taken(QUIET, NOISY, { cause: "CAUSE_BID", event: 1 });

const entries: Entry[] = [
  [0, GUARD, { kind: "KIND_BEGAN", to: PATROL }, { machine: GUARD, name: "guard", supports }],
  [0, BELL, { kind: "KIND_BEGAN", to: QUIET }, { machine: BELL, name: "bell", supports }],
  reading(0, DISTANCE, 30),
  reading(0, STAMINA, 80),
  [4, BELL, ringing, { bids: [{ state: NOISY, bid: 7 }] }],
  reading(4, DISTANCE, 12),
  [
    4,
    GUARD,
    taken(PATROL, CHASE, { event: SEEN, edge: 1 }),
    { value: { json: '{"who":"thief"}' }, sender: { machine: BELL, step: 5, time: 4e6 } },
  ],
  [4, GUARD, taken(0, READY, { event: SEEN, edge: 1, joined: true })],
  reading(8, DISTANCE, 6.5),
  [8, GUARD, { kind: "KIND_REFUSAL", reason: "REASON_GUARDS_REFUSED", from: READY, event: STRIKE, guards }],
  reading(12, DISTANCE, 1),
  [12, GUARD, taken(CHASE, HOLD, { event: NEAR, edge: 2 }), { by: "tester" }],
  [15, GUARD, taken(READY, ATTACK, { event: STRIKE, edge: 3, guards: [{ edge: 3, passed: true }] })],
  [15, GUARD, { kind: "KIND_BREAK" }, { text: "enters Attack" }],
];

/** A live game, 18 s old, whose guard is three quarters of the way through an attack. */
export async function startSkirmish(box: Sandbox): Promise<Reporter> {
  const hello = { game: "skirmish", build: "0.9.1", tags: { level: "keep" }, allowControl: true };
  const game = await Reporter.join(box, hello);
  const steps = entries.map(([, slot, step], index) => ({
    id: index + 1,
    chart: slot === GUARD ? ENEMY : ALARM,
    ...step,
  }));
  game.send({ catalog: { ...catalog, steps } });
  const column = (numbers: number[]) => Buffer.from(numbers).toString("base64");
  const seconds = [...entries.map(([time]) => time), 18];
  game.send({
    batch: {
      slots: column(entries.map(([, slot]) => slot)),
      steps: column(steps.map(({ id }) => id)),
      counts: [...entries.map(() => 1), 0],
      times: seconds.map((time) => time * 1e6),
      frames: seconds.map((time) => time * 60),
      details: entries.flatMap(([, , , detail], index) => (detail ? [{ index, ...detail }] : [])),
    },
  });
  await game.receive((message) => message.ack);
  return game;
}
