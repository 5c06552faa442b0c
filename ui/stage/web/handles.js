// Handles: each moves a few slots of the scene's variables along directions that Python gave, by pointer or keys.

import { clamp, html, set } from "./dom.js";
import { points } from "./evaluate.js";

/** For each key, which of the handle's directions it takes, and which way. */
const KEYS = {
  ArrowRight: [0, 1],
  ArrowLeft: [0, -1],
  ArrowUp: [1, 1],
  ArrowDown: [1, -1],
  "+": [2, 1],
  "=": [2, 1],
  "-": [2, -1],
};

/** A fast mouse reports a thousand moves a second. Between frames, one is taken at most this often. */
const BETWEEN_MS = 7;

/** The shortest steps along `columns` (pixels a step) that come closest to `target` (pixels). */
function stepsTowards(columns, target) {
  const sum = (i, j) => columns.reduce((total, column) => total + column[i] * column[j], 0);
  // A little damping keeps a plane seen edge-on from throwing the handle away.
  const damping = 1e-4 * (sum(0, 0) + sum(1, 1));
  const [a, b, d] = [sum(0, 0) + damping, sum(0, 1), sum(1, 1) + damping];
  const [u, v] = [d * target[0] - b * target[1], a * target[1] - b * target[0]].map(
    (value) => value / (a * d - b * b) || 0,
  );
  return columns.map((column) => column[0] * u + column[1] * v);
}

/** `start` moved by so many `steps` of each direction; whole steps unless `free`, so that values stay short. */
function moved(handle, start, steps, free) {
  const values = [...start];
  const sizes = start.map(Math.abs);
  handle.moves.forEach((move, m) => {
    const fine = free ? 100 : 1;
    const alone = move.filter(Boolean).length === 1 ? move.findIndex(Boolean) : -1;
    const offset = alone >= 0 && Math.abs(steps[m]) > 1e-6 ? start[alone] / move[alone] : 0;
    const count = Math.round((steps[m] + offset) * fine) / fine - offset;
    move.forEach((amount, k) => {
      values[k] += count * amount;
      sizes[k] = Math.max(sizes[k], Math.abs(count * amount));
    });
  });
  return values.map((value, k) => {
    if (value === start[k]) return value;
    const clean =
      Math.abs(value) < 1e-14 * sizes[k]
        ? 0
        : Number(value.toPrecision(clamp(15 - Math.ceil(Math.log10(sizes[k] / Math.abs(value))), 1, 15)));
    return clamp(clean, ...(handle.bounds ?? [-Infinity, Infinity]));
  });
}

/** The grabbable element of one handle, or of one row of a handle that serves many. */
export class Grip {
  /** @param {import("./figure.js").Figure} figure */
  constructor(figure) {
    this.figure = figure;
    this.stage = figure.stage;
    this.node = html("div", { class: "stage-grip", role: "slider", tabindex: 0 });
    this.node.addEventListener("pointerdown", (event) => this.grab(event));
    this.node.addEventListener("keydown", (event) => this.press(event));
    this.node.addEventListener("dblclick", () => this.discard());
  }

  /** @param {{name: string, handle: any, row?: number, roving?: boolean}} item */
  update({ name, handle, row, roving }) {
    Object.assign(this, { handle, roving, row: roving ? Math.min(this.row ?? 0, handle.rows.length - 1) : row });
    set(this.node, { "data-handle": name, "data-small": handle.rows ? "" : null });
  }

  get slots() {
    return this.handle.slots.map(([name, index]) => [name, index ?? this.row]);
  }

  /** Where `coordinates` fall on screen, if this grip's slots held `values`. */
  screen(coordinates, values) {
    const real = this.stage.values;
    const slots = this.slots;
    const variable = (name) => {
      const copy = [...real.variable(name)];
      slots.forEach(([slot, index], k) => slot === name && (copy[index] = values[k]));
      return copy;
    };
    return this.figure.view.toScreen(points(coordinates, { variable, grid: (name) => real.grid(name) })[this.row ?? 0]);
  }

  /** @param {number[]} point on screen; a handle beyond the plot waits at its edge */
  place(point) {
    const [left, top, right, bottom] = this.figure.view.box;
    this.position = [clamp(point[0], left, right), clamp(point[1], top, bottom)];
    this.outside = !(Math.hypot(this.position[0] - point[0], this.position[1] - point[1]) < 1);
    set(this.node, {
      hidden: Number.isNaN(point[0] + point[1]) && "",
      style: `translate: ${this.position[0]}px ${this.position[1]}px`,
    });
    const values = this.stage.values.read(this.slots);
    const text = values.map((value) => Number(value?.toPrecision(10))).join(", ");
    const label = this.handle.rows ? `${this.handle.label} ${this.handle.rows[this.row] + 1}` : this.handle.label;
    set(this.node, {
      "aria-label": label,
      "aria-valuenow": values[0],
      "aria-valuetext": text,
      "data-tip": this.handle.rows ? text : label,
    });
  }

  /** @param {PointerEvent} down */
  grab(down) {
    if (down.button !== 0 || this.stage.holding) return;
    down.preventDefault();
    down.stopPropagation();
    this.node.focus({ preventScroll: true, focusVisible: false });
    this.node.setPointerCapture(down.pointerId);
    const { handle } = this;
    const track = handle.track ?? handle.at;
    const start = this.stage.values.read(this.slots);
    const origin = this.screen(track, start);
    const columns = handle.moves.map((move) =>
      this.screen(
        track,
        start.map((value, k) => value + move[k]),
      ).map((pixel, i) => pixel - origin[i]),
    );
    const jump = this.outside && !handle.track ? this.position.map((pixel, i) => pixel - origin[i]) : [0, 0];
    let [last, taken] = [start, 0];
    const move = (event) => {
      if (event.type !== "pointermove" && event.timeStamp - taken < BETWEEN_MS) return;
      taken = event.timeStamp;
      const shift = [event.clientX - down.clientX, event.clientY - down.clientY];
      // A click is not a drag: it must not snap a typed value.
      if (last === start && Math.hypot(...shift) < 2) return;
      const values = moved(
        handle,
        start,
        stepsTowards(
          columns,
          shift.map((pixel, i) => pixel + jump[i]),
        ),
        event.shiftKey || event.altKey,
      );
      if (String(values) !== String(last)) this.offer((last = values), true);
    };
    const listening = new AbortController();
    this.drop = () => {
      listening.abort();
      this.drop = null;
      this.stage.letGo();
      if (last !== start) this.offer(last, false);
    };
    this.stage.hold();
    // `pointermove` waits for the next frame. Asked at the raw move, Python can often answer in time for that frame.
    for (const kind of ["pointerrawupdate", "pointermove"])
      this.node.addEventListener(kind, move, { signal: listening.signal });
    for (const end of ["pointerup", "lostpointercapture"])
      this.node.addEventListener(end, this.drop, { signal: listening.signal });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey) return;
    const { handle } = this;
    if (event.key === "Delete" || event.key === "Backspace") return this.discard();
    if (this.roving && (event.key === "[" || event.key === "]")) {
      this.row = (this.row + (event.key === "]" ? 1 : handle.rows.length - 1)) % handle.rows.length;
      return this.stage.redraw();
    }
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const [direction, sign] = KEYS[event.key];
    const steps = handle.moves.map((_, m) =>
      m === Math.min(direction, handle.moves.length - 1)
        ? sign * handle.stride * (event.shiftKey && direction < 2 ? 10 : 1)
        : 0,
    );
    this.offer(moved(handle, this.stage.values.read(this.slots), steps, false), false);
  }

  offer(value, held) {
    this.stage.values.hold(this.slots, value);
    this.stage.send({ name: this.handle.name, value, held, index: this.handle.rows?.[this.row] });
  }

  discard() {
    if (this.handle.removable)
      this.stage.send({ name: `remove-${this.handle.name}`, index: this.handle.rows[this.row] });
  }

  remove() {
    // Not at once, since the figure is in the middle of an update.
    queueMicrotask(() => this.drop?.());
  }
}
