// Saves a figure as a PNG: Plotly's picture with the SVG layer on top.

import { html, set } from "./dom.js";

const LONG_SIDE = 2400;

/** @param {string} source */
async function image(source) {
  const picture = new Image();
  picture.src = source;
  await picture.decode();
  return picture;
}

/** @param {import("./figure.js").Figure} figure */
export async function savePicture(figure) {
  if (!figure.view) return;
  const { plot, stage } = figure;
  const [width, height] = plot.size;
  const scale = LONG_SIDE / Math.max(width, height);
  const layer = set(figure.layer.cloneNode(true), {
    width: width * scale,
    height: height * scale,
    viewBox: `0 0 ${width} ${height}`,
  });
  const settings = { data: plot.node.data, layout: plot.layout(), config: { plotGlPixelRatio: Math.min(scale, 4) } };
  const sources = [
    await window.Plotly.toImage(settings, { format: "png", width, height, scale }),
    `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(layer))}`,
  ];
  const canvas = html("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  const context = canvas.getContext("2d");
  context.fillStyle = stage.theme.colors.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const source of sources) context.drawImage(await image(source), 0, 0, canvas.width, canvas.height);
  html("a", { href: canvas.toDataURL("image/png"), download: `fitscope-${figure.name}.png` }).click();
}
