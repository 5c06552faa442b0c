// One Plotly plot: created once, updated in place, and keeping whatever camera or zoom the viewer chose.

import { glScene, lighten, projection, visibleRanges } from "./projection.js";
import { themed } from "./theme.js";

const TOUCH = matchMedia("(pointer: coarse)").matches;
const CONFIG = {
  displayModeBar: false,
  scrollZoom: !TOUCH,
  doubleClick: false,
  showTips: false,
  plotGlPixelRatio: Math.min(devicePixelRatio, 2),
};
/** While a handle is held, a 3D redraw that took t is followed by a rest of this many t, which keeps the drag smooth. */
const REST = 4;
/** How far an eye that looks straight down is moved off the vertical. */
const OVERHEAD = 0.01;

const xyz = (v, at = 0) => ({ x: v[at], y: v[at + 1], z: v[at + 2] });
const nextFrame = () => new Promise(requestAnimationFrame);

export class Plot {
  /** @param {HTMLElement} node @param {import("./stage.js").Stage} stage @param {(redrawn?: boolean) => void} moved */
  constructor(node, stage, moved) {
    Object.assign(this, { node, stage, moved });
    /** In 3D: eye, centre, up and zoom. In 2D: the visible ranges, as fractions of the figure's own. */
    this.camera = null;
    this.sent = new Set();
    this.restUntil = 0;
    this.stale = this.busy = false;
  }

  get projection() {
    return this.shown ? projection(this.node, this.shown.origin) : null;
  }

  /** @param {any} figure @param {any[]} traces @param {number[]} camera */
  update(figure, traces, camera) {
    if (camera !== this.given) {
      this.given = camera;
      // Our own report of a turn must not come back and interrupt the next one.
      if (!this.sent.has(String(camera))) {
        this.sent.clear();
        this.camera = camera;
        this.stale = true;
      }
    }
    const look = `${this.stage.theme.key} ${this.size}`;
    this.stale ||= figure !== this.figure || traces !== this.traces || look !== this.look;
    Object.assign(this, { figure, traces, look });
    this.drawWhenFree();
  }

  async drawWhenFree() {
    if (!this.stale || this.busy || !this.size) return;
    clearTimeout(this.timer);
    const wait = this.stage.holding ? this.restUntil - performance.now() : 0;
    if (wait > 0) return void (this.timer = setTimeout(() => this.drawWhenFree(), wait));
    this.busy = true;
    const Plotly = await this.stage.plotly;
    // The flat pictures are quick, so they are painted before WebGL takes the thread.
    if (this.figure.layout.scene) await nextFrame().then(() => new Promise((resolve) => setTimeout(resolve)));
    if (!this.figure) return void (this.busy = false);
    const start = performance.now();
    this.stale = false;
    const figure = this.figure;
    const layout = this.layout();
    await Plotly.react(this.node, themed(this.traces, this.stage.theme), layout, CONFIG);
    if (this.gone) return;
    if (glScene(this.node)?.glplot) lighten(this.node, layout.scene.camera);
    this.shown = figure;
    this.listen();
    this.moved(true);
    if (figure.layout.scene && this.stage.holding) {
      await nextFrame().then(nextFrame);
      this.restUntil = performance.now() + REST * (performance.now() - start);
    }
    this.busy = false;
    this.stage.checkReady();
    this.drawWhenFree();
  }

  layout() {
    const { theme } = this.stage;
    const [width, height] = this.size;
    const layout = themed(structuredClone(this.figure.layout), theme);
    Object.assign(layout, {
      width,
      height,
      font: { family: theme.font, size: 13 * theme.scale, color: theme.colors.muted },
    });
    for (const side of Object.keys(layout.margin)) layout.margin[side] *= theme.scale;
    const camera = this.camera;
    if (layout.scene) {
      // An orthographic scene is 2 units high, whatever its size on screen.
      this.fit = Math.min(2 / this.figure.extent[1], (2 * width) / height / this.figure.extent[0]);
      const { x, y, z } = layout.scene.aspectratio;
      layout.scene.aspectratio = xyz([x, y, z].map((side) => side * this.fit * camera[9]));
      layout.scene.dragmode = "pan"; // see `lighten`
      layout.scene.camera = {
        eye: xyz(camera),
        center: xyz(camera, 3),
        up: xyz(camera, 6),
        projection: { type: "orthographic" },
      };
      return layout;
    }
    layout.dragmode = TOUCH ? false : "pan";
    this.ranges = [layout.xaxis.range, layout.yaxis.range];
    if (this.figure.square)
      this.ranges = squared(
        this.ranges,
        width - layout.margin.l - layout.margin.r,
        height - layout.margin.t - layout.margin.b,
      );
    [layout.xaxis, layout.yaxis].forEach((axis, k) => {
      const [low, high] = this.ranges[k];
      axis.range = camera.slice(2 * k, 2 * k + 2).map((fraction) => low + fraction * (high - low));
    });
    return layout;
  }

  listen() {
    if (!this.listening) {
      this.listening = true;
      const ended = () => {
        this.turned();
        clearTimeout(this.reportTimer);
        this.reportTimer = setTimeout(() => this.report(), 150);
      };
      this.node.on("plotly_relayout", ended);
      this.node.on("plotly_relayouting", () => {
        this.turned();
        // Plotly misses the end of a turn that is let go outside its canvas.
        window.addEventListener("pointerup", ended, { once: true });
      });
    }
    const gl = glScene(this.node)?.glplot;
    if (gl && gl !== this.gl) {
      this.gl = gl;
      const render = gl.onrender;
      gl.onrender = () => {
        render?.();
        queueMicrotask(this.moved);
      };
    }
  }

  turned() {
    if (!this.shown) return;
    this.readCamera();
    this.moved();
  }

  readCamera() {
    const scene = glScene(this.node);
    if (scene) {
      const { eye, center, up } = scene.getCamera();
      // From straight above, the eye no longer tells which way the floor is turned, so it leans a little.
      if (Math.hypot(eye.x - center.x, eye.y - center.y) < OVERHEAD / 2) {
        const { view } = scene.glplot.cameraParams;
        const lean = OVERHEAD * Math.sign(center.z - eye.z);
        Object.assign(eye, { x: center.x + lean * view[1], y: center.y + lean * view[5] });
      }
      const zoom = scene.glplot.getAspectratio().x / (this.shown.layout.scene.aspectratio.x * this.fit);
      this.camera = [...[eye, center, up].flatMap(({ x, y, z }) => [x, y, z]), zoom];
    } else {
      this.camera = visibleRanges(this.node).map((value, k) => {
        const [low, high] = this.ranges[k >> 1];
        return (value - low) / (high - low);
      });
    }
  }

  report() {
    clearTimeout(this.reportTimer);
    this.reportTimer = null;
    if (!this.shown) return;
    this.readCamera();
    const value = this.camera.map((number) => Number(number.toFixed(this.gl ? 4 : 6)));
    if (value.every((number, k) => Math.abs(number - this.given[k]) < 1e-3) && !this.sent.size) return;
    this.sent.add(String(value));
    this.stage.send({ name: "camera", text: this.figure.name, value });
  }

  /** Forgets the figure, and keeps the WebGL context for the next. */
  clear() {
    if (this.reportTimer) this.report();
    this.figure = this.shown = null;
    this.stale = false;
  }

  remove() {
    this.clear();
    this.gone = true;
    // A browser allows only a few WebGL contexts, and frees one late unless told.
    const context = this.gl?.gl;
    window.Plotly?.purge(this.node);
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}

/** Widens one of two ranges until a unit is as long across as up. */
function squared(ranges, width, height) {
  const unit = Math.max((ranges[0][1] - ranges[0][0]) / width, (ranges[1][1] - ranges[1][0]) / height);
  return ranges.map(([low, high], k) =>
    [-1, 1].map((side) => (low + high) / 2 + (side * unit * (k ? height : width)) / 2),
  );
}
