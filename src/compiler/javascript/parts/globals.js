// ---- Exported globals

import { roundUp } from "./device.js";
import { bytesOf, decodeValue, encodeValue, show } from "./values.js";

/** A constant has its `content` in the description. A variable has an `offset` in the block, and whole words there. */
export class Global {
  #session;
  #description;

  constructor(session, description) {
    this.#session = session;
    this.#description = description;
    this.name = description.name;
  }

  async read() {
    const { layout, offset, content } = this.#description;
    if (offset === undefined) return decodeValue(layout, bytesOf(content.padEnd(layout.size, "\0")), 0);
    return this.#session.run((submission) => {
      const bytes = submission.copyOut(this.#session.globals, offset, layout.size);
      return () => decodeValue(layout, bytes(), 0);
    });
  }

  write(value) {
    const { layout, offset } = this.#description;
    const place = `global ${show(this.name)}`;
    if (offset === undefined) throw new TypeError(`${place} is constant`);
    this.#session.checkAlive();
    const bytes = new Uint8Array(roundUp(layout.size, 4));
    encodeValue(layout, value, bytes, 0, place);
    this.#session.device.queue.writeBuffer(this.#session.globals, offset, bytes);
  }
}
