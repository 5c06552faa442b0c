// One colour a concept. Python names the concept; the browser knows the theme.

/** Each is [light, dark], readable as text on its background and distinct for colour-blind readers. */
const COLORS = {
  x: ["#0068a5", "#5fb4f0"],
  y: ["#ad5700", "#f5a742"],
  h: ["#6d3fc0", "#bb9bff"],
  e: ["#cc2a36", "#ff7f85"],
  best: ["#00775a", "#3fd3a6"],
  ink: ["#23262f", "#eceef3"],
  muted: ["#5f6672", "#a3aab8"],
  grid: ["#e6e8ee", "#303136"],
  low: ["#a9d6ea", "#9fdcf0"],
  high: ["#3f78ad", "#28527f"],
  rose: ["#b02a87", "#f78fd6"],
  olive: ["#6f6b00", "#d6d04f"],
  brown: ["#7d4a35", "#d9a890"],
};

/** @typedef {{colors: Record<string, string>, font: string, scale: number, key: string}} Theme */

/** @param {HTMLElement} root @returns {Theme} */
export function readTheme(root) {
  const style = getComputedStyle(root);
  const text = getComputedStyle(root.parentElement).color.match(/\d+/g).map(Number);
  const dark = text[0] + text[1] + text[2] > 384;
  const colors = Object.fromEntries(Object.entries(COLORS).map(([name, pair]) => [name, pair[Number(dark)]]));
  colors.paper = style.getPropertyValue("--st-background-color");
  for (const [name, color] of Object.entries(colors)) root.style.setProperty(`--${name}`, color);
  const scale = parseFloat(style.fontSize) / 15;
  return { colors, font: style.fontFamily, scale, key: `${dark} ${scale}` };
}

/**
 * A copy of Plotly settings with each "@concept" colour filled in. Arrays of numbers keep their identity, which is
 * how Plotly knows that they have not changed.
 * @param {any} value @param {Theme} theme @param {boolean} [isColor]
 */
export function themed(value, theme, isColor = false) {
  if (typeof value === "string") return isColor && value[0] === "@" ? theme.colors[value.slice(1)] : value;
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) {
    const numeric = value[0] === null || typeof value[0] === "number" || Array.isArray(value[0]);
    return numeric && !isColor ? value : value.map((item) => themed(item, theme, isColor));
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, themed(item, theme, /color/.test(key))]));
}
