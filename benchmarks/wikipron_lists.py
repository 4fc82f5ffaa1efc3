"""WikiPron's lists as teachers and tests of diphthongs, and of the onsets that all agree on."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

import fsa
from fsa.arrays import Array
from fsa.division.sounds import FRICATIVE, GLIDE, LATERAL, RHOTIC, STOP
from fsa.division.words import as_segments
from fsa.segments.ipa import VOWELS
from maxent.division.evidence import Evidence
from maxent.division.prior import Teacher
from maxent.languages.catalogue import find_list

MARKING = """bcl_latn_narrow bel_cyrl_narrow ben_beng_dhaka_broad ceb_latn_narrow ces_latn_narrow
cym_latn_nw_broad deu_latn_broad enm_latn_broad est_latn_broad eus_latn_broad fax_latn_broad
fro_latn_broad fry_latn_broad glg_latn_narrow haw_latn_broad hrx_latn_broad ido_latn_broad
izh_latn_broad klj_latn_narrow lao_laoo_narrow lat_latn_clas_broad lim_latn_broad ltz_latn_broad
nep_deva_narrow nld_latn_broad por_latn_bz_narrow ron_latn_broad sga_latn_broad slk_latn_broad
sme_latn_broad spa_latn_la_narrow stq_latn_broad tam_taml_broad tgl_latn_narrow tha_thai_broad
ukr_cyrl_narrow vot_latn_broad""".split()  # noqa: SIM905
"""One list of each language that marks its diphthongs often, and seldom leaves the mark off."""
WITHOUT = """bul_cyrl_narrow epo_latn_broad fra_latn_broad hbs_latn_broad hun_latn_narrow
hye_armn_e_broad kat_geor_broad kor_hang_narrow mkd_cyrl_narrow nci_latn_broad pol_latn_broad
tur_latn_broad vol_latn_narrow yor_latn_broad""".split()  # noqa: SIM905
"""Languages whose adjacent vowels are two syllables, by their usual descriptions."""
ASIDE = "ces eus fry kat lao ltz mkd nep sga tam tur vot yor".split()  # noqa: SIM905
"""These had no say in the pairs' cues but one, though they had in the test of a whole list."""
WITH_ONSETS = "eus_latn_broad", "por_latn_po_broad", "ron_latn_broad", "spa_latn_la_broad"
"""Those of `OnsetList` that teach. Italian and Galician only test."""

_WORDS, _SAMPLE = 15_000, 1_500  # of each list; and the pairs of those that teach
_PAIRS, _ONSETS = 20, 250  # what each kind of list counts for, beside the 500 of a syllabified list
_NON_SYLLABIC = re.compile("[\u032f\u0311]")


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of one list's distinct words, in random order. `name` is the language's code."""

    name: str
    words: list[str]

    @classmethod
    def read(cls, name: str) -> Self:
        lines = find_list(name).path().read_text("utf-8").splitlines()
        words = sorted({unicodedata.normalize("NFD", line.split("\t")[1]) for line in lines})
        chosen = np.random.default_rng(0).permutation(len(words))[:_WORDS]
        return cls(name.partition("_")[0], [words[i] for i in chosen])


class OnsetList(Sample):
    """A language in which a single consonant, or an obstruent and a liquid, begins a syllable."""

    @cached_property
    def evidence(self) -> Evidence:
        """Those junctions, with the break straight after the vowel. Glides, tl and dl vary."""
        evidence = Evidence.of(fsa.Lexicon(self.words, written="ipa"), None, None)
        every, sounds = evidence.cues.candidates(evidence.divisions.batch), evidence.cues.sounds
        first, last = every.batch.labels[every.lefts + 1], every.batch.labels[every.rights - 1]
        sizes, sonority, coronal = every.rights - every.lefts - 1, sounds.sonority, sounds.coronal
        is_stop = (sonority[first] == STOP) & ~sounds.has("delayed_release")[first]
        is_obstruent = is_stop | ((sonority[first] == FRICATIVE) & ~coronal[first])
        is_liquid = (sonority[last] == RHOTIC) | ((sonority[last] == LATERAL) & ~coronal[first])
        singles = np.flatnonzero((sizes == 1) & (sonority[first] != GLIDE))[:5_000]
        clusters = np.flatnonzero((sizes == 2) & is_obstruent & is_liquid)[:1_000]
        chosen = every.take(np.append(singles, clusters))
        counts = np.bincount(chosen.starts, minlength=len(chosen)).astype(float)
        return replace(evidence, divisions=chosen, counts=counts)

    @cached_property
    def teachers(self) -> list[Teacher]:
        """What they teach."""
        return [Teacher.of(self.evidence, np.arange(len(self.evidence.divisions.lefts)), _ONSETS)]


class PairList(Sample):
    """A list whose non-syllabic marks are taken off, to be predicted."""

    @cached_property
    def evidence(self) -> Evidence:
        """The cues of the words without marks, and the right choice at each pair of vowels."""
        plain = [_NON_SYLLABIC.sub("", word) for word in self.words]
        evidence = Evidence.of(fsa.Lexicon(plain, written="ipa"), None, None)
        reader = evidence.encoding.reader
        words, breaks = as_segments(reader.attempt([*map(_with_hiatus, self.words)]).batch, reader)
        every = evidence.cues.candidates(words)
        pairs = every.take(np.flatnonzero(every.joinable))
        counts = (np.isin(pairs.places, breaks) != pairs.joined).astype(float)
        return replace(evidence, divisions=pairs, counts=counts)

    @cached_property
    def teachers(self) -> list[Teacher]:
        """What its pairs teach, if some of them are diphthongs."""
        pairs = np.arange(len(self.evidence.counts) // 2)[:_SAMPLE]
        return [Teacher.of(self.evidence, pairs, _PAIRS)] if self.evidence.shows_diphthongs else []

    @property
    def versions(self) -> list[Evidence]:
        """The one way in which it is written."""
        return [self.evidence]

    def accuracy(self, joined: Array) -> float:
        """The per cent of the words with adjacent vowels that get their number of syllables.

        Args:
            joined: Whether each pair of `evidence` is taken for one nucleus.
        """
        pairs = self.evidence.divisions
        owners = pairs.owners[pairs.joined]
        errors = np.bincount(owners, joined - self.evidence.counts[pairs.joined])
        return 100 * float(np.mean(errors[np.unique(owners)] == 0))


def _with_hiatus(word: str) -> str:
    """A word without its marks, and with `.` between the vowels of two syllables.

    A non-syllabic vowel goes with a nucleus before it, or else with the next.
    """
    found, has_nucleus = [], False
    for before, segment in pairwise(["#", *word.split()]):
        has_nucleus &= before[0] in VOWELS
        if segment[0] in VOWELS and not _NON_SYLLABIC.search(segment.partition("\u0361")[0]):
            found += ["."] * has_nucleus
            has_nucleus = True
        found.append(_NON_SYLLABIC.sub("", segment))
    return " ".join(found)


def pair_lists() -> list[PairList]:
    """Every list."""
    return [PairList.read(name) for name in (*MARKING, *WITHOUT)]
