// Clocks inside the page. A wait runs from an input's own timeStamp to the presentation of a frame.

window.probe = (() => {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  // Element Timing tells when the frame that first painted an element was presented, so a speck stands for a frame.
  const awaited = new Map();
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) awaited.get(entry.identifier)?.(entry.renderTime);
  }).observe({ type: "element" });

  /** When the page as it is now reaches the screen. */
  function presented() {
    const [speck, id] = [document.createElement("div"), String(awaited.size)];
    speck.setAttribute("elementtiming", id);
    speck.style.cssText =
      "position:fixed;left:0;top:0;z-index:9999999;font:4px serif;pointer-events:none;contain:layout";
    speck.textContent = ".";
    document.documentElement.append(speck);
    return new Promise((resolve) => awaited.set(id, resolve)).finally(() => speck.remove());
  }

  /** The presentation after `test` last became true. It must stay true, as a new figure may resize the others. */
  async function once(test, patience) {
    let since = null;
    const check = () => (since = test() ? (since ?? { at: performance.now(), shown: presented() }) : null);
    const changes = new MutationObserver(check);
    changes.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["data-stage-ready", "data-stage-busy"],
    });
    const deadline = performance.now() + patience;
    try {
      while (!check() || performance.now() - since.at < 100) {
        if (!since && performance.now() > deadline) throw new Error(`nothing new within ${patience / 1000} s`);
        await nextFrame();
      }
      return await since.shown;
    } finally {
      changes.disconnect();
    }
  }

  /** The waits from the next input of one kind until each test holds. */
  async function after(kind, tests, patience) {
    const input = await new Promise((resolve) => addEventListener(kind, resolve, { capture: true, once: true }));
    return Promise.all(tests.map(async (test) => (await once(test, patience)) - input.timeStamp));
  }

  // A busy page receives several moves as one event. Each of them has waited, so each is counted.
  let [moves, counted] = [[], 0];
  for (const kind of ["pointerrawupdate", "pointermove"])
    addEventListener(kind, (event) => (moves = event.getCoalescedEvents().map((move) => move.timeStamp)), true);
  function newMoves() {
    const fresh = moves.filter((at) => at > counted);
    counted = Math.max(counted, ...fresh);
    return fresh;
  }

  /** Follows one drag on the stage. The function that it returns ends the watch, and gives the waits. */
  async function watchDrag() {
    const { Stage } = await import(document.querySelector('link[href$="/stage.js"]').href);
    const { send, receive } = Stage.prototype;
    const readouts = () =>
      [...document.querySelectorAll("[data-readout]")].map((node) => node.dataset.value + node.textContent).join();
    const [inputs, frames] = [[], []];
    let numbersFollow = false;
    const stamp = (what, chosen) => {
      const waiting = chosen.filter((input) => !input[what]);
      const shown = waiting.length && presented();
      for (const input of waiting) input[what] = shown;
    };

    // A mark that moves shows an input only if that input moved it, or Python has answered that input.
    const isMark = (record) => record.type === "childList" || record.target.dataset.mark;
    const marks = new MutationObserver(
      (records) =>
        records.some(isMark) &&
        stamp(
          "picture",
          inputs.filter((input) => input.number),
        ),
    );
    if (document.querySelector("[data-mark]"))
      marks.observe(document.querySelector(".stage-figures"), { subtree: true, attributeFilter: ["d"] });
    else marks.observe(document.querySelector(".stage-panel"), { subtree: true, childList: true });

    Stage.prototype.send = function (event) {
      if (event.held) inputs.push(...newMoves().map((at) => ({ at, event })));
      if (event.held && marks.takeRecords().some(isMark)) stamp("picture", inputs);
      return send.call(this, event);
    };
    Stage.prototype.receive = function (reply) {
      const [asked, before] = [this.channel.flying, readouts()];
      receive.call(this, reply);
      if (reply.ack !== asked?.id) return;
      numbersFollow ||= readouts() !== before;
      stamp("number", inputs.slice(0, inputs.findLastIndex((input) => asked.events.includes(input.event)) + 1));
    };
    moves = [];
    let frame = requestAnimationFrame(function tick(now) {
      frames.push(now);
      frame = requestAnimationFrame(tick);
    });

    return async (patience) => {
      await nextFrame();
      cancelAnimationFrame(frame);
      const deadline = performance.now() + patience;
      while (inputs.some((input) => !input.number) && performance.now() < deadline) await sleep(10);
      while (!inputs.at(-1)?.picture && !document.querySelector("[data-stage-ready]") && performance.now() < deadline)
        await sleep(10);
      Object.assign(Stage.prototype, { send, receive });
      marks.disconnect();
      if (inputs.some((input) => !input.number)) throw new Error(`no answer within ${patience / 1000} s`);
      const waits = (what) =>
        Promise.all(inputs.filter((input) => input[what]).map(async (input) => (await input[what]) - input.at));
      return {
        handle: inputs[0]?.event.name ?? "",
        picture: await waits("picture"),
        number: await waits("number"),
        frames: frames.slice(1).map((now, i) => now - frames[i]),
        numbers_follow: numbersFollow,
        message: document.querySelector(".stage-message").textContent,
      };
    };
  }

  /** The least that this browser can do: a dot that follows the pointer on an empty page. */
  function watchDot() {
    document.body.innerHTML = '<svg width="600" height="600"><circle r="6"/></svg>';
    const waits = [];
    addEventListener("pointerrawupdate", (event) => {
      document.querySelector("circle").setAttribute("transform", `translate(${event.clientX} ${event.clientY})`);
      const shown = presented();
      if (event.buttons) waits.push(...newMoves().map(async (at) => (await shown) - at));
    });
    return () => Promise.all(waits.splice(0));
  }

  /** Where to press on each handle in view; one data point stands for all. `at` is null if others cover it. */
  function handles() {
    const found = new Map();
    for (const node of document.querySelectorAll("[data-handle]:not([hidden])")) {
      const point = "small" in node.dataset;
      const name = point ? node.dataset.handle.replace(/-\d+$/, "") : node.dataset.handle;
      const key = `${node.closest("[data-figure]")?.dataset.figure ?? "slider"}: ${name}`;
      if (found.get(key)?.at) continue;
      const { left, top, width, height } = node.getBoundingClientRect();
      const slider = node.type === "range";
      const share = slider ? node.value / node.max : 0.5;
      const [x, y] = [left + 8 + share * (width - 16), top + height / 2];
      const spots = [
        [x, y],
        [x + 7, y],
        [x - 7, y],
        [x, y + 7],
        [x, y - 7],
      ];
      const at = spots.find((spot) => document.elementFromPoint(...spot) === node) ?? null;
      found.set(key, { key, name, point, at, sweep: slider ? width * (share < 0.5 ? 0.4 : -0.4) : 0 });
    }
    return [...found.values()];
  }

  const stageReady = () => Boolean(document.querySelector("[data-stage-ready]:not([data-stage-busy])"));

  /** What the baseline shows: its number, and the line and the dot that its two plots have drawn. */
  function baseline() {
    const [scatter, bowl] = document.querySelectorAll(".js-plotly-plot");
    return {
      number: document.querySelector('[data-testid="stMetricValue"]')?.textContent,
      line: scatter?.querySelector(".trace:nth-child(3) .js-line") && scatter._fullData[2].y[0],
      dot: bowl?._fullLayout?.scene?._scene?.glplot?.objects.length > 1 ? bowl._fullData[1].x[0] : null,
    };
  }
  const baselineReady = () => Object.values(baseline()).every((shown) => shown != null);

  return { once, after, watchDrag, watchDot, handles, stageReady, baseline, baselineReady };
})();
