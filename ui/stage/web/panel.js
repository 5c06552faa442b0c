// The panel beside the figures: text, formulas, tables and matrices.

import { html } from "./dom.js";

/** @type {Record<string, (block: any, stage: import("./stage.js").Stage) => HTMLElement>} */
const BLOCKS = {
  Text: (block, { type }) => html(block.heading ? "h2" : "p", {}, ...type.words(block.words)),
  Math: (block, { type }) =>
    html("div", { class: "stage-math" }, ...block.lines.map((line) => html("div", {}, type.math(line, true)))),
  Table: (block, { type }) => {
    const row = (cells, tag) =>
      html("tr", {}, ...cells.map((cell) => html(cell === "" ? "td" : tag, {}, ...type.words(cell))));
    const body = html("tbody", {}, ...block.rows.map((cells) => row(cells, "td")));
    const foot = html("tfoot", {}, ...block.foot.map((cells) => row(cells, "td")));
    return html("table", {}, html("thead", {}, row(block.head, "th")), body, foot);
  },
  Matrices: matrices,
  More: (block, stage) => {
    const node = html("button", { type: "button", "data-action": block.action }, block.label);
    node.addEventListener("click", () => stage.send({ name: block.action }));
    return node;
  },
};

/** A row of matrices and signs. Pointing at an entry of a product lights the row and the column that made it. */
function matrices(block, { type }) {
  const caption = html("p", { class: "stage-working", "aria-live": "polite" });
  const grids = block.items.map((item) => (item.cells ? grid(item) : null));
  const light = (item, i, j) => {
    const [left, right] = item?.factors ?? [];
    grids.forEach((cells, k) =>
      cells?.forEach((row, r) =>
        row.forEach((cell, c) =>
          cell.classList.toggle(
            "lit",
            (k === left && r === i) || (k === right && c === j) || (block.items[k] === item && r === i && c === j),
          ),
        ),
      ),
    );
    caption.textContent = item?.working[i][j] ?? block.hint;
  };
  const nodes = block.items.map((item, k) => {
    if (!item.cells) return html("span", { class: "stage-sign" }, type.math(item));
    const columns = `grid-template-columns: repeat(${item.cells[0].length}, auto)`;
    const body = html(
      "div",
      { class: `stage-matrix tone-${item.color}`, style: columns, "data-matrix": item.name },
      ...grids[k].flat(),
    );
    if (item.factors) {
      grids[k].forEach((row, i) =>
        row.forEach((cell, j) => {
          if (!item.working[i][j]) return;
          cell.tabIndex = 0;
          for (const enter of ["pointerenter", "focus"]) cell.addEventListener(enter, () => light(item, i, j));
          for (const leave of ["pointerleave", "blur"]) cell.addEventListener(leave, () => light(null));
        }),
      );
    }
    return html(
      "div",
      { class: "stage-named" },
      html("div", { class: `tone-${item.color}` }, type.math(item.label)),
      body,
    );
  });
  light(null);
  const product = block.items.some((item) => item.factors);
  return html("div", {}, html("div", { class: "stage-matrices" }, ...nodes), ...(product ? [caption] : []));
}

function grid(matrix) {
  const odd = (i, j) => matrix.flagged.some(([r, c]) => r === i && c === j);
  const kind = (i, j) => [odd(i, j) && "flagged", j === matrix.bar && "barred"].filter(Boolean).join(" ") || null;
  return matrix.cells.map((row, i) => row.map((text, j) => html("span", { class: kind(i, j) }, text)));
}

/** @param {import("./stage.js").Stage} stage */
export function blockView(stage) {
  const node = html("div");
  let shown;
  return {
    node,
    update({ block }) {
      if (block === shown) return;
      shown = block;
      node.replaceChildren(BLOCKS[block.type](block, stage));
    },
  };
}
