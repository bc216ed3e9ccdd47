"""Time the editor on a real server and in a real browser: `python -m benchmarks.editor_speed`."""

import json
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.caller import Caller
from benchmarks.scale import fill
from benchmarks.teams import prompt
from galley.folders.checkout import Checkout
from galley.folders.package import PackageStore
from galley.serving.labels import parsed_blocks
from galley.serving.scenarios import scenario_values
from renderer import GALLEY, JINJA, RenderContext, Template
from tests.server import Server, chromium_path

EDITOR = "/t/demo/templates/developer-task/"
EMPTY_PAGE = "/t/demo/projects/?archived"
TYPISTS, KEYS_A_SECOND, SECONDS = 20, 5, 10

# Resolves with the times from a key going down to the frames that show its character and its preview.
TIME_NEXT_KEY = """() => {
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    const next = (target, type) => new Promise(done => target.addEventListener(type, done, {once: true}));
    window.timing = Promise.all([
        next(source, "keydown"), next(source, "input").then(painted), next(previewer, "htmx:afterSwap").then(painted),
    ]).then(([key, character, preview]) => [character - key.timeStamp, preview - key.timeStamp]);
}"""

# Resolves with the time from a paste to the frame that shows it, and in the editor to the frame with its preview.
TIME_NEXT_PASTE = """() => {
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    const next = type => new Promise(done => addEventListener(type, done, {once: true}));
    const shown = ["input", ...window.previewer ? ["htmx:afterSwap"] : []].map(type => next(type).then(painted));
    window.timing = Promise.all([next("paste"), ...shown])
        .then(([paste, ...ends]) => ends.map(end => end - paste.timeStamp));
}"""
BARE_TEXTAREA = (
    '<textarea id="source" spellcheck="false" style="width: 540px; height: 600px; font: 13px/21px monospace">'
)


def medians(turns: list[Any]) -> list[float]:
    return list(map(statistics.median, zip(*turns, strict=True)))


def time_previews(caller: Caller, page: Page, choice: dict[str, str]) -> None:
    print("| Template | Preview request | Times an empty page | Key to character | Key to preview |")
    for kilobytes in (2, 20, 200):
        text = prompt(kilobytes)
        caller.reconnect()
        # A new text each time, so that no cache can help; and turn about, so that both meet the same machine.
        request, empty = medians(
            [
                (
                    caller.milliseconds("POST", f"{EDITOR}preview/", choice | {"source": f"{text}{turn}"}),
                    caller.milliseconds("GET", EMPTY_PAGE),
                )
                for turn in range(100)
            ]
        )
        character, preview = time_keys(page, text)
        print(f"| {kilobytes} KB | {request:.1f} ms | {request / empty:.1f} | {character:.0f} ms | {preview:.0f} ms |")


def time_syntaxes(caller: Caller, choice: dict[str, str]) -> None:
    print("| Template | Preview in Galley's syntax | In Jinja's | Ratio |")
    for kilobytes in (2, 20, 200):
        text = prompt(kilobytes)
        caller.reconnect()
        galley, jinja = medians(
            [
                [
                    caller.milliseconds(
                        "POST", f"{EDITOR}preview/", choice | {"source": f"{text}{turn}", "syntax": syntax}
                    )
                    for syntax in (GALLEY, JINJA)
                ]
                for turn in range(50)
            ]
        )
        print(f"| {kilobytes} KB | {galley:.1f} ms | {jinja:.1f} ms | {jinja / galley:.2f} |")


def time_keys(page: Page, text: str) -> list[float]:
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    for keys in ("ControlOrMeta+a", "ControlOrMeta+v", "ControlOrMeta+Home"):
        page.get_by_label("Template", exact=True).press(keys)
    page.wait_for_timeout(2000)
    times = []
    for key in "the quick brown fox jumps over":
        page.evaluate(TIME_NEXT_KEY)
        page.keyboard.type(key)
        times.append(page.evaluate("timing"))
    return medians(times)


def time_paste(page: Page) -> list[float]:
    page.bring_to_front()
    page.evaluate("source.value = ''; source.focus(); source.dispatchEvent(new Event('input'))")
    page.wait_for_timeout(1500)
    page.evaluate(TIME_NEXT_PASTE)
    page.keyboard.press("ControlOrMeta+v")
    times: list[float] = page.evaluate("timing")
    return times


def time_pastes(page: Page) -> None:
    page.evaluate("text => navigator.clipboard.writeText(text)", prompt(860))
    bare = page.context.new_page()
    bare.set_content(BARE_TEXTAREA)
    alone, shown, previewed = medians([time_paste(bare) + time_paste(page) for _ in range(5)])
    print(
        f"Pasting 860 KB: {alone:.0f} ms in a bare textarea; {shown:.0f} ms here, and {previewed:.0f} ms to its preview"
    )


def time_a_busy_team(caller: Caller, choice: dict[str, str]) -> None:
    """Typists each send a 2 KB text with every key, while one agent fetches twenty times a second."""
    text = prompt(2)

    def repeat(index: int) -> list[float]:
        own, times, pause = caller.twin(), [], 1 / KEYS_A_SECOND if index else 0.05
        time.sleep(pause * index / TYPISTS)
        for turn in range(round(SECONDS / pause)):
            typed = ("POST", f"{EDITOR}preview/", choice | {"source": f"{text}{index}-{turn}"})
            times.append(own.milliseconds(*(typed if index else ("GET", "/api/v1/templates/developer-chat", None))))
            time.sleep(max(pause - times[-1] / 1000, 0))
        return times

    with ThreadPoolExecutor(TYPISTS + 1) as pool:
        fetches, *typists = pool.map(repeat, range(TYPISTS + 1))
    for name, times in (("fetches", fetches), ("previews", [each for typist in typists for each in typist])):
        p99 = statistics.quantiles(times, n=100)[-1]
        print(f"With {TYPISTS} typing, {name}: median {statistics.median(times):.1f} ms, p99 {p99:.0f} ms")


def time_coverage(caller: Caller, choice: dict[str, str], folder: Path) -> None:
    store = PackageStore(Checkout(folder).package)
    blocks, scenario = parsed_blocks(store.snapshots), store.get("scenarios", "discount-bug")
    cases = [
        scenario_values(store, {**scenario, "project": None, "task": task["slug"]}, None)
        for task in store.rows("tasks")
    ]
    sources = {
        "one line": "{{ task.title }}: {{ task.description }}",
        "the demo's": store.snapshots["developer-task"].source,
        "2 KB": prompt(2),
    }

    def bare(template: Template) -> float:
        start = time.perf_counter()
        for values in cases:
            template.trace(RenderContext(values, blocks))
        return (time.perf_counter() - start) * 1000

    for name, source in sources.items():
        caller.reconnect()
        fields, template = choice | {"source": source}, Template(source, "task_task")
        whole, renders = medians(
            [(caller.milliseconds("POST", f"{EDITOR}coverage/", fields), bare(template)) for _ in range(7)]
        )
        print(f"Coverage of {len(cases):,} tasks, {name}: {whole:.0f} ms, {whole / renders:.1f} times bare renders")


def time_diffs(caller: Caller) -> None:
    text = prompt(200)
    for name, changed in (("one word", text.replace("agent", "model", 1)), ("every line", text.replace("\n", ".\n"))):
        for source in (text, changed):
            caller.milliseconds("POST", "/api/v1/templates/developer-chat/versions", {"source": source})
        number = json.loads(caller.content)["version"]
        url = f"/t/demo/templates/developer-chat/compare/?from={number - 1}&to={number}"
        taken = statistics.median(caller.milliseconds("GET", url) for _ in range(5))
        print(f"Diff of 200 KB, {name} changed: {taken:.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, Server(Path(name, "data")) as server, sync_playwright() as playwright:
        fill(server, Path(name), 1)
        caller = Caller(server)
        browser = playwright.chromium.launch(executable_path=chromium_path(playwright))
        page = browser.new_context(viewport={"width": 1440, "height": 900}, permissions=["clipboard-write"]).new_page()
        page.goto(server.link)
        page.goto(server.url + EDITOR)
        loaded = page.evaluate("performance.getEntriesByType('resource').map(r => [r.name, r.decodedBodySize])")
        print(f"Script on the editor page: {sum(size for url, size in loaded if url.endswith('.js')) / 1000:.0f} KB")
        choice = page.evaluate("Object.fromEntries(new FormData(choice))")
        time_previews(caller, page, choice)
        time_pastes(page)
        browser.close()
        time_syntaxes(caller, choice)
        time_a_busy_team(caller, choice)
        time_coverage(caller, choice, Path(name, "out"))
        time_diffs(caller)


if __name__ == "__main__":
    main()
