"""Parameter counts of n-gram and feature models as inventory, features and order grow."""

import itertools

import fsa
from benchmarks.common import table


def cells(features: int, order: int) -> list[object]:
    """The sizes of the factors of an inventory that has every combination of binary features."""
    signs = itertools.product("+-", repeat=features)
    inventory = fsa.Inventory.of(
        {f"s{i}": " ".join(f"{s}f{j}" for j, s in enumerate(row)) for i, row in enumerate(signs)}
    )
    return sizes(inventory, order)


def sizes(inventory: fsa.Inventory, order: int) -> list[object]:
    """Every (context, next symbol) cell, word edges included, in each kind of model."""
    count = len(inventory)
    ngram = (count + 1) * sum(count**length for length in range(order))
    shapes = (fsa.Factor((name,), order).shape(inventory) for name in inventory.features)
    return [
        count,
        len(inventory.features),
        order,
        f"{ngram:,}",
        f"{sum(a * b for a, b in shapes):,}",
    ]


def main() -> None:
    english = fsa.read_features("arpabet-binary")
    rows = [cells(features, 2) for features in (2, 4, 6, 9)] + [
        sizes(english, order) for order in range(1, 6)
    ]
    table(["segments", "features", "order", "n-gram", "feature PDFAs"], rows)


if __name__ == "__main__":
    main()
