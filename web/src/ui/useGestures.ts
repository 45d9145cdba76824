import { type RefObject, useEffect, useRef } from "react";

export interface Point {
  x: number;
  y: number;
}

/** Points are in the element's own pixels. */
export interface Gestures {
  drag(by: Point, at: Point, from: Point): void;
  /** A factor above 1 magnifies. */
  zoom(factor: number, at: Point): void;
  tap?(at: Point): void;
}

/** A pointer that moves less than this far has tapped. */
const SLOP = 4;

const distance = (one: Point, other: Point) => Math.hypot(one.x - other.x, one.y - other.y);

/** Dragging, pinching and the wheel, alike for a mouse, a trackpad and fingers. */
export function useGestures(ref: RefObject<HTMLElement | null>, gestures: Gestures) {
  const current = useRef(gestures);
  current.current = gestures;

  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const pointers = new Map<number, Point>();
    let from: Point = { x: 0, y: 0 };
    let dragging = false;
    const place = (event: MouseEvent): Point => {
      const box = element.getBoundingClientRect();
      return { x: event.clientX - box.left, y: event.clientY - box.top };
    };

    const down = (event: PointerEvent) => {
      if (event.button !== 0) return;
      if (event.isPrimary) pointers.clear();
      from = place(event);
      dragging = pointers.size > 0;
      pointers.set(event.pointerId, from);
    };
    const move = (event: PointerEvent) => {
      const last = pointers.get(event.pointerId);
      if (!last || event.buttons === 0) return;
      const at = place(event);
      if (!dragging && distance(at, from) < SLOP) return;
      // Capturing only now leaves a plain click to whatever lies under the pointer.
      element.setPointerCapture(event.pointerId);
      dragging = true;
      pointers.set(event.pointerId, at);
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      if (other) current.current.zoom(distance(at, other) / Math.max(1, distance(last, other)), other);
      else current.current.drag({ x: at.x - last.x, y: at.y - last.y }, at, from);
    };
    const up = (event: PointerEvent) => {
      if (pointers.delete(event.pointerId) && !dragging && event.type === "pointerup")
        current.current.tap?.(from);
    };
    const wheel = (event: WheelEvent) => {
      event.preventDefault();
      const at = place(event);
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        current.current.drag({ x: -(event.deltaX || event.deltaY) * unit, y: 0 }, at, {
          x: at.x,
          y: Infinity,
        });
      } else {
        // A trackpad's pinch arrives as small turns of the wheel with Ctrl held.
        current.current.zoom(Math.exp(-event.deltaY * unit * (event.ctrlKey ? 0.01 : 0.002)), at);
      }
    };

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: false };
    element.addEventListener("pointerdown", down, options);
    element.addEventListener("pointermove", move, options);
    element.addEventListener("pointerup", up, options);
    element.addEventListener("pointercancel", up, options);
    element.addEventListener("wheel", wheel, options);
    return () => listening.abort();
  }, [ref]);
}
