// Evaluates the sums and products that Python sends for whatever follows a handle. See ui/scenes/live.py.

/** @typedef {number | null | (number | null)[] | {op: string, of?: Live[], name?: string, index?: number}} Live */
/** @typedef {{variable: (name: string) => number[], grid: (name: string) => any}} Scope */

/** Applies `f` entry by entry, repeating an argument that has one entry. */
function broadcast(f, a, b) {
  const size = a.length === 1 ? b.length : a.length;
  const out = new Array(size);
  for (let i = 0; i < size; i++) out[i] = f(a[a.length === 1 ? 0 : i], b[b.length === 1 ? 0 : i]);
  return out;
}

/** The cell of sorted `ticks` that holds `value`, and how far along it the value lies (NaN outside). */
function locate(ticks, value) {
  let [low, high] = [0, ticks.length - 1];
  if (!(value >= ticks[low] && value <= ticks[high])) return [0, NaN];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (ticks[middle] <= value) low = middle;
    else high = middle;
  }
  return [low, (value - ticks[low]) / (ticks[high] - ticks[low] || 1)];
}

const between = (a, b, t) => (t === 0 ? (a ?? NaN) : (a ?? NaN) * (1 - t) + (b ?? NaN) * t);

/** The height of a drawn curve or surface. */
function ride(grid, x, y) {
  const [i, s] = locate(grid.x, x);
  const along = (row) => between(row?.[i], row?.[i + 1], s);
  if (!grid.y) return along(grid.z);
  const [j, t] = locate(grid.y, y);
  return between(along(grid.z[j]), along(grid.z[j + 1]), t);
}

/** @param {Live} live @param {Scope} scope @returns {number[]} */
export function evaluate(live, scope) {
  if (live === null || typeof live === "number") return [live ?? NaN];
  if (Array.isArray(live)) return live.includes(null) ? live.map((value) => value ?? NaN) : live;
  if (live.op === "variable") {
    const values = scope.variable(live.name);
    return live.index == null ? values : [values[live.index]];
  }
  const parts = live.of.map((part) => evaluate(part, scope));
  if (live.op === "+") return broadcast((a, b) => a + b, ...parts);
  if (live.op === "*") return broadcast((a, b) => a * b, ...parts);
  if (live.op === "join") return parts.flat();
  const grid = scope.grid(live.name);
  return broadcast((x, y) => ride(grid, x, y), parts[0], parts[1] ?? [0]);
}

/** @param {Live[]} coordinates one for each axis @param {Scope} scope @returns {number[][]} one for each point */
export function points(coordinates, scope) {
  const axes = coordinates.map((live) => evaluate(live, scope));
  const size = axes.find((axis) => axis.length !== 1)?.length ?? 1;
  const list = new Array(size);
  for (let i = 0; i < size; i++) list[i] = axes.map((axis) => axis[axis.length === 1 ? 0 : i]);
  return list;
}

/**
 * The variables and grids that these values read. An array is replaced whenever it changes, so comparing two such lists
 * tells whether anything must be worked out again.
 * @param {Live[]} lives @param {Scope} scope @returns {any[]}
 */
export function inputs(lives, scope) {
  return lives.flatMap((live) => {
    if (!live?.op) return [];
    if (live.op === "variable") return [scope.variable(live.name)];
    return [...(live.op === "ride" ? [scope.grid(live.name)] : []), ...inputs(live.of, scope)];
  });
}

/** @param {any[]} a @param {any[] | undefined} b */
export const same = (a, b) => a.length === b?.length && a.every((item, i) => item === b[i]);
