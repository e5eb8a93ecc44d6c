"""The one loop over letters: from proofs to editions, printing those that must be."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import batched

from appraisal.base.storage import digest
from appraisal.letters.cache import LetterCache
from appraisal.letters.pdf.printer import Printer
from appraisal.letters.proofs import Proof
from appraisal.records.edition import Editions

# Taking a whole batch through each stage keeps that stage in the processor's cache, which saves
# about a quarter of the time.
_BATCH = 50
_MOST_PROBLEMS = 20


def batches[T](items: Iterable[T]) -> Iterator[list[T]]:
    return map(list, batched(items, _BATCH, strict=False))


def issue(
    proofs: Iterable[Proof], printer: Printer, cache: LetterCache | None = None
) -> Iterator[Editions]:
    """A batch at a time. Raises what kept any letter from being printed."""
    for batch in batches(proofs):
        hashes = {p.person.id: _known(p, cache) for p in batch}
        pdfs = printer.pdfs([proof for proof in batch if not hashes[proof.person.id]])
        for person, _, edition in batch:
            if pdf := pdfs.get(person.id):
                hashes[person.id] = cache.add(edition.content, pdf) if cache else digest(pdf)
        yield {
            person.id: edition if edition.sha256 else replace(edition, sha256=hashes[person.id])
            for person, _, edition in batch
        }
        if len(printer.remarks.problems) >= _MOST_PROBLEMS:
            break
    printer.remarks.stop_on_problems()


def _known(proof: Proof, cache: LetterCache | None) -> str:
    """The hash of its PDF, if that need not be printed."""
    edition = proof.edition
    if cache and proof.is_carried:
        cache.carry(edition)
    return edition.sha256 or (cache.find(edition.content) if cache else "")
