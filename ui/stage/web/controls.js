// The stage's own buttons, readouts and sliders.

import { html, set, setText } from "./dom.js";

/** @param {import("./stage.js").Stage} stage */
export function buttonView(stage) {
  const node = html("button", { type: "button" });
  let button;
  node.addEventListener("click", () => stage.press(button));
  return {
    node,
    update(given) {
      button = given;
      setText(node, button.label);
      const pressed = button.pressed == null ? null : String(button.pressed);
      set(node, {
        "data-action": button.name,
        "aria-pressed": pressed,
        disabled: !button.enabled && "",
        title: button.key && `Key: ${button.key}`,
      });
    },
  };
}

/** A field that sends what was typed, and is not overwritten while it is being typed in. */
function field(stage, name) {
  const input = html("input", { type: "text", spellcheck: "false", autocomplete: "off", "data-field": name });
  let typing = false;
  let text = "";
  input.addEventListener("input", () => (typing = true));
  input.addEventListener("focus", () => input.select());
  input.addEventListener("change", () => {
    typing = false;
    stage.send({ name: `type-${name}`, text: input.value });
  });
  input.addEventListener("blur", () => (typing = false));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    input.value = text;
    input.blur();
  });
  const show = (given) => {
    text = given;
    input.style.width = `${Math.max(text.length, 5) + 2}ch`;
    if (!typing && input.value !== text && (stage.channel.idle || document.activeElement !== input)) input.value = text;
  };
  return { input, show };
}

/** @param {import("./stage.js").Stage} stage @param {any} first */
export function readoutView(stage, first) {
  const label = html("span", { class: "stage-label" });
  const value = html("span", { class: "stage-value" });
  const typed = field(stage, first.name);
  const [words, aside] = [html("span"), html("span")];
  label.append(words, " ", aside);
  const node = html("label", { class: "stage-readout" }, label, value);
  let widest = 0;
  return {
    node,
    update(readout) {
      stage.type.fill(words, readout.label);
      setText(aside, readout.aside);
      set(value, {
        "data-readout": readout.name,
        "data-value": readout.value,
        title: readout.value,
        class: `stage-value tone-${readout.color}`,
      });
      if (readout.editable) {
        if (!typed.input.isConnected) value.replaceChildren(typed.input);
        typed.show(readout.text);
      } else setText(value, readout.text);
      // The row must not shuffle while numbers change under a drag.
      widest = Math.max(stage.holding ? widest : 0, readout.text.length);
      value.style.minWidth = `${widest * 0.8}ch`;
    },
  };
}

const PLAY_MS = 6000;

/** A slider over a list of stops. It acts while held, and can play itself. */
export function sliderView(stage, first) {
  const label = html("span", { class: "stage-label" });
  const range = html("input", { type: "range", min: 0, "data-handle": first.name, "aria-label": first.spoken });
  const typed = field(stage, first.name);
  const play = html("button", { type: "button", "data-action": "play" }, "Play");
  const node = html(
    "div",
    { class: "stage-slider" },
    html("label", {}, label, typed.input),
    range,
    ...(first.plays ? [play] : []),
  );
  let slider;
  let frame = null;
  const offer = (held) => {
    const value = [slider.stops[range.valueAsNumber]];
    if (held) stage.hold();
    else stage.letGo();
    stage.values.hold([[slider.name, 0]], value);
    stage.send({ name: slider.name, value, held });
  };
  const stop = () => {
    cancelAnimationFrame(frame);
    frame = null;
    setText(play, "Play");
    offer(false);
  };
  range.addEventListener("input", () => offer(true));
  range.addEventListener("change", stop);
  range.addEventListener("pointerup", () => stage.holding && stop());
  range.addEventListener("keydown", (event) => event.key.startsWith("Page") && event.preventDefault());
  play.addEventListener("click", () => {
    if (frame !== null) return stop();
    const last = slider.stops.length - 1;
    const from = range.valueAsNumber < last ? range.valueAsNumber : 0;
    const began = performance.now();
    setText(play, "Pause");
    const step = (now) => {
      const index = Math.min(last, from + Math.floor(Math.max(now - began, 0) / Math.min(PLAY_MS / last, 400)));
      if (index !== range.valueAsNumber) {
        range.value = index;
        offer(true);
      }
      if (index === last) stop();
      else frame = requestAnimationFrame(step);
    };
    frame = requestAnimationFrame(step);
  });
  return {
    node,
    update(given) {
      slider = given;
      stage.type.fill(label, slider.label);
      typed.show(slider.text);
      set(range, { max: slider.stops.length - 1, "aria-valuetext": slider.text });
      if (!stage.holding && stage.channel.idle) range.value = slider.position;
    },
    remove: () => frame !== null && stop(),
  };
}
