import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import traffic
from benchmarks.peers import Failed, corpus
from benchmarks.peers.load import Load
from benchmarks.peers.product import Product
from benchmarks.peers.server import HOST, PORT, Call, Server

REPOSITORY = Path(__file__).parents[2]
API = "/api/v1"
TASKS = [f"chore-{number}" for number in range(200)]
TASK_TITLE = "Mend the checkout"


class Galley(Product):
    """The working tree's wheel, with the demo team, whose agent and records give the full prompt."""

    name = "Galley"
    requirements = ("galley-prompts",)

    def install(self) -> None:
        lock = REPOSITORY / "requirements.lock"
        with tempfile.TemporaryDirectory() as folder:
            build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
            built = subprocess.run(build, cwd=REPOSITORY, capture_output=True, text=True)
            if built.returncode:
                raise Failed(f"Could not build Galley's wheel:\n{built.stderr}")
            wheel = str(next(Path(folder).glob("*.whl")))
            recipe = (REPOSITORY / "pyproject.toml").read_text() + lock.read_text()
            self.environment.ensure(wheel, "--constraint", str(lock), recipe=recipe)
            # The code changes between runs, though its version and dependencies do not.
            self.environment.install(wheel, "--force-reinstall", "--no-deps")

    def version(self) -> str:
        if not (REPOSITORY / ".git").exists():
            return super().version()
        commit = subprocess.check_output(["git", "describe", "--always", "--dirty"], cwd=REPOSITORY, text=True)
        return f"{super().version()} ({commit.strip()})"

    def launch(self, configuration: str, data: Path) -> tuple[list[str], dict[str, str]]:
        serve = [str(self.environment.bin / "galley"), "serve", "--no-browser", "--host", HOST, "--port", str(PORT)]
        return serve, {"GALLEY_DATA_DIR": str(data)}

    def _run(self, server: Server, *arguments: str) -> str:
        command = [str(self.environment.bin / "galley"), *arguments]
        ran = subprocess.run(command, env=server.env, cwd=server.data, capture_output=True, text=True)
        if ran.returncode:
            raise Failed(f"galley {arguments[0]} failed: {ran.stderr}")
        return ran.stdout.strip()

    def _take_a_token(self, server: Server) -> None:
        token = self._run(server, "token", "create", "--team", "demo", "--level", "admin")
        self.headers["Authorization"] = f"Bearer {token}"

    def seed_big(self, server: Server) -> Load:
        """Import Big, and return the renders of mixed traffic."""
        self._take_a_token(server)
        big = traffic.write_big(partial(self._run, server), server.data.parent)
        self._run(server, "import", str(big), "--team", "demo", "--publish")
        return traffic.renders(big, is_mixed=True)

    def seed(self, server: Server) -> None:
        self._take_a_token(server)
        super().seed(server)
        for number, slug in enumerate(TASKS):
            task = {
                "slug": slug,
                "project": "storefront",
                "title": f"{TASK_TITLE} ({slug})",
                "description": f"Order {number} is charged twice when the buyer goes back a page. " * 5,
                "priority": ("low", "medium", "high", "critical")[number % 4],
            }
            self.send(Call("POST", f"{API}/tasks", task, 201))

    def add(self, name: str, texts: list[str]) -> None:
        self.send(Call("POST", f"{API}/templates", {"name": name, "kind": "task_task", "source": texts[0]}, 201))
        for text in texts[1:]:
            self.send(self.save(name, text))
        self.send(Call("PUT", f"{API}/templates/{name}/labels/{corpus.LABEL}", {"version": len(texts)}))

    def fetch(self, name: str) -> Call:
        return Call("GET", f"{API}/templates/{name}?label={corpus.LABEL}")

    def search(self, word: str) -> Call:
        return Call("GET", f"{API}/templates?per_page=100&q={word}")

    def list_100(self) -> Call:
        return Call("GET", f"{API}/templates?per_page=100")

    def save(self, name: str, text: str) -> Call:
        # A 200 would mean that nothing was saved.
        return Call("POST", f"{API}/templates/{name}/versions", {"source": text}, 201)

    def renders(self) -> Load:
        calls = [Call("POST", f"{API}/render", {"agent": "builder", "kind": "task_task", "task": t}) for t in TASKS]
        return Load(calls, TASK_TITLE, lambda index, reply: f"({TASKS[index]})" in reply)

    def page(self, name: str) -> str:
        return f"/t/demo/templates/{name}/"

    def sign_in_link(self, server: Server) -> str:
        if link := re.search(r"http\S+/sign-in/\S+", server.log.read_text()):
            return link[0]
        raise Failed("Galley printed no sign-in link.")
