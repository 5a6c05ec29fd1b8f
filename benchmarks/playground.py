"""The playground against Python and torch, on other seeds than the tests'. Needs Chromium."""

import argparse
import json
import random
import sys
from collections import Counter

from playwright.sync_api import sync_playwright

from stridebook.course.content import ROOT
from stridebook.course.pdf import find_browser
from stridebook.widgets.script import PROGRAMS

sys.path.insert(0, str(ROOT))
from tests.browser.pages import load
from tests.playground.calls import random_call
from tests.playground.judge import FOLLOW, compare
from tests.playground.models import MODELS
from tests.playground.scripts import random_script

BATCH = 250


def report(name, programs, follow):
    statements, wholes, disagreements = Counter(), Counter(), []
    for start in range(0, len(programs), BATCH):
        found = compare(programs[start : start + BATCH], follow)
        statements, wholes = statements + found[0], wholes + found[1]
        disagreements += found[2]
    print(*disagreements, sep="\n\n")
    print(f"{name}: programs {dict(wholes)}, statements {dict(statements)}")
    return len(disagreements)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--scripts", type=int, default=5_000)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    with sync_playwright() as playwright:
        page = load(playwright.chromium.launch(executable_path=find_browser()).new_page(), PROGRAMS)

        def follow(programs):
            return json.loads(page.evaluate(FOLLOW, json.dumps(programs)))

        sets = {
            "models": MODELS,
            "calls": [random_call(rng) for _ in range(options.calls)],
            "scripts": [random_script(rng) for _ in range(options.scripts)],
        }
        return sum(report(name, programs, follow) for name, programs in sets.items()) > 0


if __name__ == "__main__":
    sys.exit(main())
