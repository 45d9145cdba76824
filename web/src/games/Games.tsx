import { Download, Pin, Trash2, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { useRoleBlocker } from "../access/identity";
import { call } from "../api/connection";
import { downloadUrl } from "../api/files";
import type { RecordingInfo } from "../api/schema";
import { Dialog, IconButton, Problem } from "../ui/parts";
import { recordingsFeed } from "../view/feeds";
import { formatBytes, formatCompact, formatDuration, formatEnding, plural } from "../view/format";
import { useStore } from "../view/store";
import { formatView } from "../view/view";
import { Connect } from "./Connect";
import { openFile } from "./DropTarget";
import { useFilter } from "./filter";
import { Filters, Totals } from "./Totals";

const PAGE = 100;
const started = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function Labels({ info }: { info: RecordingInfo }) {
  return (
    <span className="labels">
      {info.build && <span className="label">build {info.build}</span>}
      {Object.entries(info.tags)
        .sort()
        .map(([name, value]) => (
          <span className="label" key={name}>
            {name}: {value}
          </span>
        ))}
    </span>
  );
}

function whyKept({ live, pinned }: RecordingInfo): string | undefined {
  if (live) return "A live recording cannot be deleted. Stop its game first.";
  return pinned ? "A pinned recording cannot be deleted. Unpin it first." : undefined;
}

function Row({ info, onPin, onDelete }: { info: RecordingInfo; onPin(): void; onDelete(): void }) {
  const kept = useRoleBlocker("admin") ?? whyKept(info);
  const cannotPin = useRoleBlocker(info.pinned ? "admin" : "control");
  const over = formatEnding(info) ?? "Disconnected";
  return (
    <li>
      <div className="recording-name">
        <a href={formatView({ recording: info.id })}>{info.game}</a>
        <span className={info.live ? "pill good" : "pill"}>{info.live ? "Live" : over}</span>
        <Labels info={info} />
      </div>
      <div className="recording-facts">
        <span>{started.format(info.started * 1000)}</span>
        <span>{formatDuration(info.time)}</span>
        <span>{formatCompact(info.transitions)} transitions</span>
        {info.dropped > 0n && <span className="warn">{plural(info.dropped, "record")} dropped</span>}
        <span>{formatBytes(info.bytes)}</span>
        <code>{info.id.slice(0, 8)}</code>
      </div>
      <a
        className="icon"
        href={downloadUrl(info.id)}
        download
        title="Download"
        aria-label={`Download ${info.game}`}
      >
        <Download />
      </a>
      <IconButton
        icon={Pin}
        className="pin"
        label={`Pin ${info.game}`}
        title={cannotPin ?? (info.pinned ? "Unpin" : "Pin, so that it is never deleted")}
        disabled={cannotPin !== undefined}
        aria-pressed={info.pinned}
        onClick={onPin}
      />
      <IconButton
        icon={Trash2}
        label={`Delete ${info.game}`}
        title={kept ?? "Delete"}
        disabled={kept !== undefined}
        onClick={onDelete}
      />
    </li>
  );
}

function ConfirmDelete({ info, onClose }: { info: RecordingInfo; onClose(): void }) {
  const [problem, setProblem] = useState<string>();
  async function remove() {
    const { error } = await call("remove", { recording: info.id });
    if (error) setProblem(error);
    else onClose();
  }
  return (
    <Dialog title="Delete this recording?" onClose={onClose}>
      <p>
        The run of <strong>{info.game}</strong> from {started.format(info.started * 1000)} is removed from the
        server's disk. This cannot be undone.
      </p>
      <Problem>{problem}</Problem>
      <div className="row end">
        <button type="button" onClick={onClose}>
          Keep
        </button>
        <button type="button" className="danger" onClick={remove}>
          Delete
        </button>
      </div>
    </Dialog>
  );
}

export function Games() {
  const { data, error } = useStore(recordingsFeed);
  const [doomed, setDoomed] = useState<RecordingInfo>();
  const [refusal, setRefusal] = useState<string>();
  const [shown, setShown] = useState(PAGE);
  const cannotUpload = useRoleBlocker("control");
  const picker = useRef<HTMLInputElement>(null);
  const all = useFilter().matching.toSorted((one, other) => Number(other.live) - Number(one.live));
  async function togglePin({ id, pinned }: RecordingInfo) {
    setRefusal((await call(pinned ? "unpin" : "pin", { recording: id })).error);
  }
  return (
    <div className="games">
      {data?.recordings.every(({ live }) => !live) && <Connect />}
      <div className="row spread">
        <h2>Recordings</h2>
        <button
          type="button"
          disabled={cannotUpload !== undefined}
          title={cannotUpload}
          onClick={() => picker.current?.click()}
        >
          <Upload /> Open a file
        </button>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            openFile(target.files?.[0]);
            target.value = "";
          }}
        />
      </div>
      <Problem>{error ?? refusal}</Problem>
      {!!data?.recordings.length && (
        <>
          <Filters />
          <Totals />
        </>
      )}
      <ul className="recordings" aria-label="Recordings">
        {all.slice(0, shown).map((info) => (
          <Row key={info.id} info={info} onPin={() => togglePin(info)} onDelete={() => setDoomed(info)} />
        ))}
      </ul>
      {all.length > shown && (
        <button type="button" onClick={() => setShown(shown + PAGE)}>
          Show older recordings
        </button>
      )}
      {!cannotUpload && <p className="hint">Drop a .statescope file anywhere on the page to open it.</p>}
      {doomed && <ConfirmDelete info={doomed} onClose={() => setDoomed(undefined)} />}
    </div>
  );
}
