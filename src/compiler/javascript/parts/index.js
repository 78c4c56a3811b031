// ---- What the module exports. Its types describe each name.

import { description, source } from "./description.js";
import { checkDevice, checked, openDevice } from "./device.js";
import { Global } from "./globals.js";
import { Kernel } from "./kernel.js";
import { KernelError, Session } from "./session.js";
import { checkKeys, readOnlyTable } from "./values.js";

export { KernelError };
export const wgsl = source;
export const requirements = description.requirements;

export function requestDevice(options = {}) {
  return openDevice(requirements, options);
}

export async function load(options = {}) {
  checkKeys(options, ["device", "print", "logBytes"], "the options of load");
  const device = options.device ?? (await requestDevice());
  checkDevice(device, requirements);
  const session = await checked(device, () => new Session(device, description.block, options));
  const shader = await checked(device, () => device.createShaderModule({ code: source }));
  const kernels = await Promise.all(description.kernels.map((kernel) => Kernel.compile(session, shader, kernel)));
  const globals = description.globals.map((global) => new Global(session, global));
  return Object.freeze({
    device,
    kernels: readOnlyTable(kernels),
    globals: readOnlyTable(globals),
    wait: () => session.run(),
    destroy() {
      session.destroy();
      if (options.device == null) device.destroy();
    },
  });
}
