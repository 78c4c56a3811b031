// The twin of nbody.zig.
#include "prelude.cuh"

constexpr u32 items = 128;

struct Vec {
  float x, y, z;

  DEVICE Vec operator+(Vec o) const { return {x + o.x, y + o.y, z + o.z}; }
  DEVICE Vec operator-(Vec o) const { return {x - o.x, y - o.y, z - o.z}; }
  DEVICE Vec operator*(float s) const { return {x * s, y * s, z * s}; }
};

struct Body {
  Vec position;
  float mass;
};

DEVICE Vec pull(Vec on, Body other, float softening) {
  Vec to = other.position - on;
  float inverse = 1 / sqrtf(to.x * to.x + to.y * to.y + to.z * to.z + softening * softening);
  return to * (other.mass * inverse * inverse * inverse);
}

extern "C" __global__ void nbody(u32 n, float dt, float softening, const Body* bodies, Vec* velocities,
                                 Body* moved) {
  __shared__ Body tile[items] __attribute__((aligned(16)));
  u32 i = global_id(0);
  Body body = bodies[lesser(i, n - 1)];

  Vec acceleration = {};
  for (u32 start = 0; start < n; start += items) {
    u32 j = start + item_id(0);
    tile[item_id(0)] = j < n ? bodies[j] : Body{};
    barrier();
    for (u32 k = 0; k < items; k++) acceleration = acceleration + pull(body.position, tile[k], softening);
    barrier();
  }
  if (i >= n) return;

  Vec velocity = velocities[i] + acceleration * dt;
  velocities[i] = velocity;
  moved[i] = {body.position + velocity * dt, body.mass};
}
