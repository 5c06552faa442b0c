// The numbers and titles of 3D axes. Plotly would cut each into triangles, which takes longer than the rest of the plot.

import { clamp, set, setText, withChildren } from "./dom.js";
import { overlap, textWidth } from "./labels.js";

/** @typedef {{title: string, range: number[], ticks: [number, string][]}} Ruler */

/** An axis that looks shorter than this many lines of text is seen end on, and gets no words. */
const SHORTEST = 2.5;
/** The cosine within which an axis counts as upright on screen. */
const UPRIGHT = 0.95;

/** The box's edge that carries axis k: for z the leftmost, and otherwise the floor's lowest or rightmost. */
function outerEdge(rulers, k, view) {
  const edges = (k === 2 ? [0, 1, 2, 3] : [0, 1]).map((corner) => {
    const fixed = rulers.filter((_, i) => i !== k).map(({ range }, i) => range[(corner >> i) & 1]);
    return (value) => view.toScreen(fixed.toSpliced(k, 0, value));
  });
  const [a, b] = rulers[k].range.map(edges[0]);
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
  const across = [(a[1] - b[1]) / length, (b[0] - a[0]) / length];
  const wanted = k === 2 ? -across[0] : Math.abs(across[0]) > UPRIGHT ? across[0] : across[1];
  const out = wanted < 0 ? across.map((part) => -part) : across;
  const reach = (edge) => edge(rulers[k].range[0]).reduce((sum, pixel, i) => sum + pixel * out[i], 0);
  return { length, out, at: edges.reduce((best, edge) => (reach(edge) > reach(best) + 1e-6 ? edge : best)) };
}

/** Cut in the middle, since the end of a title may say what was subtracted from the numbers. */
function fitted(text, room, font) {
  const letters = [...text];
  for (let half = letters.length >> 1; half > 2 && textWidth(text, font) > room; half--)
    text = `${letters.slice(0, half - 1).join("")}…${letters.slice(1 - half).join("")}`;
  return text;
}

/**
 * @param {SVGElement} layer
 * @param {Ruler[]} rulers
 * @param {import("./projection.js").Projection} view
 * @param {import("./theme.js").Theme} theme
 */
export function drawRulers(layer, rulers, view, theme) {
  const size = Math.min(13 * theme.scale, Math.max(12, view.box[3] / 26));
  const font = `${size}px ${theme.font}`;
  const [, , width, height] = view.box;
  /** Words centred on a point, with the box that they cover. */
  const word = (text, [x, y], fill, upright = false) => {
    const [a, b] = [textWidth(text, font) / 2 + 2, size / 2];
    const [dx, dy] = upright ? [b, a] : [a, b];
    return { text, x, y, dx, dy, fill, upright };
  };
  const box = ({ x, y, dx, dy }) => [x - dx, y - dy, x + dx, y + dy];
  const within = (w) => ({ ...w, x: clamp(w.x, w.dx, width - w.dx), y: clamp(w.y, w.dy + 2, height - w.dy - 2) });
  const meets = (a, b) => overlap(box(a), box(b)) > 0;

  let words = [];
  rulers.forEach(({ title, range, ticks }, k) => {
    const { length, out, at } = outerEdge(rulers, k, view);
    if (!(length > SHORTEST * size)) return;
    const beside = (value, distance) => at(value).map((pixel, i) => pixel + out[i] * distance);
    let depth = 0;
    for (const [value, text] of ticks) {
      const thickness = (Math.abs(out[0]) * textWidth(text, font) + Math.abs(out[1]) * size) / 2;
      const number = word(text, beside(value, 4 + thickness), theme.colors.muted);
      const moved = within(number);
      if (moved.x !== number.x || moved.y !== number.y || words.some((other) => meets(number, other))) continue;
      words.push(number);
      depth = Math.max(depth, 2 * thickness);
    }

    const [x, y] = beside((range[0] + range[1]) / 2, depth + size);
    const { ink } = theme.colors;
    let places;
    if (Math.abs(out[0]) > UPRIGHT) {
      const top = range.map(at).reduce((a, b) => (a[1] < b[1] ? a : b));
      places = [
        word(fitted(title, Math.min(1.5 * length, height), font), [x, y], ink, title.length > 2),
        word(fitted(title, width / 2, font), [top[0], top[1] - size], ink),
      ];
    } else {
      // Beside a slanting axis, level words must run away from it.
      const lean = clamp(4 * out[0], -1, 1);
      const text = fitted(title, (2 * (lean < 0 ? x : width - x)) / (1 + Math.abs(lean)), font);
      const half = textWidth(text, font) / 2;
      places = [0, 1, 2, 3, 4, 5].map((step) => word(text, [x + lean * (half + step * size), y], ink));
    }
    places = places.map(within);
    const named = places.find((place) => !words.some((other) => meets(place, other))) ?? places[0];
    words = [...words.filter((other) => other.fill === ink || !meets(named, other)), named];
  });

  set(layer, { "font-size": size, "font-family": theme.font, "text-anchor": "middle", "dominant-baseline": "central" });
  withChildren(layer, "text", words.length).forEach((node, i) => {
    const { text, x, y, fill, upright } = words[i];
    setText(set(node, { x, y, fill, transform: upright && `rotate(-90 ${x} ${y})` }), text);
  });
}
