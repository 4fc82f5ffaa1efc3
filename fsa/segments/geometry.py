"""Features that act together: consonants and vowels, place, and the laryngeal node."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.errors import InputError
from fsa.segments.inventory import Inventory

NODES = {
    "place": ("labial", "coronal", "dorsal"),
    "laryngeal": ("voice", "spread_glottis", "constricted_glottis"),
}
_PLACE_IN_SPE = "coronal", "anterior", "back"
DETAILS = {
    "labial": "round labiodental",
    "coronal": "anterior distributed",
    "dorsal": "high low front back",
}
"""The articulators, each with the features that say more of it."""
_PLACE = " ".join([*DETAILS, *DETAILS.values(), "strident tense"])
_QUALITY = "high low front back tense atr rtr round labial"
_CORONAL = "anterior distributed strident delayed_release"
_OPENING = "delayed_release strident distributed labiodental"
_MANNER = f"consonantal sonorant continuant approximant lateral tap trill voice anterior {_OPENING}"
_SONORITY = "sonorant continuant approximant delayed_release"
_LARYNGEAL = "voice spread_glottis constricted_glottis"
# Under some features, what a change in one needs to take with it, and all that it may take. A rule
# has one result, and takes only the first. GEN offers pairs that are each other's nearest, and can
# take the second; a saved grammar rests on that column, so it never changes.
_FOLLOWERS = {
    "labial coronal dorsal": (_PLACE, f"{_PLACE} {_CORONAL} {_QUALITY}"),
    "anterior": ("distributed", _CORONAL),
    "distributed": ("", _CORONAL),
    "back front": ("back front", _QUALITY),
    "high low": ("high low tense", _QUALITY),
    "round": ("labial", _QUALITY),
    "tense atr rtr": ("", _QUALITY),
    "consonantal": ("", _MANNER),
    "sonorant": ("delayed_release", _MANNER),
    "continuant delayed_release": (_OPENING, _MANNER),
    "strident": ("delayed_release distributed", _MANNER),
    "approximant": (f"{_SONORITY} strident", _MANNER),
    "nasal": (f"{_SONORITY} voice strident lateral tap trill", _MANNER),
    "lateral": ("tap trill", _MANNER),
    "tap": (f"{_SONORITY} voice trill", _MANNER),
    "trill": ("tap", _MANNER),
    _LARYNGEAL: ("", _LARYNGEAL),
    "syllabic": ("", "consonantal tense long"),
    "stress mainstress": ("stress mainstress", ""),
    "aspirated breathy": ("spread_glottis", ""),
    "ejective implosive creaky": ("constricted_glottis", ""),
    "palatalized velarized pharyngealized": (f"dorsal {DETAILS['dorsal']}",) * 2,
    "labialized": ("labial round", ""),
}


def sounds(inventory: Inventory) -> Array:
    """(labels,) The segments, without the word's edge or a boundary, which has no features."""
    return inventory.values.any(axis=1) & ~inventory.boundary


def major_class(inventory: Inventory, letter: str) -> Array:
    """(labels,) The vowels for `V`, and all other segments for `C`."""
    try:
        vowels = inventory.vowels
    except InputError:
        if (consonantal := inventory.own_name("consonantal")) is None:
            raise
        vowels = inventory.feature(consonantal) <= 0
    return sounds(inventory) & (vowels if letter == "V" else ~vowels)


def features_under(inventory: Inventory, name: str) -> list[str]:
    """The table's features that a name stands for: one, or those of a node such as `place`."""
    if own := inventory.own_name(name):
        return [own]
    names = NODES.get(name.lower(), ())
    if name.lower() == "place" and not any(map(inventory.own_name, ("labial", "dorsal"))):
        names = _PLACE_IN_SPE
    if found := [own for own in map(inventory.own_name, names) if own]:
        return found
    if names:
        wanted = ", ".join(NODES[name.lower()])
        raise InputError(f"the table has no feature of {name}; add one of {wanted}")
    inventory.feature(name)  # refuses it, and names the nearest
    raise InputError(f"{name} is no feature of segments; name one of the table's")


def is_node(inventory: Inventory, name: str) -> bool:
    """Whether a name stands for a group of features."""
    return name.lower() in (*NODES, "segment") and inventory.own_name(name) is None


def values_under(inventory: Inventory, name: str) -> Array:
    """(labels,) What a variable ranges over, with 0 for a label that has no value.

    A feature has +1 and -1, and one that is never - is privative, so that lacking it is -1. A node
    has a number from 1 for each combination of its features, and `segment` one for each segment.
    """
    if name.lower() == "segment" and is_node(inventory, name):
        return (numbered(np.array(["", *inventory.written]))[0] + 1) * sounds(inventory)
    columns = np.column_stack([inventory.feature(f) for f in features_under(inventory, name)])
    if is_node(inventory, name):
        return (numbered(row_keys(columns > 0))[0] + 1) * sounds(inventory)
    values = columns[:, 0].astype(int) * ~inventory.boundary
    return values if (values < 0).any() else np.where(values > 0, 1, -1) * sounds(inventory)


def followers(inventory: Inventory, name: str, *, needed: bool = False) -> list[str]:
    """The table's features that may change when this one does, or only those that are `needed`."""
    found = (
        inventory.own_name(other)
        for leaders, (few, many) in _FOLLOWERS.items()
        if name in map(inventory.own_name, leaders.split())
        for other in (few if needed else many).split()
    )
    return list(filter(None, found))


def minimal_changes(inventory: Inventory, changing: Mapping[str, Array]) -> Array:
    """(labels, labels) The pairs of segments that differ in some features and in no more than that.

    Features are not independent: n has to lose [sonorant] with [nasal]. So a pair may also differ
    in the `followers` of a feature that changes, if neither has a closer partner in the table.

    Args:
        inventory: The segments.
        changing: For each of the features, the (labels, labels) pairs in which it may change.
    """
    values, features = inventory.values, inventory.features
    differs = values[:, None] != values  # (labels, labels, features)
    named = np.isin(features, list(changing))

    def with_followers(name: str) -> Array:
        own = np.isin(features, [name, *followers(inventory, name)])
        return differs[..., [features.index(name)]] & own

    # A feature of the table's own may come and go, as stress does with [syllabic].
    names = " ".join(f"{leaders} {many}" for leaders, (_, many) in _FOLLOWERS.items() if many)
    known = set(map(inventory.own_name, names.split()))
    is_own = ~np.isin(features, list(filter(None, known))) & ~named
    explained = ~differs | ((values[:, None] * values == 0) & is_own)
    allowed, is_led = explained.copy(), np.zeros(differs.shape[:2], bool)
    for name, pairs in changing.items():
        explained |= with_followers(name)
        allowed |= with_followers(name) & pairs[..., None]
        is_led |= differs[..., features.index(name)] & pairs
    possible = differs[..., named].any(axis=2) & explained.all(axis=2)
    possible[0] = possible[:, 0] = False
    gaps = differs[..., ~named].astype(int)
    back, front = map(inventory.own_name, ("back", "front"))
    if back in changing and front and front not in changing:
        # The partner of ɑ is æ and not central a, for those who name only [back].
        column = np.flatnonzero(~named).tolist().index(features.index(front))
        gaps[..., column] ^= differs[..., features.index(back)]
    distances = np.where(possible, gaps.sum(axis=2), len(features) + 1)
    targets = numbered(row_keys(values[:, named]))[0]  # (labels,) alike in the named features
    nearest = np.empty_like(distances)
    for target in np.unique(targets):
        nearest[:, targets == target] = distances[:, targets == target].min(axis=1, keepdims=True)
    is_closest = possible & (distances == nearest) & (distances == nearest.T)
    return is_closest & is_led & allowed.all(axis=2)
