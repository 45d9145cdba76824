import { type Method, type Question, type Result, resultOf, start } from "./connection";

/** How long a superseded question may still take. Dragging then shows answers all the way. */
const GRACE_MS = 250;
const RETRY_MS = 1000;

/** Keeps one question answered, with at most one call under way. */
export class Follower<M extends Method> {
  private cancel = () => {};
  private awaitingFirst = false;
  /** An answer has come since the last frame. */
  private undrawn = false;
  private next?: () => void;
  private grace?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly method: M,
    private readonly deliver: (result: Result<M>) => void,
  ) {}

  /** Asks now. With `restMs` it then follows the answer, resting that long after each one. */
  ask(question: Question<M>, restMs: number | undefined) {
    const begin = () => {
      this.stop();
      this.awaitingFirst = true;
      this.send(question, restMs, undefined);
    };
    if (!this.awaitingFirst) return begin();
    this.next = begin;
    this.grace ??= setTimeout(() => this.next?.(), GRACE_MS);
  }

  stop() {
    this.cancel();
    clearTimeout(this.grace);
    this.awaitingFirst = false;
    this.next = this.grace = undefined;
  }

  private send(question: Question<M>, restMs: number | undefined, since: bigint | undefined) {
    this.cancel = start(this.method, question, since, (reply) => {
      this.awaitingFirst = false;
      if (!reply) return;
      const result = resultOf<M>(reply);
      if (this.next) this.next();
      else if (restMs !== undefined) {
        const failed = result.error !== undefined;
        this.rest(failed ? RETRY_MS : restMs, () =>
          this.send(question, restMs, failed ? undefined : reply.version),
        );
      }
      this.deliver({ ...result, asked: question });
    });
  }

  /**
   * Waits for a frame too, so a slow page skips ahead and a hidden one asks nothing. With no rest it
   * stays one answer ahead, or what came just after the question would be drawn a frame late.
   */
  private rest(ms: number, then: () => void) {
    if (ms === 0 && !this.undrawn) {
      this.undrawn = true;
      requestAnimationFrame(() => {
        this.undrawn = false;
      });
      return then();
    }
    let frame = 0;
    const onFrame = () => {
      frame = requestAnimationFrame(then);
    };
    const timer = ms > 0 ? setTimeout(onFrame, ms) : void onFrame();
    this.cancel = () => {
      clearTimeout(timer);
      cancelAnimationFrame(frame);
    };
  }
}
