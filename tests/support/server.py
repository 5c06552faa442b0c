"""A Streamlit server in a process of its own, on a free loopback port."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOOPBACK = "127.0.0.1"
FITSCOPE = (sys.executable, "-c", "from fitscope.command import main; main()")


def free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


class Server:
    """`with Server() as server` runs Fitscope at `server.url`. `command` may be any other `streamlit run`."""

    def __init__(self, *options, command=FITSCOPE, cwd=ROOT, env=None):
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}/"
        settings = ["--server.address", LOOPBACK, "--server.port", str(self.port), "--server.headless", "true"]
        self.command = [*command, *settings, *options]
        self.cwd, self.env = cwd, os.environ | (env or {})

    def start(self, timeout=90):
        """Returns once the port is open. No request is made, so the server is still cold."""
        self._output = tempfile.TemporaryDirectory()
        with Path(self._output.name, "log").open("w") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.cwd, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        deadline = time.monotonic() + timeout
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self.port)) == 0:
                    return self
            time.sleep(0.05)
        log = self.log
        self.stop()
        raise RuntimeError(f"The server did not start:\n{log}")

    @property
    def log(self):
        return Path(self._output.name, "log").read_text(errors="replace")

    def stop(self):
        """Kills the process with no warning, as a crash would. `start` brings it back on the same port."""
        self.process.kill()
        self.process.wait()
        self._output.cleanup()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
