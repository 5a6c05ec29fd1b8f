"""Turn a folder that an earlier release graded into today's. Nothing else knows those formats.

The first two releases kept no students' files. So their marks are *carried over*: each stands as it
is until its file is given again, and `reuse_results` then spares that file a second judgement.
"""

from collections.abc import Sequence

import msgspec

from stridebook.errors import UserError
from stridebook.owned import OwnedFiles
from stridebook.teaching.copying import pairs_among
from stridebook.teaching.course_file import Course
from stridebook.teaching.gradebook import Gradebook, stored_code
from stridebook.teaching.migrate import first_release, second_release
from stridebook.teaching.solutions import published
from stridebook.teaching.store import Store
from stridebook.teaching.term import FILE, Term


class _Versioned(msgspec.Struct):
    version: int = 1


def open_term(ours: OwnedFiles, store: Store) -> Term:
    """Read the term in a folder, whichever release wrote it. A new folder has an empty one."""
    path = ours.root / FILE
    if not path.exists():
        return second_release.converted(first_release.take_over(ours), ours.root, store.seed)
    try:
        data = path.read_bytes()
        version = msgspec.json.decode(data, type=_Versioned).version
        if version == 1:
            old = msgspec.json.decode(data, type=second_release.OldTerm)
            term = second_release.converted(old, ours.root, store.seed)
        else:
            term = msgspec.json.decode(data, type=Term)
    except msgspec.DecodeError as error:
        raise UserError(
            f"{path} is not a term's marks that this release can read ({error}). "
            "Upgrade, or choose another --out."
        ) from None
    if version < 3:
        _find_pairs(term, store)
        term.version = 3
    ours.adopt([FILE])
    return term


def _find_pairs(term: Term, store: Store) -> None:
    """Compare the stored answers. Earlier versions noted only submissions that were identical."""
    book = Course()
    for sheet in term.sheets.values():
        work = [(record, stored_code(record, store)) for record in sheet.records if record.files]
        names = dict.fromkeys(name for record in sheet.records for name in record.marks)
        solutions = {n: published(book, n) if n in book.exercises else "" for n in names}
        sheet.pairs = pairs_among(work, solutions)


def reuse_results(books: Sequence[Gradebook], store: Store) -> list[str]:
    """Let the verdicts behind a carried-over mark stand, if its file is given again unchanged.

    Returns what the instructor should be told of that.
    """
    notices = []
    for book in books:
        carried = {path: r for r in book.sheet.records if r.is_carried_over for path in r.files}
        again = [(a, carried[a.file.path]) for a in book.attempts if a.file.path in carried]
        second_release.recover_timeout(book, again)
        if count := first_release.copy_verdicts(book, again, store):
            notices.append(
                f"{count} of the files for {book.title} have the answers that the first release "
                "judged, and keep its verdicts. --regrade gives this release's."
            )
    return notices
