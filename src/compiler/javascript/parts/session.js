// ---- A module on a device

import { Submission, bufferWith, checked } from "./device.js";
import { Listener } from "./status.js";
import { bytesOf } from "./values.js";

export class KernelError extends Error {
  name = "KernelError";

  /** `place` has those of `file`, `line`, `column`, `item` and `group` that are known. */
  constructor(reason, place = {}) {
    const { file, line, column, item, group } = place;
    const site = file === undefined ? "" : `${file}:${line}:${column}: `;
    const who = item === undefined ? "" : `item (${item.join(", ")}) of group (${group.join(", ")}) panicked: `;
    super(site + who + reason);
    Object.assign(this, { reason }, place);
  }
}

export class Session {
  #listener;
  #isDestroyed = false;

  /** `block` describes the block of globals, if the kernels bind one. */
  constructor(device, block, options) {
    this.device = device;
    if (!block) return;
    this.#listener = block.reports && new Listener(device, block, options);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.globals = bufferWith(device, usage, bytesOf(block.content), this.#listener?.end ?? block.size);
    this.#listener?.listen(device.queue, this.globals);
  }

  checkAlive() {
    if (this.#isDestroyed) throw new Error("the module has been destroyed");
  }

  /**
   * Submits what `encode` adds to a `Submission`, waits for it, and reports the prints and the panic of all work since
   * the last time. Unless there was a panic, it then calls the function that `encode` returned, and gives its result.
   */
  async run(encode) {
    this.checkAlive();
    const submission = new Submission(this.device);
    try {
      let conclude, report;
      await checked(this.device, () => {
        conclude = encode?.(submission);
        report = this.#listener?.collect(submission, this.globals);
        submission.submit();
      });
      await submission.finished();
      report?.();
      return conclude?.();
    } finally {
      submission.destroy();
    }
  }

  destroy() {
    this.#isDestroyed = true;
    this.globals?.destroy();
  }
}
