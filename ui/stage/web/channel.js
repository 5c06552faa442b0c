// The line to Python: one request in flight, the latest value wins, and the last value is always sent.

import { Lane } from "./lane.js";

const RETRY_MS = 2000;

/** @typedef {{name: string, value?: number[], index?: number, text?: string, held?: boolean}} StageEvent */

/** Requests are numbered across pages, since Python ignores any number that it has passed. */
let count = 0;

/** @type {{ring?: Function}} the setter that has Streamlit run the whole page */
export const bell = {};

export class Channel {
  /** @param {string} url of the lane @param {(data: ArrayBuffer) => void} answered called with the lane's replies */
  constructor(url, answered) {
    this.attempt = 0;
    /** @type {StageEvent[]} */
    this.queue = [];
    this.flying = this.epoch = null;
    this.version = 0;
    /** Streamlit hands over a new setter with every reply. */
    this.toFragment = null;
    this.lane = new Lane(url, answered, (request) => request === this.flying && this.post(bell.ring));
  }

  get idle() {
    return !this.flying && !this.queue.length;
  }

  /** @param {string} name */
  awaits(name) {
    return [...(this.flying?.events ?? []), ...this.queue].some((event) => event.name === name);
  }

  /** @param {StageEvent} event */
  send(event) {
    const last = this.queue.at(-1);
    if (last?.held && last.name === event.name && last.index === event.index) this.queue.pop();
    this.queue.push(event);
    this.flush();
  }

  flush() {
    if (this.flying || this.closed || !this.queue.length) return;
    this.flying = { id: ++count, epoch: this.epoch, seen: this.version, events: this.queue.splice(0, 50) };
    this.post(this.lane.take(this.flying) ? null : this.toFragment);
  }

  /** Sends the request one of Streamlit's ways, if given one, and again to the whole page until it is answered. */
  post(setStateValue) {
    setStateValue?.("request", { ...this.flying, attempt: ++this.attempt });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.post(bell.ring), RETRY_MS);
  }

  /**
   * @param {{epoch: string, version: number, ack: number}} reply
   * @param {string} address the view last shown, which a restarted server has lost
   */
  receive(reply, address) {
    const restarted = this.epoch !== null && reply.epoch !== this.epoch;
    Object.assign(this, { epoch: reply.epoch, version: reply.version });
    count = Math.max(count, reply.ack);
    if (restarted) this.queue.unshift({ name: "restore", text: address }, ...(this.flying?.events ?? []));
    if (restarted || reply.ack === this.flying?.id) {
      clearTimeout(this.timer);
      this.flying = null;
    }
    this.lane.open();
    this.flush();
  }

  close() {
    this.closed = true;
    clearTimeout(this.timer);
    this.lane.close();
  }
}
