// The stage's own websocket, which is much quicker than Streamlit's. The other end is ui/stage/lane.py.

/** So that a host which refuses or cuts the socket is not pestered. */
const REOPEN_MS = 20000;

export class Lane {
  /**
   * @param {string} url
   * @param {(data: ArrayBuffer) => void} answered
   * @param {(request: object) => void} declined called with a request that must go through Streamlit after all
   */
  constructor(url, answered, declined) {
    Object.assign(this, { url: url.replace(/^http/, "ws"), answered, declined });
    this.socket = this.asked = null;
    this.nextTry = 0;
  }

  open() {
    if (this.socket || performance.now() < this.nextTry) return;
    this.nextTry = performance.now() + REOPEN_MS;
    const end = (data) => {
      const request = this.asked;
      this.asked = null;
      if (data?.byteLength) this.answered(data);
      else if (request) this.declined(request);
    };
    this.socket = Object.assign(new WebSocket(this.url), {
      binaryType: "arraybuffer",
      onmessage: ({ data }) => end(data),
      onclose: () => end((this.socket = null)),
    });
  }

  /** @param {object} request @returns {boolean} whether it was taken. A socket that has gone silent takes no more. */
  take(request) {
    if (this.asked || this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify((this.asked = request)));
    return true;
  }

  close() {
    if (this.socket) Object.assign(this.socket, { onmessage: null, onclose: null }).close();
  }
}
