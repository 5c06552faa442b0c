// The numbers and titles of 3D axes. Plotly would cut each into triangles, which takes longer than the rest of the plot.

import { clamp, set, setText, withChildren } from "./dom.js";
import { overlap, textWidth } from "./labels.js";

/** @typedef {{title: string, range: number[], ticks: [number, string][]}} Ruler */

/** An axis that looks shorter than this many lines of text is seen end on, and gets no words. */
const SHORTEST = 2.5;

/** Of the box's four edges along axis k, the one on its outline: at the bottom, or for z on the left. */
function outerEdge(rulers, k, view) {
  const edges = [0, 1, 2, 3].map((corner) => {
    const fixed = rulers.filter((_, i) => i !== k).map(({ range }, i) => range[(corner >> i) & 1]);
    return (value) => view.toScreen(fixed.toSpliced(k, 0, value));
  });
  const [a, b] = rulers[k].range.map(edges[0]);
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
  const across = [(a[1] - b[1]) / length, (b[0] - a[0]) / length];
  const out = (k === 2 ? across[0] > 0 : across[1] < 0) ? across.map((part) => -part) : across;
  const reach = (edge) => edge(rulers[k].range[0]).reduce((sum, pixel, i) => sum + pixel * out[i], 0);
  return { length, out, at: edges.reduce((best, edge) => (reach(edge) > reach(best) + 1e-6 ? edge : best)) };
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
  const [words, taken] = [[], []];
  rulers.forEach(({ title, range, ticks }, k) => {
    const { length, out, at } = outerEdge(rulers, k, view);
    if (!(length > SHORTEST * size)) return;
    const beside = (value, distance) => at(value).map((pixel, i) => pixel + out[i] * distance);
    let depth = 0;
    for (const [value, text] of ticks) {
      const half = textWidth(text, font) / 2;
      const thickness = Math.abs(out[0]) * half + (Math.abs(out[1]) * size) / 2;
      const [x, y] = beside(value, 4 + thickness);
      const place = [x - half - 2, y - size / 2, x + half + 2, y + size / 2];
      if (taken.some((other) => overlap(place, other))) continue;
      taken.push(place);
      words.push({ text, x, y, fill: theme.colors.muted, transform: null });
      depth = Math.max(depth, 2 * thickness);
    }
    const middle = beside((range[0] + range[1]) / 2, depth + size);
    const [x, y] = middle.map((pixel, i) => clamp(pixel, 0.7 * size, view.box[2 + i] - 0.7 * size));
    const along = k === 2 ? -90 : (Math.atan2(-out[0], out[1]) * 180) / Math.PI;
    const degrees = title.length > 2 ? along : 0;
    words.push({ text: title, x, y, fill: theme.colors.ink, transform: `rotate(${degrees} ${x} ${y})` });
  });

  set(layer, { "font-size": size, "font-family": theme.font, "text-anchor": "middle", "dominant-baseline": "central" });
  withChildren(layer, "text", words.length).forEach((node, i) => {
    const { text, ...attributes } = words[i];
    setText(set(node, attributes), text);
  });
}
