// A figure: a Plotly plot, the SVG layer over it, and its handles.

import { html, Keyed, set, setText, svg, withChildren } from "./dom.js";
import { inputs, points, same } from "./evaluate.js";
import { Grip } from "./handles.js";
import { drawLabels } from "./labels.js";
import { MarkView } from "./marks.js";
import { savePicture } from "./picture.js";
import { Plot } from "./plot.js";
import { drawRulers } from "./rulers.js";

/** With more rows than this, one grip roves to whichever point is nearest the pointer. */
const OWN_GRIPS = 30;
const REACH = 14;
const NO_WEBGL =
  "This 3D picture needs WebGL, which this browser has turned off or lacks. The flat pictures and all the numbers still work.";

let webgl;
function hasWebGL() {
  if (webgl === undefined) {
    const context = document.createElement("canvas").getContext("webgl");
    webgl = Boolean(context);
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return webgl;
}

export class Figure {
  /** @param {import("./stage.js").Stage} stage @param {string} name */
  constructor(stage, name) {
    Object.assign(this, { stage, name });
    this.title = html("span");
    this.home = button("Reset view", () => stage.send({ name: "camera", text: name, value: [] }));
    this.turn = button("Turn", () => set(this.turn, { "aria-pressed": String(this.node.classList.toggle("turning")) }));
    set(this.turn, { class: "stage-turn", "aria-pressed": "false" });
    const canvas = html("div", { class: "stage-plot", "aria-hidden": "true" });
    const [marks, grips] = [svg("svg"), html("div")];
    this.clip = marks;
    this.rulers = svg("g", { "data-rulers": "" });
    this.knobs = svg("g");
    this.labels = svg("g");
    this.layer = svg("svg", { class: "stage-layer", role: "img" });
    this.layer.append(this.rulers, marks, this.knobs, this.labels);
    this.area = html("div", { class: "stage-area" }, canvas, this.layer, grips);
    const tools = html(
      "span",
      { class: "stage-tools" },
      this.turn,
      this.home,
      button("PNG", () => savePicture(this), "Save this figure as a PNG"),
    );
    this.node = html(
      "figure",
      { class: "stage-figure", "data-figure": name },
      html("figcaption", {}, this.title, tools),
      this.area,
    );

    this.plot = new Plot(
      canvas,
      stage,
      (redrawn) => (redrawn || this.projection()?.key !== this.view?.key) && this.draw(),
    );
    this.marks = new Keyed(marks, (mark) => new MarkView(mark));
    this.grips = new Keyed(grips, () => new Grip(this));
    this.places = new WeakMap();
    this.sizes = new ResizeObserver(([{ contentRect: size }]) => {
      if (size.width < 20 || size.height < 20) return;
      this.plot.size = [Math.floor(size.width), Math.floor(size.height)];
      stage.refresh();
    });
    this.sizes.observe(this.area);
    this.area.addEventListener("pointermove", (event) => this.rove(event));
    this.area.addEventListener("pointerdown", (event) => this.pick(event), { capture: true });
  }

  get ready() {
    return this.blocked || Boolean(this.view && !this.plot.stale && !this.plot.busy);
  }

  projection() {
    return this.blocked ? null : this.plot.projection;
  }

  /** @param {{marks: string[], handles: string[], title: string, description: string, turned: boolean}} outline */
  update(outline) {
    const part = (kind) => this.stage.parts.get(`${kind}/${this.name}`);
    const figure = part("figure");
    this.outline = outline;
    setText(this.title, outline.title);
    set(this.layer, { "aria-label": outline.description });
    set(this.node, { "data-3d": figure.layout.scene ? "" : null });
    set(this.home, { hidden: !outline.turned && "" });
    if (figure.layout.scene && !hasWebGL()) {
      if (!this.blocked) this.area.replaceChildren(html("p", { class: "stage-blocked" }, NO_WEBGL));
      this.blocked = true;
      return;
    }
    this.plot.update(figure, part("traces"), part("camera"));
    this.marks.show(outline.marks.map((name) => this.stage.parts.get(`mark/${this.name}/${name}`)));
    this.grips.show(
      outline.handles.flatMap((name) => {
        const handle = this.stage.parts.get(`handle/${this.name}/${name}`);
        if (!handle.rows) return [{ name, handle }];
        if (handle.rows.length > OWN_GRIPS) return [{ name, handle, roving: true }];
        return handle.rows.map((id, row) => ({ name: `${name}-${id}`, handle, row }));
      }),
    );
  }

  draw() {
    // Until Plotly has the new axes, the new marks would be drawn against the old ones.
    if (this.plot.shown !== this.plot.figure) return;
    const view = (this.view = this.projection());
    if (!view) return;
    this.node.toggleAttribute("data-parked", false);
    const { values, theme } = this.stage;
    const [left, top, right, bottom] = view.box;
    const [width, height] = [right - left, bottom - top];
    set(this.clip, { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` });
    const look = [this.plot.shown, view.key, theme.key];
    if (!same(look, this.look)) drawRulers(this.rulers, this.plot.shown.rulers, view, theme);
    this.look = look;
    const marks = this.outline.marks.map((name) => this.marks.views.get(name));
    for (const mark of marks) mark.draw(view, values, theme);

    const grips = [...this.grips.views.values()];
    for (const grip of grips) grip.place(this.placesOf(grip.handle)[grip.row ?? 0]);
    this.drawKnobs(grips.filter((grip) => !grip.node.hidden && !grip.handle.rows));
    const labels = marks.filter((view) => view.mark.label && view.anchor);
    drawLabels(
      this.labels,
      labels.map(({ mark, anchor }) => ({ text: mark.label, color: mark.color, side: mark.side, anchor })),
      grips.filter((grip) => !grip.node.hidden && !grip.roving).map((grip) => grip.position),
      view.box,
      theme,
    );
  }

  /** Where a handle's grips are on screen. */
  placesOf(handle) {
    const { values } = this.stage;
    const state = [this.view.key, ...inputs(handle.at, values)];
    if (!same(state, this.places.get(handle)?.state))
      this.places.set(handle, { state, list: points(handle.at, values).map(this.view.toScreen) });
    return this.places.get(handle).list;
  }

  drawKnobs(grips) {
    const { colors, scale } = this.stage.theme;
    const knobs = withChildren(this.knobs, "circle", grips.length);
    grips.forEach(({ handle, position: [cx, cy], outside }, i) => {
      const color = colors[handle.color];
      const halo = { stroke: color, "stroke-opacity": 0.3, "stroke-width": 10 * scale };
      set(knobs[i], {
        cx,
        cy,
        r: 6 * scale,
        fill: color,
        "fill-opacity": outside || handle.hollow ? 0 : 1,
        ...halo,
      });
    });
  }

  /** @param {PointerEvent} event */
  pointer(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** Moves the roving grip to the point under the pointer, and returns it if there is one. */
  rove(event) {
    const grip = [...this.grips.views.values()].find((grip) => grip.roving);
    if (!grip || !this.view || this.stage.holding || event.buttons > Number(event.type === "pointerdown")) return null;
    const places = this.placesOf(grip.handle);
    const [x, y] = this.pointer(event);
    const distances = places.map((point) => Math.hypot(point[0] - x, point[1] - y));
    const row = distances.indexOf(Math.min(...distances));
    if (!(distances[row] < (this.plot.gl ? REACH / 2 : REACH))) return null;
    grip.row = row;
    grip.place(places[row]);
    return grip;
  }

  /** A press away from every grip: on a point, on a line that can be grabbed, or the second of a double click. */
  pick(event) {
    if (!this.view || event.target.closest(".stage-grip")) return;
    const [x, y] = this.pointer(event);
    const grip = this.rove(event) ?? this.gripOfLineAt(x, y);
    if (grip) return grip.grab(event);
    const last = this.lastPress;
    this.lastPress = { x, y, time: event.timeStamp };
    if (!this.outline.adds || !last || event.timeStamp - last.time > 400 || Math.hypot(x - last.x, y - last.y) > 6)
      return;
    this.stage.send({ name: this.outline.adds, value: this.view.toData([x, y]) });
  }

  gripOfLineAt(x, y) {
    const near = (view) =>
      [-6, -3, 0, 3, 6].some(
        (d) => view.node.isPointInStroke(new DOMPoint(x, y + d)) || view.node.isPointInStroke(new DOMPoint(x + d, y)),
      );
    const line = [...this.marks.views.values()].find((view) => view.mark.grab && near(view));
    return line && this.grips.views.get(line.mark.grab);
  }

  remove() {
    this.grips.show([]);
    if (!this.plot.gl) return this.discard();
    this.stage.parked.set(this.name, this);
    // What it last showed must not be seen when it returns.
    this.node.toggleAttribute("data-parked", true);
    this.plot.clear();
    this.view = null;
  }

  discard() {
    this.sizes.disconnect();
    this.plot.remove();
  }
}

function button(text, action, label) {
  const node = html("button", { type: "button", "aria-label": label }, text);
  node.addEventListener("click", action);
  return node;
}
