"""Weighted finite-state models of words: segments, the constraint notation, machines, scoring."""

from fsa.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "errors": "ConvergenceWarning InputError LimitError Notice",
        "formats.exports": "export_grammar export_openfst",
        "formats.features": "read_features",
        "formats.grammars": "read_constraints read_grammar read_projections read_rules",
        "formats.modelfile": "load",
        "formats.wordlists": "read_lexicon stream_lexicon",
        "machines.openfst": "symbol_table",
        "models.divider": "Divider",
        "models.grammar": "Grammar",
        "models.model": "Model",
        "models.pdfa": "Factor",
        "notation.constraints": "Constraint Tier",
        "notation.parser": "natural_class",
        "pictures.diagrams": "draw_constraints draw_factor draw_model",
        "pictures.plots": "plot_observed plot_weights save_picture",
        "segments.classes": "natural_classes",
        "segments.inventory": "Inventory",
        "segments.lexicon": "Lexicon",
    },
)


def __dir__() -> list[str]:
    return __all__
