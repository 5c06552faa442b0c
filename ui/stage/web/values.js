// The scene's variables: Python's values, overlaid by the hand that holds one and by a glide in progress.

const GLIDE_MS = 800;

export class Values {
  /** @param {Map<string, any>} parts @param {() => void} changed */
  constructor(parts, changed) {
    this.parts = parts;
    this.changed = changed;
    /** @type {Map<string, number[]>} */
    this.held = new Map();
    this.gliding = null;
  }

  /** @param {string} name @returns {number[]} the same array for as long as its values stay the same */
  variable(name) {
    const given = this.parts.get(`variable/${name}`) ?? [];
    const from = this.gliding?.from.get(`variable/${name}`);
    if (from?.length === given.length && from !== given)
      return given.map((to, i) => to + (from[i] - to) * this.gliding.left);
    return this.held.get(name)?.length === given.length ? this.held.get(name) : given;
  }

  /** @param {string} name */
  grid(name) {
    return this.parts.get(`grid/${name}`);
  }

  /** @param {[string, number][]} slots @returns {number[]} */
  read(slots) {
    return slots.map(([name, index]) => this.variable(name)[index]);
  }

  /** @param {[string, number][]} slots @param {number[]} values */
  hold(slots, values) {
    this.gliding = null;
    slots.forEach(([name, index], k) => {
      // A handle that the scene has just dropped still reports its last value.
      if (index in this.variable(name)) this.held.set(name, this.variable(name).with(index, values[k]));
    });
    this.changed();
  }

  /** Call once Python has answered everything, so that an old reply never pulls a handle back. */
  release() {
    this.held.clear();
  }

  /** Eases from the values now shown to the ones about to arrive. */
  glide() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const glide = (this.gliding = { from: new Map(this.parts), left: 1 });
    let elapsed = 0;
    let last;
    const step = (now) => {
      if (this.gliding !== glide) return;
      // A slow frame, as when a surface first appears, must not swallow the glide.
      elapsed += Math.min(now - (last ?? now), 50);
      last = now;
      glide.left = (1 + Math.cos((Math.PI * elapsed) / GLIDE_MS)) / 2;
      if (elapsed >= GLIDE_MS) this.gliding = null;
      else requestAnimationFrame(step);
      this.changed();
    };
    requestAnimationFrame(step);
  }
}
