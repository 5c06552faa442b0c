// Mathematics, set with the KaTeX that Streamlit ships.

import { html } from "./dom.js";

/** @typedef {string | {tex: string}} Words a string is plain text; in `tex`, whatever stands between two $ is LaTeX */

/** Typesets words and formulas. They appear as soon as KaTeX has loaded. */
export class Typesetter {
  /** @param {string} url */
  constructor(url) {
    this.loaded = import(url).then((module) => (this.katex = module.default));
  }

  /** @param {string} latex @param {boolean} [display] @returns {HTMLElement} */
  math(latex, display = false) {
    const node = html("span");
    // \fx{...} and its kin colour a symbol by concept. The class is the only thing that a formula is trusted to set.
    const macros = Object.fromEntries(
      ["x", "y", "h", "e", "best"].map((name) => [`\\f${name}`, `\\htmlClass{tone-${name}}{#1}`]),
    );
    const trust = (context) => context.command === "\\htmlClass" && /^tone-[a-z]+$/.test(context.class);
    const options = { macros, trust, strict: false, throwOnError: false, maxSize: 10 };
    const render = () => {
      this.katex.render(display ? `\\displaystyle ${latex}` : latex, node, options);
      // Streamlit's style sheet is for an older KaTeX than its script, whose class names had no prefix.
      for (const part of node.querySelectorAll('.katex-html [class*="katex-"]')) {
        part.classList.add(...[...part.classList].map((name) => name.replace("katex-", "")));
      }
    };
    if (this.katex) render();
    else this.loaded.then(render);
    return node;
  }

  /** @param {Words} words @returns {(Node | string)[]} */
  words(words) {
    if (typeof words === "string") return [words];
    return words.tex.split(/(?<!\\)\$/).map((piece, i) => (i % 2 ? this.math(piece) : piece.replaceAll("\\$", "$")));
  }

  /** Fills `node`, unless it already holds these words. @param {HTMLElement} node @param {Words} words */
  fill(node, words) {
    const key = JSON.stringify(words);
    if (node.wordsKey !== key) node.replaceChildren(...this.words(words));
    node.wordsKey = key;
  }
}
