import json
import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest

SET_UPS = [
    'c.ServerApp.jpserver_extensions.update({"llm_residue_jupyter": True})',
    'c.FileContentsManager.post_save_hook = "llm_residue_jupyter.save_hook.post_save"',
]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(params=SET_UPS, ids=["extension", "hook"])
def save(request, tmp_path, jupyter_env):
    """Save through a real server, and give what it logged meanwhile."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--ServerApp.port_retries=0", "--IdentityProvider.token=test", "--allow-root"]
    (tmp_path / "jupyter_server_config.py").write_text(request.param)
    command.append(f"--config={tmp_path / 'jupyter_server_config.py'}")
    log = tmp_path / "server.log"

    def put(name, model):
        url = f"http://127.0.0.1:{port}/api/contents/{name}"
        call = Request(
            url, json.dumps(model).encode(), {"Authorization": "token test"}, method="PUT"
        )
        before = len(log.read_text())
        with build_opener(ProxyHandler({})).open(call, timeout=60) as response:
            assert response.status in (200, 201)
        return log.read_text()[before:]

    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=tmp_path, env=jupyter_env, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while not is_listening(port):  # the server logs its address before it binds it
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield put
        finally:
            server.terminate()


def test_a_save_is_reported_and_never_blocked_or_changed(project, notebook, save):
    content = json.loads(notebook(("code", "x = 1"), ("markdown", "100%s true. [cite: 2]")))
    model = {"type": "notebook", "content": content}
    folder = project({".llm-residue.toml": 'mode = "enforce"\nexclude = ["out.ipynb"]'})

    assert "nb.ipynb:cell_2:1:13: citation-token" in save("nb.ipynb", model)
    saved = json.loads((folder / "nb.ipynb").read_text())
    assert saved["cells"][1]["source"] == ["100%s true. [cite: 2]"]

    assert "citation-token" not in save("out.ipynb", model)
    text = {"type": "file", "format": "text", "content": "A. [cite: 2]"}
    assert "llm-residue" not in save("notes.txt", text)
    assert "broken.ipynb: is not valid JSON" in save("broken.ipynb", text)

    project({".llm-residue.toml": 'mode = "loud"'})
    assert ".llm-residue.toml: mode" in save("other.ipynb", model)
    assert json.loads((folder / "other.ipynb").read_text()) == saved
