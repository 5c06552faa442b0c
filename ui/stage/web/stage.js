// The stage draws whatever scene Python sends, and reports what the viewer does. It knows no statistics.

import { bell, Channel } from "./channel.js";
import { buttonView, readoutView, sliderView } from "./controls.js";
import { html, Keyed, set, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { listenForKeys } from "./keys.js";
import { blockView } from "./panel.js";
import { readTheme } from "./theme.js";
import { Typesetter } from "./typeset.js";
import { Values } from "./values.js";

const SLOW_MS = 500;
const [PANEL_REST, LONGEST_REST_MS] = [25, 100];

export class Stage {
  /** @param {HTMLElement} parent @param {{plotly: Promise<any>, type: Typesetter}} libraries @param {string} lane */
  constructor(parent, libraries, lane) {
    Object.assign(this, libraries);
    /** @type {Map<string, any>} the scene, in the parts that Python sends when they change */
    this.parts = new Map();
    this.channel = new Channel(lane, (data) => this.receive(decoded(data)));
    this.values = new Values(this.parts, () => this.redraw());
    this.holding = false;
    /** @type {Map<string, Figure>} 3D figures, kept while out of view because a new one must compile its shaders */
    this.parked = new Map();

    const div = (name, attributes = {}, ...children) =>
      html("div", { class: `stage-${name}`, ...attributes }, ...children);
    const keyed = (name, create, attributes) => new Keyed(div(name, attributes), create);
    const button = () => buttonView(this);
    this.lists = {
      tabs: keyed("tabs", button, { role: "group", "aria-label": "Views" }),
      actions: keyed("actions", button),
      steps: keyed("steps", button),
      tools: keyed("buttons", button),
      readouts: keyed("readouts", (readout) => readoutView(this, readout)),
      sliders: keyed("sliders", (slider) => sliderView(this, slider)),
      figures: keyed("figures", ({ name }) => this.parked.get(name) ?? new Figure(this, name)),
      panel: keyed("panel", () => blockView(this), { tabindex: 0, role: "region", "aria-label": "Working" }),
    };
    const node = (name) => this.lists[name].parent;
    this.words = { question: html("h1"), text: html("p"), task: html("p", { class: "stage-task" }) };
    this.lesson = div("lesson", {}, this.words.text, div("heading", {}, this.words.task, node("steps")));
    this.message = div("message", { role: "alert" });
    this.notes = div("notes");
    this.progress = div("progress");
    this.body = div("body", {}, node("figures"), node("panel"));
    const foot = div("foot", {}, this.notes, node("tools"));
    this.root = html(
      "div",
      { class: "stage" },
      this.progress,
      div("bar", {}, this.words.question, node("tabs"), node("actions")),
      this.lesson,
      this.message,
      node("readouts"),
      this.body,
      node("sliders"),
      foot,
    );
    this.rows = [this.lesson, node("readouts"), foot];
    parent.append(this.root);

    this.listening = new AbortController();
    listenForKeys(this, this.listening.signal);
    window.addEventListener("resize", () => this.restyle(), { signal: this.listening.signal });
  }

  get figures() {
    return [...this.lists.figures.views.values()];
  }

  get buttons() {
    const { tabs = [], actions = [], steps = [], tools = [] } = this.parts.get("buttons") ?? {};
    return [...steps, ...actions, ...tools, ...tabs];
  }

  /** @param {any} reply */
  receive(reply) {
    // Streamlit calls again with its last reply when the theme changes.
    if (reply.version <= this.channel.version && reply.epoch === this.channel.epoch) return this.restyle();
    const whole = reply.base === null;
    const missed = !whole && (reply.base !== this.version || reply.epoch !== this.channel.epoch);
    this.channel.receive(reply, this.address ?? "");
    if (missed) return void (this.channel.awaits("whole") || this.send({ name: "whole" }));
    this.version = reply.version;
    if (reply.glide) this.values.glide();
    if (whole) this.parts.clear();
    for (const key of reply.dropped) this.parts.delete(key);
    for (const [key, part] of Object.entries(reply.parts)) this.parts.set(key, part);
    if (!this.holding && this.channel.idle) this.values.release();

    const { present } = this.parts.get("frame");
    if (present !== this.present) {
      document.documentElement.classList.toggle("presenting", (this.present = present));
      this.theme = readTheme(this.root);
    }
    this.refresh();
    this.address = this.parts.get("address") ?? this.address;
    if (this.channel.idle && !this.holding) showAddress(this.address);
  }

  restyle() {
    if (!this.parts.size) return;
    this.theme = readTheme(this.root);
    this.refresh();
  }

  /** Brings every element up to date with the parts. */
  refresh() {
    const { parts, lists } = this;
    const frame = parts.get("frame");
    for (const [group, buttons] of Object.entries(parts.get("buttons")))
      lists[group].show(buttons.filter((button) => !button.unseen));
    lists.readouts.show(parts.get("readouts"));
    lists.sliders.show(parts.get("sliders"));
    const lesson = parts.get("lesson");
    set(this.lesson, { hidden: !lesson && "" });
    for (const [name, node] of Object.entries(this.words)) this.type.fill(node, lesson?.[name] ?? "");
    set(this.root, { "data-controls": frame.controls && "" });
    setText(this.message, frame.message);
    setText(this.notes, frame.notes.join(" "));
    set(this.body, {
      "data-arrangement": frame.arrangement,
      "data-figures": frame.figures.length,
      style: `--share: ${frame.share}%`,
    });
    this.showPanel();
    lists.figures.show(frame.figures);
    this.redraw();
    this.checkReady();
  }

  /** Typesetting is slow. While a handle is held it is followed by a rest, so that the figures keep up. */
  showPanel() {
    const { blocks, figures } = this.parts.get("frame");
    const start = performance.now();
    const wait = this.holding && figures.length ? this.panelRestsUntil - start : 0;
    clearTimeout(this.panelTimer);
    if (wait > 0) return void (this.panelTimer = setTimeout(() => this.showPanel(), wait));
    this.lists.panel.show(
      Array.from({ length: blocks }, (_, i) => ({ name: String(i), block: this.parts.get(`block/${i}`) })),
    );
    this.panelRestsUntil = start + Math.min(PANEL_REST * (performance.now() - start), LONGEST_REST_MS);
  }

  /** Draws at once, since waiting for an animation frame could cost a whole one. */
  redraw() {
    for (const figure of this.figures) figure.draw();
  }

  checkReady() {
    set(this.root, {
      "data-stage-ready": this.figures.every((figure) => figure.ready) && "",
      "data-stage-busy": !this.channel.idle && "",
    });
    if (this.awaited === this.channel.flying) return;
    this.awaited = this.channel.flying;
    const slow = (on) => this.progress.toggleAttribute("data-slow", on);
    clearTimeout(this.slowTimer);
    if (this.awaited) this.slowTimer = setTimeout(slow, SLOW_MS, true);
    slow(false);
  }

  /** @param {import("./channel.js").StageEvent} event */
  send(event) {
    this.channel.send(event);
    this.checkReady();
  }

  /** While a handle is held, words that rewrap around new numbers must not push the figures about. */
  hold() {
    if (this.holding) return;
    this.holding = true;
    const heights = this.rows.map((row) => row.getBoundingClientRect().height);
    this.rows.forEach((row, i) => (row.style.height = `${heights[i]}px`));
  }

  letGo() {
    this.holding = false;
    for (const row of this.rows) row.style.height = "";
    for (const figure of this.figures) figure.plot.drawWhenFree();
    this.showPanel();
  }

  /** @param {{name: string}} button */
  press({ name }) {
    if (name === "present") {
      // Only a real key press or click may ask for the whole screen, and a host page may refuse.
      const change = this.present
        ? document.fullscreenElement && document.exitFullscreen()
        : document.documentElement.requestFullscreen?.();
      change?.catch(() => {});
    }
    this.send({ name });
  }

  remove() {
    this.listening.abort();
    this.channel.close();
    for (const list of Object.values(this.lists)) list.show([]);
    for (const figure of this.parked.values()) figure.discard();
    this.root.remove();
  }
}

/** Replaces the address, so that the history does not grow. @param {string} query */
function showAddress(query) {
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
  const search = [String(new URLSearchParams(kept)), query].filter(Boolean).join("&");
  const url = new URL(search ? `?${search}` : location.pathname, location.href);
  if (url.href === location.href) return;
  history.replaceState(history.state, "", url);
  // On Community Cloud the address bar belongs to the page around the app, which listens for this.
  if (parent !== window)
    parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: url.search }, "*");
}

/** @param {BufferSource} data */
const decoded = (data) => JSON.parse(new TextDecoder().decode(data));

let libraries;
const stages = new WeakMap();

/**
 * Streamlit calls this with every reply that it carries, and with none for the bell.
 * @param {{data: Uint8Array, parentElement: HTMLElement, setStateValue: Function}} component
 * @param {{plotly: Promise<any>, katex: string, lane: string}} sources
 */
export function render({ data, parentElement, setStateValue }, sources) {
  if (!data) return void (bell.ring = setStateValue);
  libraries ??= { plotly: sources.plotly, type: new Typesetter(sources.katex) };
  if (!stages.has(parentElement)) stages.set(parentElement, new Stage(parentElement, libraries, sources.lane));
  const stage = stages.get(parentElement);
  stage.channel.toFragment = setStateValue;
  stage.receive(decoded(data));
  return () => {
    stage.remove();
    stages.delete(parentElement);
  };
}
