const { STATESCOPE_URL = "http://127.0.0.1:7867", STATESCOPE_TOKEN: token } = process.env;
const socket = new WebSocket(`${STATESCOPE_URL.replace(/^http/, "ws").replace(/\/$/, "")}/api/v1/game`);
const clock = () => Math.round(performance.now() * 1000);
const send = (message) => socket.send(JSON.stringify({ ...message, clock: clock() }));
const light = { machine: "north", chart: "TrafficLight", supports: { send: true } };
const cycle = { Green: ["Orange", 2000], Orange: ["Red", 1000], Red: ["Green", 2000] };
let [state, timer, position] = [undefined, undefined, 0];

function enter(to, cause = {}) {
  state = to;
  send({ report: { position: position++, entries: [{ ...light, to, time: clock() / 1e6, ...cause }] } });
  clearTimeout(timer);
  timer = setTimeout(() => enter(cycle[to][0]), cycle[to][1]);
}

function run({ verb, name, deadline, by }) {
  if (clock() > Number(deadline)) return { reason: "REASON_EXPIRED" };
  if (verb !== "VERB_SEND") return { reason: "REASON_UNSUPPORTED" };
  if (name !== "RedButton") return { reason: "REASON_UNKNOWN_EVENT" };
  if (state === "Red") return { reason: "REASON_ALREADY_THERE" };
  enter("Red", { event: name, by });
  return { taken: true };
}

const ids = { recording: crypto.randomUUID(), key: crypto.randomUUID() };
socket.onopen = () => send({ hello: { protocol: 1, ...ids, game: "city", allowControl: true, token } });
socket.onmessage = ({ data }) => {
  const { welcome, command, ack } = JSON.parse(data);
  const results = command?.machines.map((machine) => ({ machine, ...run(command) }));
  if (command) send({ outcome: { command: command.id, results } });
  if (welcome) enter("Green");
  if (ack?.ended) process.exit(0);
};
socket.onclose = socket.onerror = ({ reason }) => {
  throw new Error(reason || `no connection to ${STATESCOPE_URL}`);
};
process.once("SIGINT", () => {
  clearTimeout(timer);
  send({ goodbye: { position } });
});
