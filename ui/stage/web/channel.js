// The line to Python: one request in flight, the latest value wins, and the last value is always sent.

const RETRY_MS = 2000;

/** @typedef {{name: string, value?: number[], index?: number, text?: string, held?: boolean}} StageEvent */

export class Channel {
  constructor() {
    this.client = Math.random().toString(36).slice(2);
    this.count = 0;
    this.attempt = 0;
    /** @type {StageEvent[]} */
    this.queue = [];
    this.flying = null;
    this.epoch = null;
    /** Streamlit hands over a new setter with every reply. */
    this.setStateValue = null;
  }

  get idle() {
    return !this.flying && !this.queue.length;
  }

  /** @param {StageEvent} event */
  send(event) {
    const last = this.queue.at(-1);
    if (last?.held && last.name === event.name && last.index === event.index) this.queue.pop();
    this.queue.push(event);
    this.flush();
  }

  flush() {
    if (this.flying || !this.queue.length) return;
    this.flying = { id: `${this.client}-${++this.count}`, events: this.queue.splice(0, 50) };
    this.post();
  }

  /** Repeats until answered; Python ignores a request that it has already seen. */
  post() {
    this.setStateValue("request", { ...this.flying, epoch: this.epoch, attempt: ++this.attempt });
    this.timer = setTimeout(() => this.post(), RETRY_MS);
  }

  /**
   * @param {{epoch: string, ack: string}} reply
   * @param {string} address the view last shown, which a restarted server has lost
   */
  receive(reply, address) {
    const restarted = this.epoch !== null && reply.epoch !== this.epoch;
    this.epoch = reply.epoch;
    if (restarted) this.queue.unshift({ name: "restore", text: address }, ...(this.flying?.events ?? []));
    if (restarted || reply.ack === this.flying?.id) this.close();
    this.flush();
  }

  close() {
    clearTimeout(this.timer);
    this.flying = null;
  }
}
