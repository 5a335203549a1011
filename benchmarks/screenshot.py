"""The README's picture of a report: `python benchmarks/screenshot.py RUN_FOLDER`. Needs Chromium on the PATH."""

import argparse
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import skeptree


def screenshot(report: Path, finding: int) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1280, "height": 800}, device_scale_factor=1.5, reduced_motion="reduce"
        )
        page.goto(report.as_uri())
        for _ in range(finding):
            page.keyboard.press("j")
        page.evaluate("Promise.all([...document.images].slice(0, 2).map(image => image.decode()))")
        page.wait_for_timeout(500)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--finding", type=int, default=0, help="open at this finding, not at the summary")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs/images/report.png"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        picture = screenshot(skeptree.export(arguments.folder, "html", scratch).resolve(), arguments.finding)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(
        arguments.output, optimize=True
    )
    model = skeptree.load(arguments.folder).run.model
    print(f"{arguments.output}: {arguments.output.stat().st_size // 1000} kB, of a review by {model}")


if __name__ == "__main__":
    main()
