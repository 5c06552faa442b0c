// Single-key shortcuts, and the list of them that `?` shows.

import { html } from "./dom.js";

/** Other keys that do the same: a clicker sends Page Up and Page Down. */
const SAME = { PageDown: "→", ArrowRight: "→", PageUp: "←", ArrowLeft: "←" };
const ALWAYS = [
  ["Tab", "Reach a handle, then move it with the arrow keys (Shift: further; + and -: depth)"],
  ["[ and ]", "Choose a point, in a large dataset"],
  ["Delete", "Remove the focused point"],
  ["Shift-drag", "Move without snapping"],
  ["Esc", "Leave a handle or field, so that the arrow keys turn steps again"],
];

/** @param {import("./stage.js").Stage} stage @param {AbortSignal} signal */
export function listenForKeys(stage, signal) {
  const list = html("dialog", { class: "stage-keys", "aria-label": "Keys" });
  list.addEventListener("click", () => list.close());
  stage.root.append(list);

  const press = (event) => {
    const target = event.target;
    if (event.altKey || event.metaKey || event.ctrlKey || event.defaultPrevented) return;
    if (
      target.closest?.(
        'input:not([type="range"]), textarea, select, [role="dialog"], [role="listbox"], [role="menu"], [role="grid"], [contenteditable]',
      )
    )
      return;
    if (event.key === "Escape") return target.blur?.();
    if (
      event.key.startsWith("Arrow") &&
      target.closest?.('input, [role="slider"], [role="radiogroup"], [role="tablist"]')
    )
      return;
    const buttons = stage.buttons.filter((button) => button.key);
    if (event.key === "?") {
      const turning = (button) => ({ "→": "→ or Page Down", "←": "← or Page Up" })[button.key] ?? button.key;
      const rows = [...buttons.map((button) => [turning(button), button.label]), ...ALWAYS];
      list.replaceChildren(
        html(
          "table",
          {},
          ...rows.map(([key, does]) => html("tr", {}, html("th", { scope: "row" }, key), html("td", {}, does))),
        ),
      );
      return list.open ? list.close() : list.showModal();
    }
    const button = buttons.find((button) => button.key === (SAME[event.key] ?? event.key.toLowerCase()));
    // Streamlit has keys of its own: r reruns, and c offers to clear its caches.
    if (button || event.key === "r" || event.key === "c") event.stopImmediatePropagation();
    if (!button) return;
    event.preventDefault();
    list.close();
    if (button.enabled) stage.press(button);
  };
  window.addEventListener("keydown", press, { capture: true, signal });
}
