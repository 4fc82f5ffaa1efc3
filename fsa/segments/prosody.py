"""Stress and tone as features, so that constraints and tiers can name them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from fsa.arrays import Array
from fsa.segments.segment import PRIMARY, SECONDARY, Segment, pitches, tone_name

STRESS_FEATURES: dict[str, Callable[[int | None], bool]] = {
    "stress": lambda stress: stress in (PRIMARY, SECONDARY),
    "mainstress": lambda stress: stress == PRIMARY,
}
# The levels are on Chao's scale, from 1 for the lowest pitch to 5 for the highest.
PITCH_FEATURES: dict[str, Callable[[list[int]], bool]] = {
    "high_tone": lambda levels: max(levels) >= 4,
    "low_tone": lambda levels: min(levels) <= 2,
    "rising_tone": lambda levels: levels[-1] > levels[0],
    "falling_tone": lambda levels: levels[-1] < levels[0],
}


def prosodic_features(segments: Sequence[Segment]) -> list[str]:
    """The features that tell apart the stresses and the tones of these segments."""
    features = list(STRESS_FEATURES) if any(s.stress is not None for s in segments) else []
    tones = sorted({segment.tone for segment in segments} - {""})
    if not tones:
        return features
    features += ["tone", *PITCH_FEATURES] if any(map(pitches, tones)) else ["tone"]
    names = list(map(tone_name, tones))
    # Where two tones would share a name, as ˥ and 5 would, each keeps its own spelling.
    spelled = (t if names.count(n) > 1 else n for t, n in zip(tones, names, strict=True))
    return features + sorted(f"tone_{name}" for name in spelled)


def prosodic_values(segments: Sequence[Segment], nuclei: Array, features: Sequence[str]) -> Array:
    """The (segments, features) values of stress and tone features, with 0 for any other feature.

    Args:
        segments: The segments.
        nuclei: Whether each is syllabic. One that is not, and bears nothing, is 0 throughout.
        features: The features' names.
    """

    def holds(segment: Segment, feature: str) -> bool | None:
        if feature in STRESS_FEATURES:
            return STRESS_FEATURES[feature](segment.stress)
        if feature in PITCH_FEATURES:
            levels = pitches(segment.tone)
            return bool(levels) and PITCH_FEATURES[feature](levels)
        if feature.startswith("tone_"):
            exact = f"tone_{segment.tone}"
            return feature == (exact if exact in features else f"tone_{tone_name(segment.tone)}")
        return bool(segment.tone) if feature == "tone" else None

    values = np.zeros((len(segments), len(features)), np.int8)
    for row, segment in enumerate(segments):
        if nuclei[row] or segment != segment.plain():
            values[row] = [{True: 1, False: -1, None: 0}[holds(segment, f)] for f in features]
    return values


def is_prosodic(feature: str) -> bool:
    """Whether a feature is one of those that `prosodic_features` makes."""
    return feature in (*STRESS_FEATURES, *PITCH_FEATURES, "tone") or feature.startswith("tone_")
