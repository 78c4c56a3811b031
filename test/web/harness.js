// What the tests in the browser share, and what test/runner/web.py calls there.

function textOf(value) {
  const plain = (_, part) => (typeof part === "bigint" ? `${part}n` : ArrayBuffer.isView(part) ? [...part] : part);
  return JSON.stringify(value, plain);
}

export function equal(found, expected) {
  if (textOf(found) !== textOf(expected)) throw new Error(`found ${textOf(found)}, expected ${textOf(expected)}`);
}

/** `action` must throw or reject with an error of this class, whose message ends so. Gives the error. */
export async function fails(action, type, ending) {
  try {
    await action();
  } catch (error) {
    if (error.constructor === type && error.message.endsWith(ending)) return error;
    throw new Error(`found ${error.stack}\nexpected ${type.name}: ...${ending}`);
  }
  throw new Error(`nothing was thrown; expected ${ending}`);
}

export function bufferOf(device, array) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: array.byteLength, usage });
  device.queue.writeBuffer(buffer, 0, array);
  return buffer;
}

export async function contentOf(device, buffer, Type) {
  const copy = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return new Type(copy.getMappedRange());
}

/** Just after Chromium has started, it may have no adapter yet. */
export async function awaitAdapter() {
  for (let tries = 0; tries < 100 && !(await navigator.gpu.requestAdapter()); ++tries) {
    await new Promise((resume) => setTimeout(resume, 100));
  }
}

let sharedDevice;

/** One with all that the adapter has, for the modules that are not about devices. */
async function anyDevice() {
  if (sharedDevice) return sharedDevice;
  const adapter = await navigator.gpu.requestAdapter();
  const requiredLimits = {};
  for (const limit in adapter.limits) if (limit.startsWith("max")) requiredLimits[limit] = adapter.limits[limit];
  return (sharedDevice = await adapter.requestDevice({ requiredFeatures: ["subgroups"], requiredLimits }));
}

/** What Tint says against a module, warnings included. */
export async function validate(path) {
  const { wgsl } = await import(path);
  const device = await anyDevice();
  device.pushErrorScope("validation");
  const { messages } = await device.createShaderModule({ code: wgsl }).getCompilationInfo();
  await device.popErrorScope();
  return messages.map(({ type, lineNum, message }) => `${type} at line ${lineNum}: ${message}`);
}

/** An argument is a number, or the class of a typed array and its bytes in base 64. Gives those bytes afterwards. */
export async function launch(path, kernel, groups, given) {
  let printed = "";
  const module = await (await import(path)).load({ device: await anyDevice(), print: (text) => (printed += text) });
  const valueOf = (value) =>
    value.type ? new globalThis[value.type](Uint8Array.fromBase64(value.bytes).buffer) : value;
  const args = Object.entries(given).map(([name, value]) => [name, valueOf(value)]);
  await module.kernels[kernel].launch({ groups }, Object.fromEntries(args));
  module.destroy();
  const arrays = args.filter(([, value]) => ArrayBuffer.isView(value));
  return {
    printed,
    arrays: Object.fromEntries(arrays.map(([name, { buffer }]) => [name, new Uint8Array(buffer).toBase64()])),
  };
}

/** Runs the first tests of a module of `kzig test`, as src/cli/gpu_tests.cpp does. Gives the outcome of each. */
export async function runZigTests(path, count) {
  const module = await (await import(path)).load({ device: await anyDevice() });
  const state = module.globals.kzig_test_state;
  const fresh = await state.read();
  const outcomes = [];
  for (let index = 0; index < count; ++index) {
    state.write({ ...fresh, index });
    await module.kernels.kzig_test.launch({ groups: 1 });
    outcomes.push((await state.read()).outcome);
  }
  module.destroy();
  return outcomes;
}
