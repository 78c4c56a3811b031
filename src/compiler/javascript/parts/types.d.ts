// These merge with WebGPU's own types, and stand in for them in a project that has none.
declare global {
  interface GPUAdapter {}
  interface GPUDevice {}
  interface GPUBuffer {
    unmap(): undefined;
  }
  interface GPUCommandEncoder {}
  interface GPUComputePassEncoder {}
}

/** A buffer with the usage `STORAGE`, or a range of one in bytes. It is used in place. */
export type DeviceMemory = GPUBuffer | { buffer: GPUBuffer; offset?: number; size?: number };

/** A `Float16Array`, which older releases of TypeScript do not know. */
export interface HalfArray extends ArrayBufferView {
  readonly [Symbol.toStringTag]: "Float16Array";
}

/** What may be given for a value that is read back as `T`. A number may stand for a bigint, and a typed array for an array. */
export type Input<T> = T extends bigint
  ? bigint | number
  : T extends Uint8Array | number | string | boolean
    ? T
    : T extends readonly (infer Element)[]
      ? number extends T["length"]
        ? ArrayLike<Input<Element>>
        : { readonly [Index in keyof T]: Input<T[Index]> }
      : { readonly [Field in keyof T]: Input<T[Field]> };

/** Along x, y and z. What is left out is 1. */
export type Size = number | readonly [x: number, y?: number, z?: number];

/** Items are rounded up to whole groups. */
export type Grid = { items: Size; groups?: undefined } | { groups: Size; items?: undefined };

type Last<Arguments> = keyof Arguments extends never ? [args?: Record<string, never>] : [args: Arguments];
type Encodable<Arguments, Writable> = {
  [Name in keyof Arguments]: Name extends Writable ? Extract<Arguments[Name], DeviceMemory | null> : Arguments[Name];
};

export interface Kernel<Arguments, Writable = never> {
  readonly name: string;
  readonly groupSize: readonly [x: number, y: number, z: number];
  /**
   * Submits the launch at once, and resolves when it has ended. Arrays are copied in, and back if the kernel may write
   * them. After a panic it rejects with a `KernelError`, and copies nothing back.
   */
  launch(grid: Grid, ...args: Last<Arguments>): Promise<void>;
  /**
   * Adds the launch to commands that the caller submits. In a pass it sets the pipeline and bind group 0. The next
   * `wait`, `launch` or `read` of a variable after those commands reports its prints and its panic.
   */
  encode(
    target: GPUCommandEncoder | GPUComputePassEncoder,
    grid: Grid,
    ...args: Last<Encodable<Arguments, Writable>>
  ): void;
}

export interface Constant<T> {
  readonly name: string;
  read(): Promise<T>;
}

/** Reads and writes take their place after all that has been submitted. */
export interface Variable<T> extends Constant<T> {
  write(value: Input<T>): void;
}

export interface Module {
  readonly device: GPUDevice;
  readonly kernels: Kernels;
  readonly globals: Globals;
  /** Waits for all that has been submitted, shows its prints, and rejects with its first panic. */
  wait(): Promise<void>;
  /** Frees the globals, and the device if `load` requested it. */
  destroy(): void;
}

/** A panic. Only a device whose waves do not suit the kernel gives one without a place. */
export class KernelError extends Error {
  /** The message without the place. */
  readonly reason: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly item?: readonly [x: number, y: number, z: number];
  readonly group?: readonly [x: number, y: number, z: number];
}

/** The text of the shader. */
export const wgsl: string;

/** What a device needs beyond WebGPU's defaults, as `GPUAdapter.requestDevice` takes it. */
export const requirements: { requiredFeatures: Feature[]; requiredLimits: Record<string, number> };

/** A device with the `requirements`, with whatever else is asked for, and with the largest buffers that its adapter has. */
export function requestDevice(options?: {
  adapter?: GPUAdapter;
  requiredFeatures?: Iterable<string>;
  requiredLimits?: Record<string, number>;
}): Promise<GPUDevice>;

/** Compiles the kernels. Each call gives a module with globals of its own. */
export function load(options?: {
  /** By default, one from `requestDevice`. */
  device?: GPUDevice;
  /** Takes all that was printed since it was last called. By default, the console does. */
  print?: (text: string) => void;
  /** Room for that, in bytes; by default 256 KiB. Prints that do not fit are counted in a last line. */
  logBytes?: number;
}): Promise<Module>;

// The other declarations are not exported.
export {};
