// ---- Launches

import { checkOverlaps, memoryOf } from "./buffers.js";
import { bufferWith } from "./device.js";
import { checkKeys, encodeValue, fieldOf, isList, mismatch, show } from "./values.js";

/** The three counts of groups. */
function groupsOf(grid, groupSize, mostGroups, place) {
  checkKeys(grid, ["items", "groups"], place);
  const { items, groups } = grid;
  if ((items === undefined) === (groups === undefined)) {
    throw new TypeError(`${place}: expected exactly one of 'items' and 'groups'`);
  }
  const sizes = isList(items ?? groups) ? Array.from(items ?? groups) : [items ?? groups];
  if (sizes.length < 1 || sizes.length > 3) throw mismatch(place, "1 to 3 numbers", sizes);
  const wrong = sizes.findIndex((size) => !Number.isSafeInteger(size) || size < 0);
  if (wrong >= 0) throw mismatch(place, "a count", sizes[wrong]);
  return groupSize.map((perGroup, axis) => {
    const count = Math.ceil((sizes[axis] ?? 1) / (items === undefined ? 1 : perGroup));
    if (count <= mostGroups) return count;
    throw new RangeError(
      `${place}: ${count} groups along ${"xyz"[axis]} are too many; the device allows ${mostGroups}`,
    );
  });
}

export class Kernel {
  #session;
  #description;
  #layout;
  #pipeline;

  static async compile(session, shader, description) {
    const { device } = session;
    const entries = description.bindings.map((type, binding) => {
      return { binding, visibility: GPUShaderStage.COMPUTE, buffer: { type } };
    });
    const layout = device.createBindGroupLayout({ entries });
    const pipeline = await device.createComputePipelineAsync({
      label: description.name,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: shader, entryPoint: description.entryPoint },
    });
    return new Kernel(session, description, layout, pipeline);
  }

  constructor(session, description, layout, pipeline) {
    this.#session = session;
    this.#description = description;
    this.#layout = layout;
    this.#pipeline = pipeline;
    this.name = description.name;
    this.groupSize = Object.freeze([...description.groupSize]);
  }

  async launch(grid, args = {}) {
    const launch = this.#prepare(grid, args);
    await this.#session.run((submission) => {
      const resources = this.#dispatch(submission.encoder, launch, (buffer) => submission.adopt(buffer));
      const results = launch.memories
        .filter((memory) => memory.copyBack)
        .map((memory) => [memory, submission.copyOut(resources[memory.binding].buffer, 0, memory.size)]);
      return () => results.forEach(([memory, bytes]) => memory.copyBack(bytes()));
    });
  }

  encode(target, grid, args = {}) {
    this.#session.checkAlive();
    if (!(target instanceof GPUCommandEncoder || target instanceof GPUComputePassEncoder)) {
      throw mismatch(`kernel ${show(this.name)}`, "a GPUCommandEncoder or a GPUComputePassEncoder", target);
    }
    const launch = this.#prepare(grid, args);
    const lost = launch.memories.find((memory) => memory.copyBack);
    if (lost) throw new TypeError(`${lost.place}: expected a GPUBuffer, since 'encode' cannot copy an array back`);
    // Nothing tells when the commands are submitted, so the collector frees these buffers.
    this.#dispatch(target, launch, (buffer) => buffer);
  }

  /** Checks all that the caller gave, and lays out binding 0. */
  #prepare(grid, args) {
    const { parameters, groupSize, countsOffset, uniformBytes } = this.#description;
    const { limits } = this.#session.device;
    const kernel = `kernel ${show(this.name)}`;
    const groups = groupsOf(grid, groupSize, limits.maxComputeWorkgroupsPerDimension, `${kernel}, the grid`);
    const names = parameters.map(({ name }) => name).filter((name) => name !== null);
    checkKeys(args, names, `${kernel}, the arguments`);

    const uniforms = new Uint8Array(uniformBytes);
    const putWords = (offset, words) => uniforms.set(new Uint8Array(Uint32Array.from(words).buffer), offset);
    const memories = [];
    for (const parameter of parameters) {
      const { name, offset } = parameter;
      const place = `${kernel}, argument ${show(name)}`;
      const value = name === null ? null : fieldOf(args, name);
      if (value === undefined) throw new TypeError(`${place} of type '${parameter.type}' is missing`);
      if (parameter.binding) {
        const memory = memoryOf(parameter, value, limits, place);
        putWords(offset, memory.pointer);
        memories.push(memory);
      } else if (name !== null) {
        encodeValue(parameter.layout, value, uniforms, offset, place);
      }
    }
    checkOverlaps(memories, limits);
    putWords(countsOffset, groups);
    return { groups, uniforms, memories };
  }

  /** Gives what it bound. Each buffer that it makes goes through `keep`. */
  #dispatch(target, { groups, uniforms, memories }, keep) {
    const { device, globals } = this.#session;
    const upload = (usage, bytes) => ({ buffer: keep(bufferWith(device, usage, bytes)) });
    const resources = [
      upload(GPUBufferUsage.UNIFORM, uniforms),
      ...memories.map(
        (memory) => memory.range ?? upload(GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC, memory.bytes),
      ),
      ...(globals ? [{ buffer: globals }] : []),
    ];
    if (groups.includes(0)) return resources;

    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const pass = target instanceof GPUCommandEncoder ? target.beginComputePass({ label: this.name }) : target;
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, device.createBindGroup({ label: this.name, layout: this.#layout, entries }));
    pass.dispatchWorkgroups(...groups);
    if (pass !== target) pass.end();
    return resources;
  }
}
