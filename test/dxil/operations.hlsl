// What Microsoft's compiler makes of this shows the emulator what each operation of DXIL means.
// test/cli/dxil_emulator.py has the results, from HLSL's manual. DXC 1.8.2502 made the two modules beside it:
//
//   dxc -T cs_6_0 -Qstrip_reflect -Fo operations_6_0.dxil operations.hlsl
//   dxc -T cs_6_6 -Qstrip_reflect -denorm preserve -Fo operations_6_6.dxil operations.hlsl

cbuffer Parameters : register(b0) { uint2 inputs_pointer; uint2 results_pointer; uint2 cells_pointer; uint seven; };
RWByteAddressBuffer inputs : register(u1);
RWByteAddressBuffer results : register(u2);
RWByteAddressBuffer cells : register(u3);

static const uint primes[5] = {2, 3, 5, 7, 11};
groupshared uint tile[48];
groupshared uint total;

static uint next;
void put(uint value) { results.Store(next, value); next += 4; }
void put(int value) { put(asuint(value)); }
void put(bool value) { put(value ? 1u : 0u); }
void put(float value) { put(asuint(value)); }
void put(uint64_t value) { put(uint(value)); put(uint(value >> 32)); }
void put(double value) { uint low, high; asuint(value, low, high); put(low); put(high); }

[numthreads(4, 3, 4)]
void main(uint3 item : SV_GroupThreadID, uint3 group : SV_GroupID, uint3 place : SV_DispatchThreadID,
          uint index : SV_GroupIndex) {
    next = 512 * (48 * group.y + index);
    uint2 words = inputs.Load2(16 * index);
    float2 floats = asfloat(inputs.Load2(16 * index + 8));
    uint a = words.x, b = words.y;
    float x = floats.x, y = floats.y;

    put(item.x); put(item.y); put(item.z); put(group.y); put(place.y); put(index); put(seven);

    put(countbits(a)); put(reversebits(a)); put(firstbitlow(a)); put(firstbithigh(a)); put(firstbithigh(asint(a)));
    put(min(a, b)); put(max(a, b)); put(min(asint(a), asint(b))); put(max(asint(a), asint(b))); put(mad(a, b, seven));
    put(a << b); put(asint(a) >> b); put(a / (b | 1)); put(asint(a) % asint(b | 2));
    uint64_t wide = uint64_t(a) * b;
    put(wide); put(countbits(wide)); put(firstbithigh(wide));

    put(abs(x)); put(saturate(x)); put(round(x)); put(floor(x)); put(ceil(x)); put(trunc(x)); put(frac(x));
    put(min(x, y)); put(max(x, y)); put(sqrt(abs(x))); put(mad(x, y, -1.0f)); put(x * y);
    put(isnan(x)); put(isinf(x)); put(isfinite(x)); put(f32tof16(x)); put(f16tof32(a));
    put(fma(double(y), asdouble(a, 0x3ff00000), 1.0l));

    put(WaveGetLaneIndex()); put(WaveGetLaneCount()); put(WaveIsFirstLane()); put(WaveReadLaneFirst(a));
    put(WaveReadLaneAt(a, WaveGetLaneIndex() ^ 3)); put(WaveActiveBallot(a & 1).x); put(WaveActiveBallot(a & 1).y);
    put(WaveActiveAnyTrue(index == 40)); put(WaveActiveAllTrue(index < 40));
    put(WaveActiveCountBits(a & 1)); put(WavePrefixCountBits(a & 1));

    uint own[5];
    for (uint step = 0; step < 5; ++step) own[(step + a) % 5] = primes[(step + b) % 5];
    put(own[2]);
    if (index == 0) total = 0;
    tile[index] = a;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(total, b);
    GroupMemoryBarrierWithGroupSync();
    put(tile[47 - index]); put(total);

    cells.InterlockedAdd(0, a);
    cells.InterlockedAnd(4, a | 0xff00);
    cells.InterlockedOr(8, a & 0xff00);
    cells.InterlockedXor(12, a + group.y);
    cells.InterlockedMin(16, asint(a));
    cells.InterlockedMax(20, asint(a));
    cells.InterlockedMin(24, a);
    cells.InterlockedMax(28, a);
    uint before;
    cells.InterlockedExchange(32, seven, before);
    cells.InterlockedCompareExchange(36, 1000, seven, before);
#if __SHADER_TARGET_MINOR >= 6
    cells.InterlockedAdd64(40, inputs.Load<uint64_t>(16 * index));
#endif
    // The approximations, which are compared more loosely.
    next = 512 * (48 * group.y + index) + 448;
    float z = float(index + 1) / 64;
    put(sin(z)); put(cos(z)); put(tan(z)); put(asin(z)); put(acos(z)); put(atan(z)); put(sinh(z)); put(cosh(z));
    put(tanh(z)); put(exp2(z)); put(log2(z)); put(rsqrt(z)); put(dot(float3(z, 2, 3), float3(z, z, 1)));
}
