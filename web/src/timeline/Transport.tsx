import { BookmarkPlus, Maximize, Minus, Pause, Play, Plus, StepBack, StepForward } from "lucide-react";
import { type FormEvent, memo, useState } from "react";
import { useRoleBlocker } from "../access/identity";
import { call, SENDER } from "../api/connection";
import { Kind } from "../api/schema";
import { Dialog, IconButton, Problem } from "../ui/parts";
import { fitTimeline, followLatest, stepRecord, toggleFollowing, zoomTimeline } from "../view/actions";
import { latestTime, momentFeed, useIsLive, useRecordingId } from "../view/feeds";
import { formatCount, formatTime } from "../view/format";
import { useView, view } from "../view/navigation";
import { useStore } from "../view/store";
import { MARKS } from "./scene";

function NoteDialog({ time, onClose }: { time: number; onClose(): void }) {
  const recording = useRecordingId();
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();
  async function save(event: FormEvent) {
    event.preventDefault();
    const { error } = await call("note", { recording, time, text, by: SENDER });
    if (error) setProblem(error);
    else onClose();
  }
  return (
    <Dialog title={`Bookmark ${formatTime(time)}`} onClose={onClose}>
      <form className="row" onSubmit={save}>
        <input
          aria-label="Note"
          placeholder="What happened here?"
          required
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <button type="submit" className="primary">
          Save
        </button>
      </form>
      <Problem>{problem}</Problem>
    </Dialog>
  );
}

function Frame() {
  const frame = useStore(momentFeed, ({ data }) => data?.frame);
  return <small className="frame">{frame !== undefined && `frame ${formatCount(frame)}`}</small>;
}

/** The timeline's toolbar. */
export const Transport = memo(() => {
  const live = useIsLive();
  const past = useView("time") !== undefined;
  const panned = useView("end") !== undefined;
  const cannotNote = useRoleBlocker("control");
  const [noting, setNoting] = useState<number>();
  return (
    <div className="bar">
      <h2 className="wide-only">Timeline</h2>
      <IconButton icon={StepBack} label="Previous record" onClick={() => stepRecord(true)} />
      {past || panned || !live ? (
        <IconButton icon={Play} label={live ? "Follow live" : "Go to the end"} onClick={followLatest} />
      ) : (
        <IconButton icon={Pause} label="Stop at this moment" onClick={toggleFollowing} />
      )}
      <IconButton icon={StepForward} label="Next record" disabled={!past} onClick={() => stepRecord(false)} />
      <Frame />
      <span className="legend wide-only">
        {[Kind.REFUSAL, Kind.COMMAND, Kind.BREAK].map((kind) => (
          <small key={kind}>
            <svg viewBox="-6 -6 12 12" className={MARKS[kind]?.tone} aria-hidden="true">
              <path d={MARKS[kind]?.path} fill="currentColor" />
            </svg>
            {MARKS[kind]?.name}
          </small>
        ))}
      </span>
      <IconButton
        icon={BookmarkPlus}
        label="Bookmark this moment"
        title={cannotNote ?? "Bookmark this moment"}
        disabled={cannotNote !== undefined}
        onClick={() => setNoting(view.get().time ?? latestTime())}
      />
      <IconButton icon={Plus} label="Zoom the timeline in" onClick={() => zoomTimeline(2)} />
      <IconButton icon={Minus} label="Zoom the timeline out" onClick={() => zoomTimeline(0.5)} />
      <IconButton icon={Maximize} label="Show the whole recording" onClick={fitTimeline} />
      {noting !== undefined && <NoteDialog time={noting} onClose={() => setNoting(undefined)} />}
    </div>
  );
});
