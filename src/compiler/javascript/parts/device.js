// ---- Devices, and WebGPU's errors as exceptions

import { checkKeys, mismatch } from "./values.js";

/** `offer` is an adapter or a device. */
function checkOffer(offer, name, { requiredFeatures, requiredLimits }, advice) {
  for (const feature of requiredFeatures) {
    if (offer.features.has(feature)) continue;
    throw new Error(`the module needs the feature '${feature}', which the ${name} lacks${advice}`);
  }
  for (const [limit, needed] of Object.entries(requiredLimits)) {
    if (offer.limits[limit] >= needed) continue;
    throw new Error(`the module needs ${limit} of ${needed}, but the ${name} has ${offer.limits[limit]}${advice}`);
  }
}

export function checkDevice(device, requirements) {
  if (typeof device.createComputePipeline !== "function") throw mismatch("the option device", "a GPUDevice", device);
  checkOffer(device, "device", requirements, "; request it with this module's requirements");
}

export async function openDevice(requirements, options) {
  checkKeys(options, ["adapter", "requiredFeatures", "requiredLimits"], "the options of requestDevice");
  const gpu = globalThis.navigator?.gpu;
  if (!options.adapter && !gpu) throw new Error("there is no WebGPU here; a browser offers it only to secure pages");
  const adapter = options.adapter ?? (await gpu.requestAdapter({ powerPreference: "high-performance" }));
  if (!adapter) throw new Error("WebGPU found no adapter");
  checkOffer(adapter, "adapter", requirements, "");

  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize, ...options.requiredLimits };
  for (const [limit, needed] of Object.entries(requirements.requiredLimits)) {
    requiredLimits[limit] = Math.max(needed, requiredLimits[limit] ?? 0);
  }
  const requiredFeatures = [...requirements.requiredFeatures, ...(options.requiredFeatures ?? [])];
  return adapter.requestDevice({ requiredFeatures, requiredLimits });
}

/** Calls `action` at once, and rejects with the first error that it causes in WebGPU. */
export async function checked(device, action) {
  const filters = ["internal", "validation", "out-of-memory"];
  for (const filter of filters) device.pushErrorScope(filter);
  let result, scopes;
  try {
    result = action();
  } finally {
    scopes = filters.map(() => device.popErrorScope());
  }
  const error = (await Promise.all(scopes)).find(Boolean);
  if (error) throw new Error(`WebGPU: ${error.message}`, { cause: error });
  return result;
}

export function roundUp(number, step) {
  return Math.ceil(number / step) * step;
}

/** A buffer of at least `size` bytes, which starts with `content`. */
export function bufferWith(device, usage, content, size = content.length) {
  const buffer = device.createBuffer({ size: roundUp(Math.max(size, 1), 16), usage, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(content);
  buffer.unmap();
  return buffer;
}

/** Commands that the module submits itself, with the buffers that only they need. */
export class Submission {
  #device;
  #temporaries = [];
  #copies = [];

  constructor(device) {
    this.#device = device;
    this.encoder = device.createCommandEncoder();
  }

  adopt(buffer) {
    this.#temporaries.push(buffer);
    return buffer;
  }

  /** Encodes a copy for the host, from a multiple of 4. The result gives its bytes, once `finished` has resolved. */
  copyOut(buffer, offset, size) {
    const copy = this.#newCopy(roundUp(size, 4));
    this.encoder.copyBufferToBuffer(buffer, offset, copy, 0, copy.size);
    return () => new Uint8Array(copy.getMappedRange(), 0, size);
  }

  submit() {
    // A lost device claims that all its work is done. Only a mapping fails.
    if (this.#copies.length === 0) this.#newCopy(4);
    this.#device.queue.submit([this.encoder.finish()]);
  }

  async finished() {
    const mappings = this.#copies.map((copy) => copy.mapAsync(GPUMapMode.READ));
    try {
      await Promise.all([this.#device.queue.onSubmittedWorkDone(), ...mappings]);
    } catch (cause) {
      throw new Error(`the device was lost, or could not give its results: ${cause.message}`, { cause });
    }
  }

  destroy() {
    for (const buffer of this.#temporaries) buffer.destroy();
  }

  #newCopy(size) {
    const copy = this.#device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    this.#copies.push(copy);
    return this.adopt(copy);
  }
}
