"""Where discs go: close to those that they are linked with, and clear of each other."""

import numpy as np

from toolkit._util.arrays import Floats, totals
from toolkit.core.links import Links

_MOST_ARRANGED = 300  # discs placed by their links; the rest go in rings around them


def disc_centres(radii: Floats, between: Links, gap: float, seed: int) -> Floats:
    """Centres for discs that do not overlap, with strongly linked ones close together."""
    order = np.argsort(-radii, kind="stable")
    pieces = between.components()
    main = pieces == totals(pieces, radii**2, len(radii)).argmax()
    central = radii[order] > radii.max() / np.where(main[order], 12, 2)
    central &= central.cumsum() <= _MOST_ARRANGED
    core, rest = order[central], order[~central]
    centres = np.zeros((len(radii), 2))
    centres[core] = _packed(radii[core] + gap / 2, between.among(core), seed)
    reach = (np.hypot(*centres[core].T) + radii[core]).max()
    centres[rest] = _rings(radii[rest] + gap / 8, reach + gap / 2)
    return centres


def _packed(radii: Floats, between: Links, seed: int) -> Floats:
    """The best of a few tries at pulling discs together along their links while they push each other off."""
    k = len(radii)
    if k == 1:
        return np.zeros((1, 2))
    strength = np.zeros((k, k))
    strength[between.sources, between.targets] = between.weights
    strength = (strength + strength.T) / (strength.max() or 1)
    shares = strength / strength.sum(1, keepdims=True).clip(1e-300)
    apart = radii[:, None] + radii
    yields = (radii**2 / (radii[:, None] ** 2 + radii**2)) * (1 - np.eye(k))  # the smaller disc gives way
    tries = np.random.default_rng(seed).normal(size=(max(1, min(24, 12_000 // k**2)), k, 2)) @ [1, 1j]
    size = np.sqrt((radii**2).sum())
    for _ in range(12):  # smoothing along links gathers related discs before they can block each other
        tries = (tries + tries @ shares.T) / 2
        tries -= tries.mean(1, keepdims=True)
        tries *= size / np.abs(tries).mean(1, keepdims=True).clip(1e-9)
        tries += size / 50 * np.exp(2.4j * np.arange(k))
    for heat in np.r_[np.linspace(1, 0, 150), np.zeros(40)]:
        tries += heat * (0.15 * (tries @ shares.T - tries * shares.sum(1)) - 0.03 * tries.real)
        tries -= heat * 0.045j * tries.imag  # pages are wider than tall
        gaps = tries[:, :, None] - tries[:, None]
        lengths = np.abs(gaps) + 1e-9
        tries += 0.8 * (gaps * (yields * (apart / lengths - 1).clip(0))).sum(2)
    lengths = np.abs(tries[:, :, None] - tries[:, None]) + np.diag(2 * radii)
    stretch = (apart / lengths).max((1, 2))  # which removes any overlap that is left
    best = (stretch * ((strength + strength.mean() / 4 + 1e-9) * lengths).sum((1, 2))).argmin()
    centres = np.column_stack([tries[best].real, tries[best].imag]) * stretch[best]
    centres -= np.average(centres, 0, radii**2)
    return np.asarray(centres @ np.linalg.eigh(centres.T @ centres)[1][:, ::-1])


def _rings(radii: Floats, reach: float) -> Floats:
    """Centres for discs, largest first, in rings beyond some distance from the origin."""
    centres, start = np.zeros((len(radii), 2)), 0
    while start < len(radii):
        distance = reach + radii[start]
        widths = 2 * np.arcsin(radii[start : start + int(np.pi * distance / radii[-1])] / distance)
        widths = widths[widths.cumsum() <= 2 * np.pi]
        turns = widths.cumsum() - widths / 2 - widths.sum() / 2
        centres[start : start + len(turns)] = distance * np.column_stack([np.cos(turns), np.sin(turns)])
        reach, start = distance + radii[start], start + len(turns)
    return centres
