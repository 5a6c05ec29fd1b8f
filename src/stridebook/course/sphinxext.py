"""The Sphinx extension that `_config.yml` loads: it adapts notebooks and wakes the widgets."""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from stridebook.course import colab, content, deck, pages, progress, search, trimming
from stridebook.timing import record
from stridebook.widgets.script import PROGRAMS, SCRIPT, STYLES, bundles_for

SHORT_CODE = 26  # characters; this many fit in a list on a phone
# Jupyter Book adds these to every page, for remote kernels, tabs, toggles and Sphinx's own search.
UNUSED_FILES = ("thebe", "sphinx-design", "design-tabs", "toggle", "sphinx_highlight")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", _add_widgets)
    app.connect("source-read", _adapt_notebook)
    app.connect("doctree-read", _mark_short_code)
    app.connect("doctree-read", _mark_columns)
    app.connect("doctree-read", _skip_sphinxs_search)
    app.connect("env-updated", _add_progress)
    app.connect("html-page-context", _wake_widgets)
    app.connect("html-page-context", _drop_unused_files, priority=900)
    app.connect("build-finished", _empty_unused_scripts)
    app.connect("build-finished", _trim_theme)
    app.connect("build-finished", _write_search)
    app.connect("build-finished", _add_reveal)  # after the trimming, which reads every script
    return {"parallel_read_safe": True}


def _add_widgets(app: Sphinx) -> None:
    """A page opened from file:// may not load a module file, but it may import one from a Blob."""
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    for bundle in (SCRIPT, PROGRAMS):
        source = json.dumps(bundle.read_text(encoding="utf-8"))
        blob = f'new Blob([{source}], {{type: "text/javascript"}})'
        script = f"import(URL.createObjectURL({blob})).then((widgets) => widgets.mountAll());"
        (static / bundle.name).write_text(script, encoding="utf-8")
    (static / STYLES.name).write_bytes(STYLES.read_bytes())
    app.add_css_file(STYLES.name)


def _add_progress(app: Sphinx, env: BuildEnvironment) -> None:
    if app.builder.name != "html":
        return
    chapters = []
    for page in sorted(env.found_docs):
        if page.startswith("notebooks/"):
            title, questions = env.titles[page].astext(), env.metadata[page]["questions"]
            chapters.append({"page": page, "title": title, "questions": questions})
    progress.write_script(Path(app.outdir), chapters)
    app.add_js_file(progress.BUNDLE, loading_method="defer")


def _wake_widgets(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    for bundle in bundles_for(context.get("body", "")):
        app.add_js_file(bundle.name, loading_method="defer")
    if page == "search":
        app.add_js_file(search.BUNDLE)


def _adapt_notebook(app: Sphinx, page: str, source: list[str]) -> None:
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    address = app.config.html_theme_options.get("repository_url")
    if address and page.startswith(colab.COPIED):
        repository = colab.github_name(address)
        copy = Path(app.outdir, colab.FOLDER, f"{page}.ipynb")
        copy.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(colab.copy_of(notebook, repository, Path(app.srcdir), page), copy)
        colab.add_button(notebook, repository, page)
    if page.startswith("exercises/"):
        solutions = page.replace("exercises/", "solutions/")
        pages.add_instructions(notebook, page)
        pages.adapt_exercises(notebook, solutions if solutions in app.env.found_docs else None)
    if page.startswith("solutions/"):
        pages.fold_solutions(notebook)
    pages.adapt_chapter(notebook, [record.load(p) for p in content.gpu_records(Path(app.srcdir))])
    if page.startswith("notebooks/") and app.builder.name == "html":
        address = deck.write(notebook, Path(page).name, Path(app.outdir))
        pages.link_to_slides(notebook, f"../{address}")
    app.env.metadata[page]["questions"] = progress.identify_questions(notebook)
    source[0] = nbformat.writes(notebook)


def _mark_short_code(app: Sphinx, tree: nodes.document) -> None:
    """So that the style sheet can keep a shape such as `(B, T, D)` on one line."""
    for code in tree.findall(nodes.literal):
        if len(code.astext()) <= SHORT_CODE:
            code["classes"].append("sb-short")


def _mark_columns(app: Sphinx, tree: nodes.document) -> None:
    """Mark each value of several lines, such as a matrix, so that it scrolls and never wraps."""
    for block in tree.findall(nodes.literal_block):
        if "text_plain" in block["classes"] and "\n" in block.astext():
            block["classes"].append("sb-columns")


def _skip_sphinxs_search(app: Sphinx, tree: nodes.document) -> None:
    """Its index is slow to make, and ours replaces it."""
    app.env.metadata[app.env.docname]["no-search"] = True


def _drop_unused_files(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: Any) -> None:
    for kind in ("script_files", "css_files"):
        context[kind] = [file for file in context[kind] if not _is_unused(file)]


def _empty_unused_scripts(app: Sphinx, error: Exception | None) -> None:
    """Empty the scripts that the theme's templates name outright. Its font draws the icons."""
    for pattern in ("scripts/fontawesome.js*", "language_data.js"):
        for script in Path(app.outdir, "_static").glob(pattern):
            script.write_bytes(b"")


def _trim_theme(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.name == "html":
        trimming.trim(Path(app.outdir))


def _add_reveal(app: Sphinx, error: Exception | None) -> None:
    for asset in deck.ASSETS:
        Path(app.outdir, "_static", asset.name).write_bytes(asset.read_bytes())


def _write_search(app: Sphinx, error: Exception | None) -> None:
    """The solutions are left out, since an excerpt would give one away."""
    if not error and app.builder.name == "html":
        searched = sorted(page for page in app.env.found_docs if not page.startswith("solutions/"))
        found = [search.passages(page, app.env.get_doctree(page)) for page in searched]
        search.write_script(Path(app.outdir), [passage for page in found for passage in page])


def _is_unused(file: Any) -> bool:
    text = f"{file.filename} {file.attributes.get('body', '')}".lower()
    return any(name in text for name in UNUSED_FILES)
