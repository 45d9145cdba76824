import { type RefObject, useLayoutEffect, useRef } from "react";
import type { Point } from "../ui/useGestures";
import type { Size } from "../ui/useSize";
import { centre, type Layout, type Rect } from "./geometry";

const MARGIN = 16;
/** Names can be read from this scale up. */
const READABLE = 0.48;
/** The scale for a chart that cannot be read whole. */
const CLOSE_UP = 0.8;
/** Below this scale, the outermost states are named in large letters. */
const FAR = 0.4;
const SETTLE_MS = 200;
const LARGEST_FIT = 1.35;
const SCALES = { least: 0.03, most: 4 };

/**
 * Pans and zooms the drawing without rendering it again. Until the user does either, it fits a new
 * `scene`; a chart too large to read whole is shown about `focus`, which is kept in sight.
 */
export function useCamera(
  sheet: RefObject<SVGSVGElement | null>,
  pane: Size,
  scene: string,
  layout: Layout | undefined,
  focus: Rect | undefined,
) {
  const camera = useRef({ x: 0, y: 0, scale: 1, scene: "", steered: false, whole: true }).current;
  const move = (x: number, y: number, scale: number) => {
    Object.assign(camera, { x, y, scale });
    if (!sheet.current) return;
    sheet.current.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    sheet.current.classList.toggle("far", scale < FAR);
  };
  // While the user steers, the browser moves a picture of the drawing, and draws it anew only after.
  const settling = useRef(0);
  const steer = () => {
    camera.steered = true;
    sheet.current?.classList.add("steering");
    clearTimeout(settling.current);
    settling.current = window.setTimeout(() => sheet.current?.classList.remove("steering"), SETTLE_MS);
  };
  const inSight = ({ x, y, width, height }: Rect) =>
    x * camera.scale + camera.x >= 0 &&
    y * camera.scale + camera.y >= 0 &&
    (x + width) * camera.scale + camera.x <= pane.width &&
    (y + height) * camera.scale + camera.y <= pane.height;

  function frame(leastScale: number, about: Rect | undefined) {
    if (!layout) return;
    const whole = Math.min(
      (pane.width - MARGIN) / layout.width,
      (pane.height - MARGIN) / layout.height,
      LARGEST_FIT,
    );
    camera.whole = whole >= leastScale;
    const scale = camera.whole ? whole : CLOSE_UP;
    const middle = about ? centre(about) : { x: 0, y: 0 };
    const offset = (room: number, length: number, at: number) =>
      length * scale <= room
        ? (room - length * scale) / 2
        : Math.min(0, Math.max(room - length * scale, room / 2 - at * scale));
    move(offset(pane.width, layout.width, middle.x), offset(pane.height, layout.height, middle.y), scale);
  }

  useLayoutEffect(() => {
    if (!layout || pane.width === 0) return;
    const sized = `${scene} ${pane.width} ${pane.height}`;
    if (!camera.scene.startsWith(`${scene} `)) camera.steered = false;
    const spilt = !inSight(
      camera.whole ? { x: 0, y: 0, ...layout } : (focus ?? { x: 0, y: 0, width: 0, height: 0 }),
    );
    if (!camera.steered && (camera.scene !== sized || spilt)) frame(READABLE, focus);
    else move(camera.x, camera.y, camera.scale);
    camera.scene = sized;
  });

  const pan = (by: Point) => {
    steer();
    move(camera.x + by.x, camera.y + by.y, camera.scale);
  };
  return {
    pan,
    zoom(factor: number, at: Point = { x: pane.width / 2, y: pane.height / 2 }) {
      const scale = Math.min(Math.max(camera.scale * factor, SCALES.least), SCALES.most);
      const grown = scale / camera.scale;
      steer();
      move(at.x - (at.x - camera.x) * grown, at.y - (at.y - camera.y) * grown, scale);
    },
    fit() {
      camera.steered = true;
      frame(0, undefined);
    },
    /** Goes back to following the active state. */
    follow() {
      camera.steered = false;
      frame(READABLE, focus);
    },
    /** Brings what the keyboard has reached into sight. */
    reveal(rect: Rect) {
      if (inSight(rect)) return;
      const { x, y } = centre(rect);
      pan({
        x: pane.width / 2 - x * camera.scale - camera.x,
        y: pane.height / 2 - y * camera.scale - camera.y,
      });
    },
  };
}
