"""Remake the README's picture of the light table: `python -m tools.screenshot`. Its photos are the demo's."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from photoevents.demo.card import make_card
from tools.chromium import chromium

PICTURE = Path(__file__).parents[1] / "docs" / "light-table.png"
NAMES = {"21 Jun 2025": "Midsummer", "22 Jun 2025": "Forest walk"}
SHOWN = "Lisbon"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("CONFIG_HOME", "DATA_HOME", "CACHE_HOME", "RUNTIME_DIR"):
            os.environ[f"XDG_{name}"] = scratch
        command, library = [sys.executable, "-m", "photoevents"], ["--library", f"{scratch}/Events"]
        make_card(Path(scratch, "card"))
        subprocess.run([*command, "import", f"{scratch}/card", *library], check=True)
        opening = [*command, "open", "--no-browser", *library]
        with subprocess.Popen(opening, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                _save(_photograph(server.stdout.readline().strip()))
            finally:
                server.terminate()


def _photograph(url: str) -> bytes:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900}, locale="en-GB", color_scheme="dark")
        page.goto(url)
        for title, name in NAMES.items():
            _rename(page, title, name)
        page.get_by_role("treeitem", name=SHOWN).click()
        page.mouse.move(700, 20)
        expect(page.locator("#toast")).to_be_empty(timeout=30_000)
        expect(page.locator(".frame:empty")).to_have_count(0)
        return page.screenshot()


def _rename(page: Page, title: str, name: str) -> None:
    page.get_by_role("treeitem", name=title.removesuffix(" 2025")).click()
    page.get_by_role("heading", name=title).click()
    page.keyboard.type(f"{name}\n")
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def _save(screenshot: bytes) -> None:
    """With a palette, which keeps it under 400 kB."""
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=8)
    picture.quantize(palette=palette).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
