"""Running the program, timing it, and printing tables."""

import http.client
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TARGET = Path(__file__).resolve().parents[2] / "target"
PROGRAM = os.environ.get("BASKETRY", str(TARGET / "release" / "basketry"))
THREADS = 2
RUNS = 3


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(work: Callable[[], object]) -> float:
    return min(seconds(work) for _ in range(RUNS))


def ms(time: float) -> str:
    return f"{time * 1000:,.{int(time < 0.01)}f} ms"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row("---", *["---:"] * (len(cells) - 1))


def mine(file: Path, query: str, *flags: str, threads: int = THREADS, output: int = subprocess.DEVNULL) -> bytes:
    """`basketry mine`, with the parameters of a query string as its flags."""
    pairs = (pair.split("=", 1) for pair in query.split("&") if pair)
    options = [f"--{name.replace('_', '-')}={value}" for name, value in pairs]
    command = [PROGRAM, "mine", str(file), f"--threads={threads}", *options, *flags]
    return subprocess.run(command, stdout=output, stderr=subprocess.DEVNULL, check=True).stdout


class Server:
    """A service on a free loopback port."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.buffer = bytearray(1 << 20)
        self.start()

    def start(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        flags = [f"--listen=127.0.0.1:{self.port}", f"--data-dir={self.folder}", f"--threads={THREADS}"]
        self.process = subprocess.Popen(
            [PROGRAM, "serve", *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        for _ in range(10_000):
            try:
                self.get("/health")
                return
            except ConnectionError:
                time.sleep(0.001)
        self.stop()
        raise RuntimeError("the service did not start")

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    @contextmanager
    def answer(self, method: str, path: str, file: Path | None = None) -> Iterator[http.client.HTTPResponse]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)
        connection.putrequest(method, path.replace(" ", "%20"))
        connection.putheader("Content-Length", str(file.stat().st_size if file else 0))
        connection.endheaders()
        if file:
            with file.open("rb") as body:
                connection.sock.sendfile(body)
        response = connection.getresponse()
        if response.status >= 300:
            raise RuntimeError(f"{path}: {response.read().decode()}")
        yield response
        connection.close()

    def upload(self, file: Path, name: str = "d") -> Any:
        """A new version of the dataset, for which nothing is cached."""
        with self.answer("PUT", f"/v1/datasets/{name}", file) as response:
            return json.load(response)

    def get(self, path: str) -> Any:
        with self.answer("GET", path) as response:
            return json.load(response)

    def download(self, path: str) -> int:
        """Reads an answer without parsing it, and gives its size."""
        with self.answer("GET", path) as response:
            return sum(iter(lambda: response.readinto(self.buffer), 0))

    def cold(self, file: Path, path: str) -> float:
        """The best time of a request that finds nothing cached."""
        return min(self.upload(file) and seconds(lambda: self.download(f"/v1/datasets/d/{path}")) for _ in range(RUNS))

    def peak_memory(self) -> int:
        """In bytes. Linux only."""
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


@contextmanager
def serve() -> Iterator[Server]:
    with tempfile.TemporaryDirectory(dir=TARGET) as folder:
        server = Server(folder)
        try:
            yield server
        finally:
            server.stop()
