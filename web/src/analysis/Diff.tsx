import type { Difference, DiffReply, RecordingInfo } from "../api/schema";
import { useQuery } from "../api/useQuery";
import { Problem, Section } from "../ui/parts";
import { recordingFeed, useGame, useRecordings } from "../view/feeds";
import { formatCount, plural } from "../view/format";
import { changeView, useView } from "../view/navigation";
import { useStore } from "../view/store";
import { Evidence } from "./Evidence";
import { type Selection, useScope } from "./scope";

const KINDS = [
  ["chart", "Chart changes"],
  ["edge", "Taken on one side only"],
  ["time", "Time in state"],
  ["parting", "Where machines part"],
] as const;

function nameOf({ id, game, build, started }: RecordingInfo) {
  return [game, build, new Date(started * 1000).toLocaleString(), id.slice(0, 8)].filter(Boolean).join(" · ");
}

function Row({ difference, reply }: { difference: Difference; reply: DiffReply }) {
  const { kind, chart, message, machineIdB, timeB } = difference;
  const title = <small>{chart}</small>;
  if (kind !== "parting") {
    return (
      <li>
        {title} {message}
      </li>
    );
  }
  return (
    <li>
      <Evidence
        spot={{ recording: reply.recordingsB[0] ?? "", machineId: machineIdB, time: timeB }}
        title={title}
      >
        {message}
      </Evidence>
    </li>
  );
}

function Differences({ a, b }: { a: Selection; b: Selection }) {
  const { data, error } = useQuery("diff", { a, b });
  return (
    <>
      {!data && !error && <p className="hint">Reading…</p>}
      <Problem>{error}</Problem>
      {data && (
        <p className="hint">
          {data.differences.length === 0 && "No differences. "}A is the other side, and B this one.{" "}
          {formatCount(data.parted)} of {plural(data.matched, "matching machine")} parted
          {data.notes.map((note) => `; ${note}`)}.
        </p>
      )}
      {KINDS.map(([kind, title]) => {
        const found = data?.differences.filter((difference) => difference.kind === kind) ?? [];
        if (!data || found.length === 0) return null;
        return (
          <Section key={kind} title={title}>
            <ul className="results" aria-label={title}>
              {found.map((each) => (
                <Row
                  key={`${each.chart}/${each.machineIdB}/${each.message}`}
                  difference={each}
                  reply={data}
                />
              ))}
            </ul>
          </Section>
        );
      })}
    </>
  );
}

/** Side B is what the panel reads, and side A what it is compared with. */
export function Diff() {
  const { among } = useScope().question;
  const own = useStore(recordingFeed, ({ data }) => data?.id) ?? "";
  const openGame = useGame();
  const game = among?.game ?? openGame;
  const others = useRecordings().filter(({ id }) => id !== own);
  const builds = new Set(others.flatMap((info) => (info.game === game && info.build) || []));
  builds.delete(among?.build ?? "");
  const sides = [
    ...[...builds].map((build) => ({
      key: `build:${build}`,
      label: `All recordings of build ${build}`,
      side: { game, build, tags: among?.tags },
    })),
    ...others.map((info) => ({ key: info.id, label: nameOf(info), side: { recordings: [info.id] } })),
  ];
  const against = useView("against");
  const chosen = sides.find(({ key }) => key === against);
  return (
    <>
      <select
        aria-label="Compare with"
        value={chosen?.key ?? ""}
        onChange={({ target }) => changeView({ against: target.value })}
      >
        <option value="">Compare with…</option>
        {sides.map(({ key, label }) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
      </select>
      {chosen && <Differences key={chosen.key} a={chosen.side} b={among ?? { recordings: [own] }} />}
    </>
  );
}
