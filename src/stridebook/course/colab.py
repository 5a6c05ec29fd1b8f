"""Copies of the notebooks that install what they need, and the links that open them in Colab.

Colab opens notebooks only from a GitHub branch, so the copies are part of the built site, which the
workflow pushes to BRANCH.
"""

import copy
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

BRANCH = "gh-pages"
FOLDER = "colab"
# Colab has torch and its own Jupyter, which the package's full requirements would replace.
PACKAGES = "anywidget msgspec executing einops opt_einsum jaxtyping beartype safetensors"


def github_name(address: str) -> str:
    """The "owner/name" in a repository's address."""
    found = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", address)
    if not found:
        raise ValueError(f"repository.url must be https://github.com/OWNER/NAME, not {address!r}.")
    return found[1]


def self_installing(notebook: NotebookNode, repository: str) -> NotebookNode:
    install = f"%pip install -q --no-deps git+https://github.com/{repository}"
    notebook = copy.deepcopy(notebook)
    notebook.cells.insert(0, new_code_cell(f"%pip install -q {PACKAGES}\n{install}", id="install"))
    return notebook


def add_button(notebook: NotebookNode, repository: str, page: str) -> None:
    """Put the button straight under the title."""
    place = f"{repository}/blob/{BRANCH}/{FOLDER}/{page}.ipynb"
    link = f'<a class="sb-colab" href="https://colab.research.google.com/github/{place}">'
    title, _, rest = notebook.cells[0].source.partition("\n")
    notebook.cells[0] = new_markdown_cell(f"{title}\n\n{link}Open in Colab</a>\n{rest}")
