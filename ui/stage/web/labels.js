// Places each label beside its mark, on the first side where it covers no other label or handle.

import { clamp, set, setText, withChildren } from "./dom.js";

const SIDES = [
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -2],
  [1, 2],
  [-1, -2],
  [-1, 2],
  [0, -3],
  [0, 3],
];
const canvas = document.createElement("canvas").getContext("2d");

/** @param {string} text @param {string} font */
export const textWidth = (text, font) => Object.assign(canvas, { font }).measureText(text).width;

/** The area that two boxes share. @param {number[]} a @param {number[]} b */
export const overlap = (a, b) =>
  Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));

/**
 * @param {SVGElement} layer
 * @param {{text: string, color: string, anchor: number[], side?: number[]}[]} labels
 * @param {number[][]} knobs screen points to keep clear
 * @param {number[]} box
 * @param {import("./theme.js").Theme} theme
 */
export function drawLabels(layer, labels, knobs, box, theme) {
  const height = 15 * theme.scale;
  const gap = 8 * theme.scale;
  set(layer, {
    "font-size": height,
    "font-weight": 600,
    "font-family": theme.font,
    stroke: theme.colors.paper,
    "stroke-width": 4,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  });
  const nodes = withChildren(layer, "text", labels.length);

  const taken = [...knobs, ...labels.map((label) => label.anchor)].map(([x, y]) => [
    x - gap,
    y - gap,
    x + gap,
    y + gap,
  ]);
  labels.forEach(({ text, color, anchor: [x, y], side }, i) => {
    const node = nodes[i];
    if (node.measured !== text + theme.key)
      Object.assign(node, { measured: text + theme.key, textWidth: textWidth(text, `600 ${height}px ${theme.font}`) });
    const width = node.textWidth;
    let best;
    for (const [dx, dy] of side ? [side, ...SIDES] : SIDES) {
      const left = clamp(x + dx * (gap + width / 2) - width / 2, box[0] + 2, box[2] - width - 2);
      const top = clamp(y + dy * (gap + height / 2) - height / 2, box[1], box[3] - height - 2);
      const place = [left, top, left + width, top + height];
      const cost = taken.reduce((sum, other) => sum + overlap(place, other), 0);
      if (!best || cost < best.cost) best = { place, cost };
      if (cost < 1) break;
    }
    taken.push(best.place);
    setText(node, text);
    set(node, { x: best.place[0].toFixed(1), y: (best.place[1] + 0.8 * height).toFixed(1), fill: theme.colors[color] });
  });
}
