// The twin of raytrace.zig.
#include "prelude.cuh"

struct Vec {
  float x, y, z;

  DEVICE Vec operator+(Vec o) const { return {x + o.x, y + o.y, z + o.z}; }
  DEVICE Vec operator-(Vec o) const { return {x - o.x, y - o.y, z - o.z}; }
  DEVICE Vec operator/(Vec o) const { return {x / o.x, y / o.y, z / o.z}; }
  DEVICE Vec operator*(float s) const { return {x * s, y * s, z * s}; }
};

DEVICE float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

DEVICE Vec unit(Vec v) {
  float length = sqrtf(dot(v, v));
  return v / Vec{length, length, length};
}

struct Ray {
  Vec origin, direction;

  DEVICE Vec at(float distance) const { return origin + direction * distance; }
};

struct Hit {
  float distance;
  Vec normal;
};

DEVICE bool hit_sphere(Vec centre, float radius, Ray ray, Hit& hit) {
  Vec to_centre = centre - ray.origin;
  float closest = dot(to_centre, ray.direction);
  float half_chord_sq = closest * closest - dot(to_centre, to_centre) + radius * radius;
  if (half_chord_sq < 0) return false;
  float distance = closest - sqrtf(half_chord_sq);
  if (distance <= 0) return false;
  hit = {distance, unit(ray.at(distance) - centre)};
  return true;
}

DEVICE bool hit_disc(float height, float radius, Ray ray, Hit& hit) {
  if (ray.direction.y >= 0) return false;
  float distance = (height - ray.origin.y) / ray.direction.y;
  Vec p = ray.at(distance);
  if (distance <= 0 || p.x * p.x + p.z * p.z > radius * radius) return false;
  hit = {distance, {0, 1, 0}};
  return true;
}

DEVICE float facing(bool entered, float direction) { return !entered ? 0.0f : direction < 0 ? 1.0f : -1.0f; }

DEVICE bool hit_box(Vec low, Vec high, Ray ray, Hit& hit) {
  Vec d = ray.direction, a = (low - ray.origin) / d, b = (high - ray.origin) / d;
  Vec entries = {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)};
  float distance = fmaxf(fmaxf(entries.x, entries.y), entries.z);
  if (distance <= 0 || distance > fminf(fminf(fmaxf(a.x, b.x), fmaxf(a.y, b.y)), fmaxf(a.z, b.z)))
    return false;
  Vec normal = {facing(entries.x == distance, d.x), facing(entries.y == distance, d.y),
                facing(entries.z == distance, d.z)};
  hit = {distance, unit(normal)};
  return true;
}

struct Shape {
  enum { sphere, disc, box } kind;
  // A centre, or the two corners of a box.
  Vec a, b;
  float radius;

  DEVICE bool hit(Ray ray, Hit& out) const {
    switch (kind) {
      case sphere: return hit_sphere(a, radius, ray, out);
      case disc: return hit_disc(a.y, radius, ray, out);
      default: return hit_box(a, b, ray, out);
    }
  }
};

struct Material {
  enum { matte, checker, mirror } kind;
  Vec colours[2];
  float share;
};

struct Object {
  Shape shape;
  Material material;
};

static __device__ const Object scene[] = {
    {{Shape::disc, {0, 0, 0}, {}, 6}, {Material::checker, {{0.9f, 0.9f, 0.9f}, {0.2f, 0.3f, 0.2f}}, 0}},
    {{Shape::sphere, {0, 1, 0}, {}, 1}, {Material::mirror, {}, 0.8f}},
    {{Shape::sphere, {-1.9f, 0.6f, 0.8f}, {}, 0.6f}, {Material::matte, {{0.9f, 0.2f, 0.1f}}, 0}},
    {{Shape::box, {1.4f, 0, -0.7f}, {2.4f, 1.3f, 0.3f}, 0}, {Material::matte, {{0.1f, 0.3f, 0.9f}}, 0}},
    {{Shape::box, {-2.8f, 0, -2.2f}, {-0.6f, 2.2f, -2}, 0}, {Material::mirror, {}, 0.6f}},
};

constexpr float ambient = 0.15f, lift = 1e-3f;
constexpr u32 max_bounces = 3;

DEVICE const Object* nearest(Ray ray, Hit& best) {
  const Object* found = nullptr;
  for (const Object& object : scene) {
    Hit hit;
    if (object.shape.hit(ray, hit) && (!found || hit.distance < best.distance)) {
      found = &object;
      best = hit;
    }
  }
  return found;
}

DEVICE Vec trace(Ray ray) {
  float weight = 1;
  for (u32 bounces = 0;; bounces++) {
    Hit hit;
    const Object* object = nearest(ray, hit);
    if (!object) {
      Vec white = {1, 1, 1};
      return (white + (Vec{0.3f, 0.5f, 1} - white) * (0.5f + 0.5f * ray.direction.y)) * weight;
    }

    const Material& material = object->material;
    Vec normal = hit.normal, point = ray.at(hit.distance) + normal * lift;
    if (material.kind == Material::mirror) {
      if (bounces == max_bounces) return {};
      weight *= material.share;
      ray = {point, ray.direction - normal * (2 * dot(ray.direction, normal))};
      continue;
    }

    i32 square = material.kind == Material::checker ? i32(floorf(point.x) + floorf(point.z)) & 1 : 0;
    Vec sun = unit({-2, 4, 3});
    float direct = nearest({point, sun}, hit) ? 0 : fmaxf(dot(normal, sun), 0);
    return material.colours[square] * (weight * (ambient + (1 - ambient) * direct));
  }
}

extern "C" __global__ void raytrace(u32 width, u32 height, float angle, Vec* image) {
  u32 x = global_id(0), y = global_id(1);
  if (x >= width || y >= height) return;

  float w = width, h = height;
  float across = (x + 0.5f - w / 2) / h, up = (h / 2 - y - 0.5f) / h;
  Vec back = {sinf(angle), 0, cosf(angle)}, right = {back.z, 0, -back.x};
  image[y * width + x] =
      trace({back * 5 + Vec{0, 1.8f, 0}, unit(right * across + Vec{0, up - 0.2f, 0} - back)});
}
