"""Fitting and evaluating models: tableaux, grammars, PDFAs, n-grams and word division."""

from fsa.lazy import exports

__getattr__, __all__ = exports(
    __name__,
    {
        "division.edges": "fit_edges",
        "division.fitting": "cross_validate_divisions fit_divisions",
        "english": "divide load_model",
        "evaluation.measures": "measures",
        "evaluation.ratings": "evaluate plot_ratings",
        "fitting.prior": "Prior",
        "formats.bias": "read_bias",
        "formats.downloads": "public_file",
        "formats.judgments": "read_judgments",
        "formats.ratings": "read_ratings",
        "formats.tableaux": "read_tableaux write_otsoft",
        "formats.typeset": "tableaux_html tableaux_latex",
        "induction.english": "learn_english",
        "induction.learner": "learn",
        "phonotactics.class_bigram": "fit_class_bigram",
        "phonotactics.grammar": "fit_grammar",
        "phonotactics.ngram": "fit_ngram",
        "phonotactics.pdfa": "fit_pdfa",
        "replications.allen": "replicate_allen",
        "replications.koirala": "replicate_koirala",
        "tableaux.fitting": "fit_tableaux",
        "tableaux.resampling": "bootstrap cross_validate",
        "tableaux.tableaux": "Tableaux",
    },
)


def __dir__() -> list[str]:
    return __all__
