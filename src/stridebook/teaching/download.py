"""Read a download: which site named its files, who sent each, and what each defines."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path

import msgspec

from stridebook.errors import UserError
from stridebook.files import File, files_in, is_zip, opened, printable
from stridebook.teaching.course_file import Course
from stridebook.teaching.people import Directory, Student
from stridebook.teaching.roster import Roster
from stridebook.teaching.sent import SentFile, read_file
from stridebook.teaching.sites import PLAIN, SITES, Arrival, Origin, Site, site_called

CLUTTER = "is hidden, or was made by a tool"
Origins = dict[File, Origin | str]  # or why the file is nobody's work


@dataclass
class Download:
    """Every file is in `files`, or in `unused` with a cause that completes "The file ..."."""

    site: Site = PLAIN
    files: list[SentFile] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)
    code: dict[str, bytes] = field(default_factory=dict)  # by each file's `content`

    def open(self, upload: File) -> list[SentFile]:
        """Read one upload, which may be a zip of files. Their sender is filled in later."""
        nobody = Student("")
        try:
            files = opened(upload)
        except UserError as error:
            return [SentFile(upload.path, Origin(nobody, ()), upload.modified, str(error), True)]
        self.unused |= {file.path: CLUTTER for file in files if file.is_clutter}
        return [
            read_file(file, Origin(nobody, file.parts[len(upload.parts) :]), self.code)
            for file in files
            if not file.is_clutter
        ]

    def add(self, files: Sequence[SentFile], origin: Origin) -> None:
        for file in files:
            sent_as = file.origin.sent_as or origin.sent_as
            file.origin = msgspec.structs.replace(origin, sent_as=sent_as)
            self.files.append(file)


def read_download(
    source: Path, out: Path, course: Course, roster: Roster | None, site: Site | None
) -> Download:
    """Read a folder, a zip or one file. With no `site`, its names must have only one reading."""
    download = Download()
    own = [course.path, course.scores, *course.exercise_files, roster and roster.path]
    directory = Directory(roster.students if roster else [])
    found = _uploads(source, out, {path.resolve() for path in own if path}, directory, download)
    uploads = {file: download.open(file) for file in found}
    download.site, origins = (site, site.read(list(uploads))) if site else _only_site(list(uploads))
    others = {file: sent for file, sent in uploads.items() if file not in origins}
    is_wrapped = source.is_file() and not origins and _is_a_zipped_class(others, course, directory)
    for file in others:
        if download.site is PLAIN or file.holds_code or file.is_zip:
            origins[file] = PLAIN.origin(file.parts[1:] if is_wrapped else file.parts) or ""
        else:
            origins[file] = f"is not named as {download.site.title} names a student's"
    for file, sent in uploads.items():
        if isinstance(origin := origins[file], str):
            download.unused[file.path] = origin
        else:
            download.add(sent, origin)
    if not download.files:
        raise UserError(f"{source} holds no submissions.")
    place = str(source.resolve())
    newest: dict[str, int] = defaultdict(int)  # one file by itself says nothing of the others
    for each in download.files if source.is_dir() or is_zip(source) else []:
        key = each.origin.sender.key
        newest[key] = max(newest[key], each.origin.upload_number)
    for each in download.files:
        each.download, each.had_roster = place, bool(roster)
        each.came_with = newest[each.origin.sender.key]
    if not site:
        _require_not_a_class(download, course, directory)
    if roster:
        _consult(roster, directory, download.files)
    return download


def _uploads(
    source: Path, out: Path, own: Collection[Path], directory: Directory, download: Download
) -> Iterator[File]:
    # A site's folder for one student, or a file in that, may be given by itself.
    folder = printable((source if source.is_dir() else source.parent).resolve().name)
    is_a_students = any(s.has_telling_names and s.origin((folder, "a")) for s in SITES.values())
    if source.is_dir() and not folder.isdigit() and directory.called(folder):
        is_a_students = True
    for file in files_in(source, skip=out.resolve()):
        if file.is_clutter:
            download.unused[file.path] = CLUTTER
        elif source.is_dir() and (source / file.path).resolve() in own:
            download.unused[file.path] = "is one of the course's own"
        else:
            yield replace(file, parts=(folder, *file.parts)) if is_a_students else file


def _only_site(files: Sequence[File]) -> tuple[Site, Origins]:
    """Find the site that named every file of code. If no site named any, they are plain files."""
    code = [file for file in files if file.holds_code or file.is_zip] or files
    readings = {site: site.read(files) for site in SITES.values() if site is not PLAIN}
    named = {site: [f for f in code if f in found] for site, found in readings.items()}
    whole = [site for site in readings if code and len(named[site]) == len(code)]
    # A student's own file, inside a folder that a site has named, may be called anything.
    whole = [site for site in whole if site.has_telling_names] or whole
    if len(whole) == 1:
        return whole[0], readings[whole[0]]
    if not any(named.values()):
        return PLAIN, {}
    site = whole[0] if whole else next(site for site in named if named[site])
    other = next((file for file in code if file not in named[site]), None)
    conflict = f"but {other.path} is not" if other else f"and as {whole[1].title} does"
    raise UserError(
        f"{named[site][0].path} is named as {site.title} names files, {conflict}. Give --site "
        f"{site.name} if the download is from there, or --site plain if each top folder or file "
        "is one student's. `site` in the course file does the same."
    )


def _is_a_zipped_class(
    uploads: dict[File, list[SentFile]], course: Course, directory: Directory
) -> bool:
    """Tell a zip of a folder of students, which is read as that folder is."""
    tops = {file.parts[0] for file in uploads}
    answering = {
        file.parts[1:2]
        for file, sent in uploads.items()
        if any(each.named.intersection(course.names) for each in sent)
    }
    return len(tops) == 1 and len(answering) > 1 and not directory.called(min(tops))


def _require_not_a_class(download: Download, course: Course, directory: Directory) -> None:
    """`hw_1_20231001_ann.py` and `hw_1_20231002_bo.py` may be one Canvas user's, or a class."""
    senders = {file.origin.sender.key: file.origin.sender for file in download.files}
    sender, site = next(iter(senders.values())), download.site
    if len(senders) > 1 or site.has_telling_names:
        return
    listed, _ = site.find(sender, directory)
    if listed and not site.remark(sender, listed[0]):
        return
    for a, b in combinations(download.files, 2):
        is_a_copy = a.sent_as == b.sent_as and a.copy_number != b.copy_number
        if a.written.intersection(b.written, course.names) and not is_a_copy:
            as_a_class = "give the folder inside" if site is PLAIN else "give --site plain"
            raise UserError(
                f"{a.path} and {b.path} answer the same exercises. If both are from one student, "
                f"{sender.name}, give --site {site.name}. If they are different students', "
                f"{as_a_class}."
            )


def _consult(roster: Roster, directory: Directory, files: Sequence[SentFile]) -> None:
    """Refuse a roster that is for something else, and take the times from a worksheet."""
    senders = {file.origin.sender.key: file.origin.sender for file in files}
    listed = {key: site_called(s.site).find(s, directory) for key, s in senders.items()}
    if not any(students for students, _ in listed.values()):
        sender = next(iter(senders.values()))
        is_renumbered = sender.has_passing_id and directory.called(sender.name)
        if len(senders) > 2 or is_renumbered:
            raise UserError(
                f"None of the senders, such as {sender.name}, is on {roster.path} as the download "
                "names them. Is it the export for another class, or another assignment's worksheet?"
            )
    for file in files:
        students, is_group = listed[file.origin.sender.key]
        if roster.site.has_worksheet and (is_group or len(students) == 1):
            arrivals = [roster.arrivals[student.key] for student in students]
            told = next((each for each in arrivals if each.time or each.unread), arrivals[0])
            if file.origin.arrival == Arrival():
                file.origin.arrival = told
