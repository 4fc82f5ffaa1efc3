"""The natural classes of an inventory, each with its shortest description.

While classes are being listed, each is an integer with a bit for each label, so that `&` is
their intersection. Bit 0 is the word boundary.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.segments.inventory import Inventory

Values = tuple[str, ...]  # a description, such as ("+voice", "-nasal")
TRIVIAL = 3
"""So many classes come first, and say only what is a segment and what is the boundary."""


@dataclass(frozen=True, eq=False)
class NaturalClasses:
    """Classes in order of simplicity: fewest features first, then most members.

    The first three are `[]`, `#` and `[-word_boundary]`.

    Attributes:
        names: Each class in the notation.
        members: (classes, labels) Whether each label is in each class. Label 0 is `#`.
        sizes: (classes,) The number of features in each name. A complement has one more.
    """

    names: list[str]
    members: Array
    sizes: Array

    def __len__(self) -> int:
        return len(self.names)


def natural_classes(
    inventory: Inventory,
    tier: Array | None = None,
    features: Sequence[str] = (),
    complements: bool = False,
    *,
    most: int | None = None,
    telling: Array | None = None,
) -> NaturalClasses:
    """Every distinct class that feature values pick out.

    A class is named with its fewest features, and among those with the earliest in the table.

    Args:
        inventory: The segments and their features.
        tier: A mask over labels. Classes hold only these segments, if it is given.
        features: The features that may be used; by default all.
        complements: Whether to add classes such as `[^+nasal]`.
        most: List no more than this many, the simplest. Without it, too many are an error.
        telling: A mask over labels. A class of several features is left out if a simpler one has
            the same members among these segments.

    Returns:
        The classes, with their names and members.

    Example:
        >>> table = fsa.Inventory.of({"p": "-voice", "b": "+voice -nasal", "m": "+voice +nasal"})
        >>> fsa.natural_classes(table).names[3:]
        ['[+voice]', '[-voice]', '[+nasal]', '[-nasal]']
    """
    segments = _bits(~inventory.boundary if tier is None else tier & ~inventory.boundary)
    extensions = {
        sign + name: _bits(inventory.feature(name) == value) & (segments | 1)
        for name in features or inventory.features
        for sign, value in (("+", 1), ("-", -1))
    }
    found = {segments | 1: ("[]", 0), 1: ("#", 1), segments: ("[-word_boundary]", 1)}
    if most is None:
        room = limits.NATURAL_CLASSES
    else:
        room = (most // 2 if complements else most) - len(found)
    counted = segments | 1 if telling is None else _bits(telling) | 1
    for members, values in islice(_intersections(extensions, set(found), counted), max(room, 0)):
        found[members] = f"[{','.join(values)}]", len(values)
    if complements:
        for members, (name, size) in list(found.items())[TRIVIAL:]:
            if rest := segments & ~members:
                found.setdefault(rest, (f"[^{name[1:]}", size + 1))
    if most is None:
        cure = "use fewer features, or set redundant values to 0"
        limits.check(len(found), limits.NATURAL_CLASSES, "natural classes", cure)

    ranked = list(found)
    ranked[TRIVIAL:] = sorted(ranked[TRIVIAL:], key=lambda m: (found[m][1], -m.bit_count()))
    names, sizes = zip(*(found[members] for members in ranked), strict=True)
    return NaturalClasses(list(names), _masks(ranked, len(inventory) + 1), np.array(sizes))


def _intersections(
    extensions: dict[str, int], known: set[int], telling: int
) -> Iterator[tuple[int, Values]]:
    """Each new class with its description: those of one feature value, then of two, and so on.

    This is closure under intersection, breadth first, so a class's first description is shortest.
    `extensions` has the segments with each value. See `natural_classes` for `telling`.
    """
    order = {value: place for place, value in enumerate(extensions)}
    singles: dict[int, Values] = {}
    for value, members in extensions.items():
        if members and members not in known:
            singles.setdefault(members, (value,))
    yield from singles.items()
    seen = {0} | {members & telling for members in (*known, *singles)}
    level = singles
    while level:
        deeper: dict[int, Values] = {}
        for members, values in level.items():
            for others, added in singles.items():
                if (both := members & others) & telling not in seen:
                    seen.add(both & telling)
                    deeper[both] = tuple(sorted(values + added, key=order.__getitem__))
                    yield both, deeper[both]
        level = deeper


def _bits(mask: Array) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def _masks(classes: Iterable[int], labels: int) -> Array:
    """The (classes, labels) matrix of the integers' bits."""
    size = labels // 8 + 1
    packed = np.frombuffer(b"".join(bits.to_bytes(size, "little") for bits in classes), np.uint8)
    return np.unpackbits(packed.reshape(-1, size), axis=1, count=labels, bitorder="little") > 0
