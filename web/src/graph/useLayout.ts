import ELK from "elkjs/lib/elk-api";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import { useEffect, useRef, useState } from "react";
import { REFETCH_MS } from "../api/http";
import type { Size } from "../ui/useSize";
import { arrange } from "./arrange";
import type { Diagram } from "./diagram";
import { extend } from "./extend";
import type { Layout } from "./geometry";

const MOST_KEPT = 32;

/** Tries until the worker answers: its script cannot be fetched while the server restarts. */
function startElk(): Promise<InstanceType<typeof ELK>> {
  return new Promise((resolve) => {
    const worker = new Worker(workerUrl);
    worker.onerror = () => setTimeout(() => resolve(startElk()), REFETCH_MS);
    const started = new ELK({ workerFactory: () => worker });
    started.knownLayoutAlgorithms().then(() => resolve(started));
  });
}

const elk = startElk();

/**
 * The diagram's layout. `name` stands for a chart and its collapsed states: each is arranged once,
 * and from then on only extended, until `tidy` is called.
 */
export function useLayout(name: string, diagram: Diagram | undefined, pane: Size) {
  const [layouts] = useState(() => new Map<string, Layout>());
  const [arranged, setArranged] = useState(0);
  const arranging = useRef(new Set<string>());

  async function tidy() {
    if (!diagram || pane.width === 0 || arranging.current.has(name)) return;
    arranging.current.add(name);
    const layout = await arrange(await elk, diagram, pane);
    arranging.current.delete(name);
    layouts.set(name, layout);
    for (const oldest of [...layouts.keys()].slice(0, -MOST_KEPT)) layouts.delete(oldest);
    setArranged((count) => count + 1);
  }
  useEffect(() => {
    if (!layouts.has(name)) tidy();
  });

  const kept = layouts.get(name);
  const layout = kept && diagram && extend(kept, diagram);
  if (layout) layouts.set(name, layout);
  return { layout, tidy, arranged };
}
