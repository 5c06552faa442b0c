// From data to pixels, by Plotly's private state. Only this file and plot.js touch that, under browser tests.

/**
 * @typedef {object} Projection
 * @property {(point: number[]) => number[]} toScreen
 * @property {(pixel: number[]) => number[]} [toData] in 2D only
 * @property {number[]} box left, top, right and bottom of the plotting area
 * @property {string} key changes whenever the mapping does
 */

const transform = (m, v) => [0, 1, 2, 3].map((i) => m[i] * v[0] + m[4 + i] * v[1] + m[8 + i] * v[2] + m[12 + i] * v[3]);

/** @param {HTMLElement} plot @returns {any} Plotly's live 3D scene, if there is one */
export const glScene = (plot) => plot._fullLayout?.scene?._scene;

/**
 * Call after each 3D redraw, to spare work that Plotly has no setting for.
 * @param {HTMLElement} plot @param {{eye: any, center: any, up: any}} camera
 */
export function lighten(plot, camera) {
  const { glplot, traces } = glScene(plot);
  // Plotly would cut every later surface into at least 120 × 120 cells, which adds triangles and no detail.
  for (const trace of Object.values(traces))
    if (trace.estimateScale) Object.getPrototypeOf(trace).estimateScale = () => 1;
  // Asked for a turntable, Plotly redraws for half a second and ignores turning meanwhile. So it was asked to pan.
  glplot.camera.keyBindingMode = "rotate";
  if (glplot.camera.mode !== "turntable") {
    glplot.camera.view.setMode("turntable");
    glplot.camera.lookAt(...[camera.eye, camera.center, camera.up].map(({ x, y, z }) => [x, y, z]));
  }
  // Nothing here is hovered, so no object need be drawn a second time, and read back, for picking.
  for (const object of glplot.objects.filter((object) => object.pickSlots)) {
    glplot.remove(object);
    glplot.add(Object.assign(object, { pickSlots: 0 }));
  }
}

/** @param {HTMLElement} plot @returns {number[]} the visible x and y ranges of a 2D plot */
export const visibleRanges = (plot) => [...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range];

/**
 * @param {HTMLElement} plot
 * @param {number[]} origin what Python subtracted from a 3D plot's traces, since WebGL has only 7 digits
 * @returns {Projection | null} null until the plot is drawn
 */
export function projection(plot, origin) {
  const layout = plot._fullLayout;
  if (!layout) return null;
  if (!layout.scene) {
    const { xaxis, yaxis } = layout;
    const [x0, x1, y0, y1] = visibleRanges(plot);
    const box = [xaxis._offset, yaxis._offset, xaxis._offset + xaxis._length, yaxis._offset + yaxis._length];
    const [sx, sy] = [xaxis._length / (x1 - x0), yaxis._length / (y1 - y0)];
    return {
      box,
      key: String([box, x0, x1, y0, y1]),
      toScreen: ([x, y]) => [box[0] + (x - x0) * sx, box[3] - (y - y0) * sy],
      toData: ([x, y]) => [x0 + (x - box[0]) / sx, y0 + (box[3] - y) / sy],
    };
  }
  const scene = glScene(plot);
  if (!scene?.glplot) return null;
  const { model, view, projection: lens } = scene.glplot.cameraParams;
  const { width, height } = layout;
  // The camera is orthographic, so the whole chain is one affine map.
  const columns = [0, 1, 2, 3].map((k) => {
    const unit = [0, 1, 2, 3].map((i) => (i === k ? (scene.dataScale[k] ?? 1) : 0));
    return transform(lens, transform(view, transform(model, unit)));
  });
  const clip = (point, i) => point.reduce((sum, value, k) => sum + (value - origin[k]) * columns[k][i], columns[3][i]);
  return {
    box: [0, 0, width, height],
    key: String([columns, origin, width, height]),
    toScreen: (point) => [((1 + clip(point, 0)) * width) / 2, ((1 - clip(point, 1)) * height) / 2],
  };
}
