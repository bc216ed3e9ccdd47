import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

from django.templatetags.static import static

from tests.server import Server


def test_the_wheel_serves_the_editor_from_outside_the_checkout(tmp_path):
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    where = subprocess.check_output(
        [sys.executable, "-c", "import editor; print(editor.__file__)"], cwd=site, text=True
    )
    assert where.startswith(str(site.resolve()))

    with Server(tmp_path / "data", cwd=site) as server:
        browser = build_opener(HTTPCookieProcessor())
        browser.open(server.link)
        assert b"Refunds settle nightly" in browser.open(f"{server.url}/t/demo/templates/developer-chat/").read()
        assert browser.open(server.url + static("editing/source.css")).status == 200
