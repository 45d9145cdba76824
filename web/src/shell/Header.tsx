import { Check, FolderOpen, Keyboard, Link, SunMoon } from "lucide-react";
import { useEffect, useState } from "react";
import { Account } from "../access/Login";
import { connection } from "../api/connection";
import { Labels } from "../games/Games";
import { Dialog, IconButton } from "../ui/parts";
import { currentWindow, followLatest } from "../view/actions";
import { latestTime, recordingFeed, recordingsFeed } from "../view/feeds";
import { formatEnding } from "../view/format";
import { navigate, useView, view } from "../view/navigation";
import { toggleTheme } from "../view/preferences";
import { useStore } from "../view/store";
import { formatView } from "../view/view";
import { Shortcuts, shortcutsOpen } from "./Shortcuts";

const MOST_TABS = 5;
/** A connected game that reports nothing for this long is probably halted. */
const SILENCE_MS = 3000;

function useSilence(): boolean {
  const [silent, setSilent] = useState(false);
  useEffect(() => {
    let heard = performance.now();
    let last = "";
    const timer = setInterval(() => {
      const { data } = recordingFeed.get();
      const progress = `${data?.id} ${data?.time} ${data?.frame} ${data?.position}`;
      if (progress !== last) heard = performance.now();
      last = progress;
      setSilent(performance.now() - heard > SILENCE_MS);
    }, 500);
    return () => clearInterval(timer);
  }, []);
  return silent;
}

function Status() {
  const lost = useStore(connection) === "lost";
  const past = useView("time") !== undefined;
  const silent = useSilence();
  const run = useStore(
    recordingFeed,
    ({ data }) => data && (data.live ? "live" : (formatEnding(data) ?? "away")),
  );
  const pill = (tone: string, text: string) => (
    <output className={`pill ${tone}`} aria-label="Status">
      {text}
    </output>
  );
  if (lost) return pill("bad", "Offline");
  if (!run) return null;
  if (run === "away") return pill("warn", "Game disconnected");
  if (run !== "live") return pill("", run);
  if (!past) return silent ? pill("warn", "Game is silent") : pill("good", "Live");
  return (
    <button type="button" className="pill warn" onClick={followLatest}>
      Past · go live
    </button>
  );
}

function Share() {
  const [copied, setCopied] = useState(false);
  const [uncopied, setUncopied] = useState<string>();
  async function share() {
    const current = view.get();
    const { start, end } = currentWindow();
    // A link to "now" would show the reader a later moment.
    const moment =
      current.recording && !current.page
        ? { time: current.time ?? latestTime(), span: end - start, end }
        : {};
    const link = new URL(formatView({ ...current, ...moment }), location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      setCopied(true);
      setTimeout(setCopied, 1500, false);
    } catch {
      setUncopied(link);
    }
  }
  return (
    <>
      <IconButton
        icon={copied ? Check : Link}
        label={copied ? "Copied" : "Copy a link to this moment"}
        onClick={share}
      />
      {uncopied && (
        <Dialog title="Copy this link" onClose={() => setUncopied(undefined)}>
          <input readOnly aria-label="Link" value={uncopied} onFocus={(event) => event.target.select()} />
        </Dialog>
      )}
    </>
  );
}

export function Header() {
  const all = useStore(recordingsFeed).data?.recordings ?? [];
  const lost = useStore(connection) === "lost";
  const page = useView("page");
  const recording = useView("recording");
  const open = page === "games" ? undefined : all.find(({ id }) => id === recording);
  const newestLive = all.filter(({ live }) => live).slice(0, MOST_TABS);
  const tabs = all.filter((info) => info === open || newestLive.includes(info)).reverse();
  const twin = (game: string) => tabs.filter((info) => info.game === game).length > 1;

  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" />
        <span>Statescope</span>
      </h1>
      <nav aria-label="Games">
        <button
          type="button"
          className="tab"
          aria-label="Recordings"
          aria-current={!open}
          onClick={() => navigate({ page: "games" })}
        >
          <FolderOpen />
          <span className="wide-only">Recordings</span>
        </button>
        {tabs.map((info) => (
          <button
            type="button"
            className="tab"
            key={info.id}
            aria-current={info === open}
            onClick={() => navigate({ recording: info.id })}
          >
            <i className={info.live && !lost ? "dot good" : "dot"} />
            <span>{info.game}</span>
            {twin(info.game) && <small>{info.id.slice(0, 4)}</small>}
          </button>
        ))}
      </nav>
      <div className="wide-only">{open && <Labels info={open} />}</div>
      <Status />
      <Share />
      <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
      <IconButton
        icon={Keyboard}
        className="wide-only"
        label="Keyboard shortcuts"
        onClick={() => shortcutsOpen.set(true)}
      />
      <Account />
      <Shortcuts />
    </header>
  );
}
