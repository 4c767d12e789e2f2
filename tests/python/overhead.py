"""Prints what the harness adds to a call, by timing kernels that do nothing."""

import ulpgate

IDLE = {
    # Each is right on that length.
    "returns": ("sort", 1, lambda x: x),
    "fills out": ("sort", 0, lambda x, out: None),
}

for arrays in ("numpy", "torch", "jax"):
    for way, (op, n, kernel) in IDLE.items():
        if (arrays, way) == ("jax", "fills out"):
            continue
        idle = {"idle": ulpgate.Variant(kernel, caveat="It does nothing.")}
        options = {"dtype": "f32", "order": "total", "input": "normal", "ftz": "on", "rounds": 5}
        rows = ulpgate.run(op, idle, arrays=arrays, variant="idle", n=n, **options).rows
        times = rows["time_ns"] / 1000
        print(f"{arrays}, {way}: {times.median():.2f} us, and {times.max():.2f} in the worst round")
