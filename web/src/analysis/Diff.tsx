import { useState } from "react";
import type { Difference, DiffReply, RecordingInfo } from "../api/schema";
import { useQuery } from "../api/useQuery";
import { Problem, Section } from "../ui/parts";
import { recordingFeed, useGame } from "../view/feeds";
import { formatCount, plural } from "../view/format";
import { useStore } from "../view/store";
import { Evidence } from "./Evidence";
import { type Selection, useRecordings, useScope } from "./scope";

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

/** Side B is what the panel reads, and side A what it is compared with. */
export function Diff() {
  const own = useStore(recordingFeed, ({ data }) => data?.id) ?? "";
  const game = useGame();
  const others = useRecordings().filter(({ id }) => id !== own);
  const builds = new Set(others.flatMap((info) => (info.game === game && info.build) || []));
  const sides: [label: string, side: Selection][] = [
    ...[...builds].map((build): [string, Selection] => [`All recordings of build ${build}`, { game, build }]),
    ...others.map((info): [string, Selection] => [nameOf(info), { recordings: [info.id] }]),
  ];
  const [chosen, choose] = useState("");
  const a = sides.find(([label]) => label === chosen)?.[1];
  const b = useScope().question.among ?? { recordings: [own] };
  const { data, error } = useQuery("diff", a && { a, b });
  return (
    <>
      <select aria-label="Compare with" value={chosen} onChange={({ target }) => choose(target.value)}>
        <option value="">Compare with…</option>
        {sides.map(([label]) => (
          <option key={label}>{label}</option>
        ))}
      </select>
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
