"""Inputs and reference results for the kernels in programs/.

Scale 1 is a quick test. The amount of work grows about as the square of the scale (the
cube for matmul); 32 is a fair benchmark size.
"""

import hashlib
from itertools import pairwise

import numpy as np

from kernel_case import Arguments, Case, blank, cover

f32, i32, u32, u64 = np.float32, np.int32, np.uint32, np.uint64


def saxpy(scale: int) -> Case:
    rng = np.random.default_rng(1)
    n, a = 4000 * scale**2 + 3, f32(-1.75)
    # Longer than n: the spare items of the last group must leave the tail alone.
    x, y = rng.standard_normal((2, n + 256), f32)
    result = y.copy()
    result[:n] = float(a) * x[:n].astype(float) + y[:n]
    args: Arguments = {"n": u32(n), "a": a, "x": x.copy(), "y": y.copy()}
    return Case("saxpy", (cover(n, 256), 1, 1), (256, 1, 1), args, {"y": result}, 1e-6, 1e-6)


def ids(scale: int) -> Case:
    groups, size = (2 * scale + 3, 2 * scale + 2, 7), (8, 3, 2)
    extent = [g * s for g, s in zip(groups, size, strict=True)]
    z, y, x = np.indices(extent[::-1], u32).reshape(3, -1)
    columns: list[np.ndarray | int] = []
    positions: list[np.ndarray | int] = [x, y, z, 0]
    for at, count, width in zip(positions, (*groups, 1), (*size, 1), strict=True):
        columns += [at % width, width, at // width, at, count * width, count]
    columns.append(np.ravel_multi_index((z % size[2], y % size[1], x % size[0]), size[::-1]))
    records = np.empty((x.size, len(columns)), u32)
    for i, column in enumerate(columns):
        records[:, i] = column
    return Case("ids", groups, size, {"out": blank(records.shape, u32)}, {"out": records})


def reduce(scale: int) -> Case:
    rng = np.random.default_rng(3)
    n = 10_000 * scale**2 + 7
    data = np.rint(rng.normal(0, 1000, n)).astype(i32)
    stats = np.array([17, np.iinfo(i32).max, np.iinfo(i32).min], i32)
    result = np.array([17 + int(data.sum()), data.min(), data.max()], i32)
    args: Arguments = {"n": u64(n), "data": data, "stats": stats}
    return Case("reduce", (min(3 * scale**2, 2048), 1, 1), (256, 1, 1), args, {"stats": result})


def matmul(scale: int) -> Case:
    rng = np.random.default_rng(4)
    m, n, k = 64 * scale + 6, 128 * scale + 3, 48 * scale - 3
    a, b = rng.standard_normal((m, k), f32), rng.standard_normal((k, n), f32)
    c = (a.astype(float) @ b.astype(float)).astype(f32)
    args: Arguments = {"m": u32(m), "n": u32(n), "k": u32(k), "a": a, "b": b, "c": blank((m, n), f32)}
    return Case("matmul", (cover(n, 64), cover(m, 64), 1), (16, 16, 1), args, {"c": c}, 1e-5, 1e-6 * k)


def transpose(scale: int) -> Case:
    rng = np.random.default_rng(5)
    rows, cols = 64 * scale + 11, 96 * scale + 5
    src = rng.standard_normal((rows, cols), f32)
    args: Arguments = {"rows": u32(rows), "cols": u32(cols), "src": src, "dst": blank((cols, rows), f32)}
    return Case("transpose", (cover(cols, 32), cover(rows, 32), 1), (32, 8, 1), args, {"dst": src.T.copy()})


def softmax(scale: int) -> Case:
    rng = np.random.default_rng(6)
    rows, cols = 13 * scale, 333 * scale
    # The row offsets overflow or underflow exp unless the maximum is taken out.
    logits = (rng.normal(0, 3, (rows, cols)) + np.resize([-200, -120, 30, 120, 200], (rows, 1))).astype(f32)
    log_sums = np.logaddexp.reduce(logits.astype(float), axis=1)
    probs = np.exp(logits - log_sums[:, None])
    args: Arguments = {
        "cols": u32(cols),
        "logits": logits,
        "probs": blank(logits.shape, f32),
        "log_sums": blank(rows, f32),
    }
    expected = {"probs": probs.astype(f32), "log_sums": log_sums.astype(f32)}
    return Case("softmax", (rows, 1, 1), (128, 1, 1), args, expected, 5e-5, 1e-12)


def histogram(scale: int) -> Case:
    rng = np.random.default_rng(7)
    n, bias = 10_000 * scale**2 + 9, -20
    rgba = rng.integers(0, 256, (n, 4), np.uint8)
    rgba[rng.random(n) < 0.1, 3] = 0
    brightness = rgba[rgba[:, 3] != 0, :3] @ np.array([77, 150, 29]) // 256
    bins = rng.integers(0, 100, 256, u32)
    result = bins + np.bincount(np.clip(brightness + bias, 0, 255), minlength=256).astype(u32)
    args: Arguments = {"n": u32(n), "bias": i32(bias), "pixels": rgba.view(u32).ravel(), "bins": bins}
    return Case("histogram", (min(3 * scale**2, 2048), 1, 1), (192, 1, 1), args, {"bins": result})


def scan(scale: int) -> Case:
    rng = np.random.default_rng(8)
    n = 4096 * scale**2 + 301
    groups = cover(n, 1024)
    src = rng.integers(0, 1 << 20, n, u32)
    runs = np.pad(src, (0, groups * 1024 - n)).reshape(groups, 1024)
    dst = blank(runs.size, u32)
    dst[:n] = (runs.cumsum(axis=1) - runs).ravel()[:n]
    args: Arguments = {"n": u32(n), "src": src, "dst": blank(runs.size, u32), "totals": blank(groups, u32)}
    return Case("scan", (groups, 1, 1), (256, 1, 1), args, {"dst": dst, "totals": runs.sum(axis=1, dtype=u32)})


def nbody(scale: int) -> Case:
    rng = np.random.default_rng(9)
    n, dt, softening = 384 * scale + 21, f32(0.25), f32(0.125)
    bodies = np.hstack([rng.normal(0, 1, (n, 3)), rng.uniform(1, 3, (n, 1)) / n]).astype(f32)
    velocities = rng.normal(0, 0.1, (n, 3)).astype(f32)
    position, mass = bodies[:, :3].astype(float), bodies[:, 3].astype(float)
    after = velocities.astype(float)
    for start in range(0, n, 64):
        towards = position - position[start : start + 64, None]
        squared = np.einsum("ijk,ijk->ij", towards, towards) + float(softening) ** 2
        after[start : start + 64] += dt * np.einsum("ij,ijk->ik", mass / (squared * np.sqrt(squared)), towards)
    moved = np.column_stack([position + dt * after, mass])
    args: Arguments = {
        "n": u32(n),
        "dt": dt,
        "softening": softening,
        "bodies": bodies,
        "velocities": velocities,
        "moved": blank((n, 4), f32),
    }
    expected = {"velocities": after.astype(f32), "moved": moved.astype(f32)}
    return Case("nbody", (cover(n, 128), 1, 1), (128, 1, 1), args, expected, 2e-5, 5e-6)


def sha256(scale: int) -> Case:
    rng = np.random.default_rng(10)
    n = 500 * scale**2 + 1
    lengths = rng.integers(0, 59, n)
    lengths[:4] = 0, 55, 56, 200
    offsets = np.concatenate([[0], lengths.cumsum()]).astype(u32)
    # A whole number of words, for runtimes that size buffers that way.
    text = rng.bytes(4 * cover(int(offsets[-1]), 4))
    bounds = offsets.tolist()
    digests = b"".join(
        hashlib.sha256(text[start:end]).digest() if end - start <= 55 else bytes(32) for start, end in pairwise(bounds)
    )
    args: Arguments = {
        "n": u32(n),
        "text": np.frombuffer(text, np.uint8).copy(),
        "offsets": offsets,
        "digests": blank((n, 8), u32),
        "rejected": np.zeros(1, u32),
    }
    expected = {
        "digests": np.frombuffer(digests, ">u4").astype(u32).reshape(n, 8),
        "rejected": np.array([(lengths > 55).sum()], u32),
    }
    return Case("sha256", (cover(n, 128), 1, 1), (128, 1, 1), args, expected)


def mandelbrot(scale: int) -> Case:
    width, height, limit = 96 * scale + 5, 64 * scale + 3, 200
    left, top, step = f32(-2.2), f32(1.05), f32(3.1 / width)
    y, x = np.indices((height, width), float)
    c = (float(left) + float(step) * x + 1j * (float(top) - float(step) * y)).ravel()
    times = np.full(c.size, limit, u32)
    z, alive = c, np.arange(c.size)
    for steps in range(limit):
        stays = np.abs(z) <= 2
        times[alive[~stays]] = steps
        z, c, alive = z[stays], c[stays], alive[stays]
        z = z * z + c
    phase = (times[:, None].astype(int) + [0, 16, 32]) % 48
    rgba = np.full((times.size, 4), 255, np.uint8)
    rgba[:, :3] = 255 * (24 - np.abs(phase - 24)) // 24 * (times < limit)[:, None]
    shape = (height, width)
    args: Arguments = {
        "width": u32(width),
        "height": u32(height),
        "left": left,
        "top": top,
        "step": step,
        "limit": u32(limit),
        "times": blank(shape, u32),
        "image": blank(shape, u32),
    }
    expected = {"times": times.reshape(shape), "image": rgba.view(u32).reshape(shape)}
    return Case("mandelbrot", (cover(width, 16), cover(height, 16), 1), (16, 16, 1), args, expected, max_mismatch=0.01)


def _unit(v: np.ndarray) -> np.ndarray:
    return np.asarray(v / np.linalg.norm(v, axis=-1, keepdims=True))


def _intersect(origin: np.ndarray, direction: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per ray: the index of the nearest object (-1 for none), the distance and the normal."""
    which, best = np.full(len(origin), -1), np.full(len(origin), np.inf)
    normals = np.zeros_like(origin)

    def offer(index: int, distance: np.ndarray, valid: np.ndarray, normal: np.ndarray) -> None:
        wins = valid & (distance > 0) & (distance < best)
        which[wins], best[wins] = index, distance[wins]
        normals[wins] = np.broadcast_to(normal, origin.shape)[wins]

    def reach(distance: np.ndarray) -> np.ndarray:
        return np.asarray(origin + direction * distance[:, None])

    with np.errstate(divide="ignore", invalid="ignore"):
        t = -origin[:, 1] / direction[:, 1]
        offer(0, t, (direction[:, 1] < 0) & (np.hypot(*reach(t)[:, ::2].T) <= 6), np.eye(3)[1])
        for index, centre, radius in ((1, (0, 1, 0), 1), (2, (-1.9, 0.6, 0.8), 0.6)):
            b = 2 * ((origin - centre) * direction).sum(axis=1)
            discriminant = b * b - 4 * (((origin - centre) ** 2).sum(axis=1) - radius**2)
            t = (-b - np.sqrt(discriminant)) / 2
            offer(index, t, discriminant >= 0, (reach(t) - centre) / radius)
        for index, low, high in ((3, (1.4, 0, -0.7), (2.4, 1.3, 0.3)), (4, (-2.8, 0, -2.2), (-0.6, 2.2, -2))):
            for axis in range(3):
                for sign, corner in ((-1, low), (1, high)):
                    t = (corner[axis] - origin[:, axis]) / direction[:, axis]
                    point = reach(t)
                    on_face = np.delete((point >= low) & (point <= high), axis, 1).all(axis=1)
                    offer(index, t, on_face & (sign * direction[:, axis] < 0), sign * np.eye(3)[axis])
    return which, best, normals


def _radiance(origin: np.ndarray, direction: np.ndarray, bounces_left: int) -> np.ndarray:
    up = 0.5 + 0.5 * direction[:, 1:2]
    colour = (1 - up) + up * (0.3, 0.5, 1)
    which, distance, normal = _intersect(origin, direction)
    hit = which >= 0
    which, normal, direction = which[hit], normal[hit], direction[hit]
    point = origin[hit] + direction * distance[hit, None] + 1e-3 * normal

    albedo = np.array([(0.9, 0.9, 0.9), (0, 0, 0), (0.9, 0.2, 0.1), (0.1, 0.3, 0.9), (0, 0, 0)])[which]
    albedo[(which == 0) & (np.floor(point[:, ::2]).sum(axis=1) % 2 == 1)] = 0.2, 0.3, 0.2
    sun = _unit(np.array([-2.0, 4, 3]))
    lit = _intersect(point, np.broadcast_to(sun, point.shape))[0] < 0
    surface = albedo * (0.15 + 0.85 * lit * np.maximum(normal @ sun, 0))[:, None]

    share = np.array([0, 0.8, 0, 0, 0.6])[which]
    mirror = share > 0
    if bounces_left and mirror.any():
        reflected = direction - 2 * (direction * normal).sum(axis=1, keepdims=True) * normal
        surface[mirror] = share[mirror, None] * _radiance(point[mirror], reflected[mirror], bounces_left - 1)
    colour[hit] = surface
    return colour


def raytrace(scale: int) -> Case:
    width, height, angle = 80 * scale + 7, 48 * scale + 5, f32(0.4)
    y, x = np.indices((height, width)).reshape(2, -1) + 0.5
    view = np.column_stack([(x - width / 2) / height, (height / 2 - y) / height - 0.2, -np.ones_like(x)])
    sin, cos = np.sin(float(angle)), np.cos(float(angle))
    turn = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
    eye = np.broadcast_to(np.array([0, 1.8, 5]) @ turn, view.shape)
    image = _radiance(eye, _unit(view @ turn), 3).astype(f32).reshape(height, width, 3)
    args: Arguments = {"width": u32(width), "height": u32(height), "angle": angle, "image": blank(image.shape, f32)}
    groups = (cover(width, 16), cover(height, 8), 1)
    return Case("raytrace", groups, (16, 8, 1), args, {"image": image}, 1e-3, 1e-3, 0.002)
