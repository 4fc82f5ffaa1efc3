"""Features that act together: consonants and vowels, place, and the laryngeal node."""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array, numbered, row_keys
from fsa.errors import InputError
from fsa.segments.inventory import Inventory

NODES = {
    "place": ("labial", "coronal", "dorsal"),
    "laryngeal": ("voice", "spread_glottis", "constricted_glottis"),
}
_PLACE_IN_SPE = "coronal", "anterior", "back"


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
    return name.lower() in NODES and inventory.own_name(name) is None


def values_under(inventory: Inventory, name: str) -> Array:
    """(labels,) What a variable ranges over, with 0 for a label that has no value.

    A feature has +1 and -1, and one that is never - is privative, so that lacking it is -1. A node
    has a number from 1 for each combination of its features.
    """
    columns = np.column_stack([inventory.feature(f) for f in features_under(inventory, name)])
    if is_node(inventory, name):
        return (numbered(row_keys(columns > 0))[0] + 1) * sounds(inventory)
    values = columns[:, 0].astype(int) * ~inventory.boundary
    return values if (values < 0).any() else np.where(values > 0, 1, -1) * sounds(inventory)
