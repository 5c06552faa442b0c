"""Seeded matrices whose rank is known, and answers from mpmath at 150 digits."""

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 150


def random_system(seed, spread=0):
    """Whole-number X of any shape and rank, with columns rescaled by up to 2^±spread, and y."""
    rng = np.random.default_rng(seed)
    n, d = rng.integers(1, 8), rng.integers(1, 6)
    inner = rng.integers(1, 6)
    x = rng.integers(-4, 5, (n, inner)) @ rng.integers(-2, 3, (inner, d))
    return x * 2.0 ** rng.integers(-spread, spread + 1, d), rng.integers(-9, 10, n).astype(float)


def precise(values):
    return mp.matrix(np.asarray(values).tolist())


def rounded(matrix):
    return np.array(matrix.tolist(), dtype=float)


def true_singular_values(x):
    return np.array([float(s) for s in mp.svd_r(precise(x), compute_uv=False) if s > 1e-100])


def true_pseudoinverse(x):
    u, sigma, vt = mp.svd_r(precise(x))
    return vt.T * mp.diag([1 / s if s > 1e-100 else 0 for s in sigma]) * u.T


def true_weights(x, y):
    return rounded(true_pseudoinverse(x) * precise(y))[:, 0]


def assert_same_weights(got, want, x, y, digits=10):
    """Each weight to its own size, so that a large one cannot hide a wrong small one."""
    floor = 1e-13 * np.abs(y).max() / np.where(x.any(axis=0), np.abs(x).max(axis=0), 1)
    assert (np.abs(got - want) <= 10.0**-digits * np.abs(want) + floor).all(), (got, want)
