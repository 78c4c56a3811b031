import { equal, fails } from "./harness.js";
import { KernelError, load, requestDevice, requirements } from "./requirements.js";

const ONE = { groups: 1 };

async function plainDevice(descriptor) {
  return (await navigator.gpu.requestAdapter()).requestDevice(descriptor);
}

export async function a_device_gets_what_the_module_needs() {
  equal(requirements.requiredFeatures, ["subgroups"]);
  equal(requirements.requiredLimits, { maxStorageBuffersPerShaderStage: 9 });
  const requiredLimits = { maxComputeWorkgroupStorageSize: 20000, maxStorageBuffersPerShaderStage: 1 };
  const device = await requestDevice({ requiredLimits });
  equal(device.limits.maxComputeWorkgroupStorageSize, 20000);
  const out = [0];
  await (await load({ device })).kernels.lanes.launch(ONE, { at: 0, out });
  equal(out, [4]);
  device.destroy();
}

export async function a_device_that_lacks_it_is_refused() {
  const advice = "; request it with this module's requirements";
  await fails(async () => load({ device: await plainDevice() }), Error, `'subgroups', which the device lacks${advice}`);
  const device = await plainDevice({ requiredFeatures: ["subgroups"] });
  await fails(() => load({ device }), Error, `but the device has 8${advice}`);
}

export async function a_lost_device_and_a_destroyed_module_fail() {
  const device = await plainDevice(requirements);
  const module = await load({ device });
  const out = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
  const launch = () => module.kernels.lanes.launch(ONE, { at: 0, out });
  await launch();
  device.destroy();
  equal(/lost/.test((await fails(launch, Error, "")).message), true);
  module.destroy();
  await fails(launch, Error, "the module has been destroyed");
}

/** SwiftShader's waves are fit, so the test leaves the word that a kernel would. */
export async function unfit_waves_fail_a_launch() {
  const offset = Number(/waveError: (\d+)/.exec(await (await fetch("./requirements.js")).text())[1]);
  const device = await requestDevice();
  let globals;
  device.createBuffer = (descriptor) => (globals = GPUDevice.prototype.createBuffer.call(device, descriptor));
  const module = await load({ device });
  device.queue.writeBuffer(globals, offset, Uint32Array.of(1));
  await fails(module.wait, KernelError, "the device does not fill its waves with the items of a group in order");
  await module.wait();
  device.destroy();
}
