// TypeScript must accept this, and refuse each line that follows `@ts-expect-error`.

import { type Body, load, requirements } from "./arguments.js";
import * as names from "./names.js";

declare const buffer: GPUBuffer;
declare const encoder: GPUCommandEncoder;

const { kernels, globals } = await load({ print: (text) => text.length });
const x = new Float32Array(4);
await kernels.saxpy.launch({ items: [4, 1] }, { a: 1, x: [1, 2], y: x });
await kernels.bump.launch({ groups: 1 });
await kernels.lengths.launch({ groups: 1 }, { maybe: null, text: "", spare: { buffer, offset: 4 }, out: [[0, 0, 0]] });
kernels.saxpy.encode(encoder, { groups: 1 }, { a: 1, x, y: buffer });

const body: Body = await globals.last.read();
const primes: bigint[] = await globals.primes.read();
globals.last.write({ ...body, place: x, flags: { ...body.flags, mode: "slow" } });
const features: never[] = requirements.requiredFeatures;

// @ts-expect-error
kernels.saxpy.launch({ items: 4 }, { a: 1, x });
// @ts-expect-error
kernels.saxpy.launch({ items: 4 }, { a: 1, x, y: x, z: 1 });
// @ts-expect-error
kernels.saxpy.launch({ items: 4 }, { a: 1n, x, y: x });
// @ts-expect-error
kernels.saxpy.launch({ items: 4 }, { a: 1, x, y: new Int32Array(4) });
// @ts-expect-error
kernels.saxpy.launch({ items: 4 }, { a: 1, x: null, y: x });
// @ts-expect-error
kernels.saxpy.launch({ items: 4, groups: 1 }, { a: 1, x, y: x });
// @ts-expect-error
kernels.saxpy.encode(encoder, { items: 4 }, { a: 1, x, y: x });
// @ts-expect-error
kernels.bump.launch({ groups: 1 }, { a: 1 });
// @ts-expect-error
globals.last.write({ ...body, flags: { ...body.flags, mode: "quick" } });
// @ts-expect-error
globals.primes.write(primes);

const odd = await names.load();
const valueOf = await odd.globals.__proto__.read();
const member: "__proto__" | "constructor" | 'a"b' | "\u2028" = valueOf.new;
const others = { valueOf, class: { 1: 2, "\udce9": 3, é: 4 }, "</script><!--": new Uint32Array(4) };
await odd.kernels.constructor.launch({ groups: 1 }, { toString: 1, ...others });
await odd.kernels['a `b`\\ "c"\n\u2028${d}'].launch({ groups: 1 }, { "__proto__\x01": 1 });
// @ts-expect-error
odd.kernels.constructor.launch({ groups: 1 }, others);
