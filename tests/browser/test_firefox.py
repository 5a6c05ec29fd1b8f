"""One page of each kind, in Firefox. Playwright needs a build of its own, so this speaks BiDi."""

import json
import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import websocket

HELPERS = """
const $ = (selector) => document.querySelector(selector);
const until = async (found) => {
    for (let tries = 0; tries < 200 && !found(); tries++) await new Promise((go) => setTimeout(go, 50));
};
const type = (field, value) => {
    field.value = value;
    field.dispatchEvent(new Event("input"));
};
const press = (label) => [...document.querySelectorAll(".sb button")].find((b) => b.textContent.startsWith(label)).click();
await until(() => !$("[data-sb-widget]:not(:has(> .sb))"));
"""  # noqa: E501
ERROR = "mat1 and mat2 shapes cannot be multiplied (896x28 and 784x10)"
VISITS = {  # a page -> what is done there, and what that must give
    "notebooks/01_stride.html": (
        'type($(".sb-part input"), "7"); type($(".sb-part + .sb-part input"), "10, 1");'
        'press("Check"); return $(".sb-quiz").innerText',
        "✓ Right",
    ),
    "notebooks/08_checklist.html": (
        '$(".sb-checklist input").click(); return localStorage["stridebook-checklist"]',
        "axis-meanings",
    ),
    "exercises/01_stride.html": ('return $(".sb-hints").innerText', "The solution"),
    "solutions/01_stride.html": (
        '$("#solution-odd_columns summary").click(); return $("article").innerText',
        "1::2",
    ),
    "book/playground.html": (
        'type($("#playground-input"), "torch.ones(2, 3).t().view(6)"); press("Use");'
        'return $(".sb-playground").innerText',
        "3 steps, 1 with a copy",
    ),
    "book/drills.html?chapter=0": ('press("Check"); return $(".sb").innerText', "Type an answer"),
    "book/reference/errors.html": (
        f'type($(".sb textarea"), "{ERROR}"); return $(".sb-reading").innerText',
        "flatten",
    ),
    f"search.html?q={ERROR}": ('return $("#search-results a").innerText', "mat1 and mat2 shapes"),
}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """`firefox(address, script)` gives what the script returns there, and any errors logged."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed.")
    profile = tmp_path_factory.mktemp("firefox")
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            socket = websocket.create_connection(f"{address[0]}/session", 60, suppress_origin=True)
            errors = []

            def send(method, **params):
                socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                while (reply := json.loads(socket.recv()))["type"] == "event":
                    if reply["params"]["level"] == "error":
                        errors.append(reply["params"]["text"])
                return reply["result"]

            def visit(url, script):
                errors.clear()
                send("browsingContext.navigate", **tab, url=url, wait="complete")
                expression = f"(async () => {{{HELPERS}{script}}})()"
                return send(
                    "script.evaluate", expression=expression, target=tab, awaitPromise=True
                ), errors

            send("session.new", capabilities={})
            send("session.subscribe", events=["log.entryAdded"])
            tab = {"context": send("browsingContext.create", type="tab")["context"]}
            yield visit
        finally:
            process.terminate()


@pytest.mark.parametrize("page", VISITS)
def test_a_page_of_each_kind_works(firefox, built_book, page):
    script, wanted = VISITS[page]
    outcome, errors = firefox(f"{built_book.as_uri()}/{page}", script)
    assert wanted in outcome.get("result", {}).get("value", ""), outcome
    assert not errors


def test_a_served_book_remembers_from_page_to_page(firefox, built_book):
    """Firefox gives each file:// page a storage of its own, so this takes a server."""
    handler = partial(SimpleHTTPRequestHandler, directory=built_book)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        read = """press("Reveal"); $("#rules-to-keep").scrollIntoView({behavior: "instant"});
            await until(() => localStorage["stridebook-place"]?.includes("rules-to-keep"));"""
        try:
            firefox(f"{site}/notebooks/01_stride.html", read)
            outcome, errors = firefox(f"{site}/book/welcome.html", "return document.body.innerText")
        finally:
            server.shutdown()
    assert "Go on from 1. Storage and stride › Rules to keep" in outcome["result"]["value"]
    assert re.search(r"1\. Storage and stride 1 of \d", outcome["result"]["value"])
    assert not errors
