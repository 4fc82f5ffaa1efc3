"""All the natural classes of an inventory, each with its shortest description."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsa import limits
from fsa.arrays import Array
from fsa.segments.inventory import Inventory


@dataclass(frozen=True, eq=False)
class NaturalClasses:
    """Classes in order of simplicity: fewest features first, then most members.

    `members[i]` is a mask over labels, `names[i]` its notation, `sizes[i]` its feature count.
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
) -> NaturalClasses:
    """Every distinct class that feature values pick out among the members of a tier.

    The first three are `[]`, `#` and `[-word_boundary]`. Only `features` are used, if any are
    given. A complement class counts as one feature more than the class it negates.
    """
    on_tier = ~inventory.boundary if tier is None else tier & ~inventory.boundary
    width = len(on_tier)
    segments = _bits(on_tier)
    values = [
        (sign + name, _bits(inventory.feature(name) == value) & (segments | 1))
        for name in features or inventory.features
        for sign, value in (("+", 1), ("-", -1))
    ]
    found = {segments | 1: ("[]", 0), 1: ("#", 1), segments: ("[-word_boundary]", 1)}
    # Breadth first, so that a class is first met with its fewest features.
    level: dict[int, tuple[int, ...]] = {segments | 1: ()}
    while level:
        deeper: dict[int, tuple[int, ...]] = {}
        for members, bundle in level.items():
            for index, (_, holders) in enumerate(values):
                if (both := members & holders) and both not in found:
                    deeper[both] = tuple(sorted((*bundle, index)))
                    found[both] = (
                        f"[{','.join(values[i][0] for i in deeper[both])}]",
                        len(bundle) + 1,
                    )
            _check(len(found))
        level = deeper
    if complements:
        for members, (name, size) in list(found.items())[3:]:
            if rest := segments & ~members:
                found.setdefault(rest, (f"[^{name[1:]}", size + 1))
        _check(len(found))
    ranked = list(found)
    ranked[3:] = sorted(ranked[3:], key=lambda members: (found[members][1], -members.bit_count()))
    packed = np.array([list(members.to_bytes(width // 8 + 1, "little")) for members in ranked])
    masks = np.unpackbits(packed.astype(np.uint8), axis=1, count=width, bitorder="little")
    names, sizes = zip(*(found[members] for members in ranked), strict=True)
    return NaturalClasses(list(names), masks.astype(bool), np.array(sizes))


def _bits(mask: Array) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def _check(count: int) -> None:
    limits.check(
        count,
        limits.NATURAL_CLASSES,
        "natural classes",
        "use fewer features, or set redundant values to 0",
    )
