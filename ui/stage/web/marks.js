// Draws marks as SVG paths, with every style as an attribute so that the layer can be saved as a picture.

import { set, svg } from "./dom.js";
import { evaluate, inputs, points, same } from "./evaluate.js";

/** Beyond this many pixels SVG loses precision, and dashes take long to draw. */
const FAR = 20000;
const finite = ([x, y]) => Number.isFinite(x + y);
const at = ([x, y]) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;

/** The part of the segment from a to b that lies within FAR, or null. */
function near(a, b) {
  if (Math.abs(a[0]) + Math.abs(a[1]) + Math.abs(b[0]) + Math.abs(b[1]) <= FAR) return [a, b];
  let [enter, leave] = [0, 1];
  for (const k of [0, 1]) {
    if (Math.abs(a[k]) <= FAR && Math.abs(b[k]) <= FAR) continue;
    const [s, t] = [(-FAR - a[k]) / (b[k] - a[k]), (FAR - a[k]) / (b[k] - a[k])];
    enter = Math.max(enter, Math.min(s, t));
    leave = Math.min(leave, Math.max(s, t));
  }
  const along = (t) => [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])];
  return finite(a) && finite(b) && enter <= leave ? [enter ? along(enter) : a, leave < 1 ? along(leave) : b] : null;
}

function segment(a, b) {
  const ends = near(a, b);
  return ends ? `M${at(ends[0])}L${at(ends[1])}` : "";
}

function polyline(list) {
  let [path, pen] = ["", null];
  for (let i = 1; i < list.length; i++) {
    const ends = near(list[i - 1], list[i]);
    if (ends && pen !== ends[0]) path += `M${at(ends[0])}`;
    if (ends) path += `L${at(ends[1])}`;
    pen = ends?.[1];
  }
  return path;
}

function circle([x, y], r) {
  return Math.abs(x) + Math.abs(y) < FAR
    ? `M${at([x - r, y])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`
    : "";
}

/** A true square on a vertical residual, opening towards the middle of the plot. */
function square(a, b, middle) {
  const side = Math.min(Math.abs(a[1] - b[1]), FAR) * (a[0] > middle ? -1 : 1);
  const [top, bottom] = [Math.min(a[1], b[1]), Math.max(a[1], b[1])];
  const left = Math.min(a[0], a[0] + side);
  return finite(a) && finite(b) ? `M${at([left, top])}h${Math.abs(side)}V${Math.min(bottom, FAR)}H${left}Z` : "";
}

function arrow(a, b, width) {
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
  if (!(length > 1)) return "";
  const head = Math.min(4 * width + 2, length * 0.6);
  const [ux, uy] = [(b[0] - a[0]) / length, (b[1] - a[1]) / length];
  const back = (along, across) => [b[0] - ux * along - uy * across, b[1] - uy * along + ux * across];
  const tip =
    Math.abs(b[0]) + Math.abs(b[1]) < FAR
      ? `M${at(back(width, 0))}L${at(back(head, head / 3.5))}L${at(back(head, -head / 3.5))}Z`
      : "";
  return segment(a, back(head, 0)) + tip;
}

const pairs = (from, to, draw) => {
  const count = from.length === 1 ? to.length : from.length;
  return Array.from({ length: count }, (_, i) => draw(from[i] ?? from[0], to[i] ?? to[0])).join("");
};

/** @type {Record<string, (from: number[][], to: number[][], size: number, box: number[]) => string>} */
const SHAPES = {
  line: polyline,
  area: polyline,
  // A stroke of no length with round ends is the cheapest dot to draw.
  dots: (from) =>
    from.map((point) => (Math.abs(point[0]) + Math.abs(point[1]) < FAR ? `M${at(point)}h0` : "")).join(""),
  rings: (from, _, size) => from.map((point) => circle(point, size)).join(""),
  segments: (from, to) => pairs(from, to, segment),
  squares: (from, to, _, box) => pairs(from, to, (a, b) => square(a, b, (box[0] + box[2]) / 2)),
  arrows: (from, to, size) => pairs(from, to, (a, b) => arrow(a, b, size)),
  label: () => "",
};

function paint(mark, theme) {
  const color = theme.colors[mark.color];
  const size = mark.size * theme.scale;
  const stroke = {
    stroke: color,
    "stroke-width": size,
    "stroke-dasharray": mark.dashed && `${2 * size + 3} ${2 * size + 2}`,
  };
  const look = {
    area: { fill: color, "fill-rule": "evenodd", "stroke-opacity": 0.55 },
    squares: { fill: color, "fill-opacity": 0.14 },
    arrows: { fill: color },
    dots: { "stroke-width": 2 * size, "stroke-linecap": "round" },
    rings: { fill: theme.colors.paper, "stroke-width": 2 * theme.scale },
  };
  return {
    fill: "none",
    "stroke-opacity": mark.opacity,
    "fill-opacity": mark.opacity,
    "stroke-linejoin": "round",
    ...stroke,
    ...look[mark.kind],
  };
}

/** A mark's element. It is redrawn only when something that it depends on has changed. */
export class MarkView {
  /** @param {any} mark */
  constructor(mark) {
    this.node = svg("path", { "data-mark": mark.name });
  }

  update(mark) {
    this.mark = mark;
  }

  /** @param {import("./projection.js").Projection} view @param {import("./values.js").Values} values @param {import("./theme.js").Theme} theme */
  draw(view, values, theme) {
    const { mark } = this;
    const lives = [...mark.at, ...(mark.to ?? []), ...(mark.anchor ?? []), mark.count];
    const state = [mark, theme.key, view.key, ...inputs(lives, values)];
    if (same(state, this.state)) return;
    if (!same(state.slice(0, 2), this.state?.slice(0, 2))) set(this.node, paint(mark, theme));
    this.state = state;
    const inside = (point) =>
      !mark.within || mark.within.every(([low, high], k) => low <= point[k] && point[k] <= high);
    const place = (coordinates) =>
      coordinates
        ? points(coordinates, values).map((point) => (inside(point) ? view.toScreen(point) : [NaN, NaN]))
        : [];
    let [from, to] = [place(mark.at), place(mark.to)];
    if (mark.count != null) from = from.slice(0, Math.floor(evaluate(mark.count, values)[0]));
    // A crowd of dots is slow to paint, so it gets a layer of its own that moving marks do not disturb.
    set(this.node, { style: mark.kind === "dots" && from.length > 300 && "will-change: transform" });
    const path = SHAPES[mark.kind](from, to, mark.size * theme.scale, view.box);
    if (path !== this.path) this.node.setAttribute("d", (this.path = path));
    if (!mark.label) return;
    const [left, top, right, bottom] = view.box;
    const candidates = mark.anchor ? place(mark.anchor) : mark.to ? to : from;
    this.anchor = candidates.findLast(([x, y]) => x >= left && x <= right && y >= top && y <= bottom);
  }
}
