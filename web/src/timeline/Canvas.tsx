import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { type Point, useGestures } from "../ui/useGestures";
import { useSize } from "../ui/useSize";
import {
  currentWindow,
  followLatest,
  goToTime,
  onWindowMove,
  panTimeline,
  selectMachine,
  selectRecord,
  zoomTimeline,
} from "../view/actions";
import { latestTime } from "../view/feeds";
import { formatTime } from "../view/format";
import { useView } from "../view/navigation";
import { theme } from "../view/preferences";
import { useStore } from "../view/store";
import { hitAt } from "./hit";
import { paint, TONES, type Tones } from "./paint";
import { type Scene, timeAt } from "./scene";
import { RULER_HEIGHT } from "./tracks";

type Props = Pick<Scene, "tracks" | "gaps" | "bookmarks" | "machine" | "scroll"> & {
  scrollBy(pixels: number): void;
};

/** The style sheet's colours, which a canvas cannot refer to. */
function useTones(): Tones | undefined {
  const chosen = useStore(theme);
  const [tones, setTones] = useState<Tones>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the theme changes what is read.
  useEffect(() => {
    const read = () => {
      const probe = document.body.appendChild(document.createElement("i"));
      const resolve = (tone: string) => {
        probe.style.color = `var(--${tone})`;
        return [tone, getComputedStyle(probe).color];
      };
      setTones(Object.fromEntries(TONES.map(resolve)));
      probe.remove();
    };
    const system = matchMedia("(prefers-color-scheme: dark)");
    system.addEventListener("change", read);
    document.fonts.ready.then(read);
    return () => system.removeEventListener("change", read);
  }, [chosen]);
  return tones;
}

export function Canvas({ scrollBy, ...content }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(frame);
  const tones = useTones();
  const cursor = useView("time");
  const position = useView("position");
  const [pointer, setPointer] = useState<Point>();
  const scene = (): Scene => ({
    ...content,
    ...size,
    window: currentWindow(),
    latest: latestTime(),
    cursor,
    position,
  });

  // The window moves with the game's clock, so painting follows the stores and not React's renders.
  // Whatever changes between two frames is painted once.
  const painter = useRef({ frame: 0, paint() {} }).current;
  const repaint = () => {
    painter.frame ||= requestAnimationFrame(() => {
      painter.frame = 0;
      painter.paint();
    });
  };
  useLayoutEffect(() => {
    painter.paint = () => {
      const pen = canvas.current?.getContext("2d", { alpha: false });
      if (!pen || !tones || size.width === 0) return;
      const [width, height] = [
        Math.round(size.width * devicePixelRatio),
        Math.round(size.height * devicePixelRatio),
      ];
      if (pen.canvas.width !== width || pen.canvas.height !== height)
        Object.assign(pen.canvas, { width, height });
      pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      paint(pen, scene(), tones);
    };
    repaint();
    return onWindowMove(repaint);
  });

  useGestures(frame, {
    drag(by, at, from) {
      if (from.y < RULER_HEIGHT) return goToTime(timeAt(scene(), Math.min(Math.max(at.x, 0), size.width)));
      if (Math.abs(by.x) >= Math.abs(by.y)) panTimeline(-by.x / size.width);
      else scrollBy(-by.y);
    },
    zoom: (factor, at) => zoomTimeline(factor, timeAt(scene(), at.x)),
    tap(at) {
      const { time, machine, record } = hitAt(scene(), at);
      if (machine !== undefined) selectMachine(machine);
      if (record) selectRecord({ ...record, time, machineId: 0n });
      else goToTime(time);
    },
  });

  function onKeyDown(event: KeyboardEvent) {
    const { start, end } = currentWindow();
    const nudge = (end - start) / (event.shiftKey ? 10 : 100);
    if (event.key === "ArrowLeft") goToTime((cursor ?? latestTime()) - nudge);
    else if (event.key === "ArrowRight") goToTime((cursor ?? latestTime()) + nudge);
    else if (event.key === "Home") goToTime(0);
    else if (event.key === "End") followLatest();
  }

  const hover = pointer && hitAt(scene(), pointer);
  const latest = Math.ceil(latestTime());
  return (
    <div
      className={hover?.record ? "plot pointing" : "plot"}
      ref={frame}
      role="slider"
      tabIndex={0}
      aria-label="Time cursor"
      aria-valuemin={0}
      aria-valuemax={latest}
      aria-valuenow={cursor ?? latest}
      aria-valuetext={cursor === undefined ? "latest" : formatTime(cursor)}
      onKeyDown={onKeyDown}
      onPointerMove={({ nativeEvent: { offsetX, offsetY, buttons } }) =>
        setPointer(buttons ? undefined : { x: offsetX, y: offsetY })
      }
      onPointerLeave={() => setPointer(undefined)}
    >
      <canvas ref={canvas} />
      {pointer && hover?.text && (
        <div
          className="tip"
          style={{
            left: pointer.x,
            top: pointer.y,
            translate: `${pointer.x > size.width / 2 ? "calc(-100% - 10px)" : "14px"} ${(-100 * pointer.y) / size.height}%`,
          }}
        >
          {hover.text}
        </div>
      )}
    </div>
  );
}
