"""A JupyterLab on loopback, and Chromium looking at it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PATIENCE = 90_000  # milliseconds
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextlib.contextmanager
def jupyterlab(folder):
    with tempfile.TemporaryDirectory() as scratch:
        private = Path(scratch)
        settings = {
            "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell is in the page
            "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        }
        for name, values in settings.items():
            path = private / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        options = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser --LabApp.extension_manager=readonly"
        environment = os.environ | {"JUPYTER_CONFIG_DIR": scratch, "JUPYTER_RUNTIME_DIR": scratch}
        command = [sys.executable, "-m", "jupyterlab", *options.split()]
        with subprocess.Popen(command, cwd=folder, env=environment) as server, sync_playwright() as playwright:
            try:
                browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
                while not (found := [path for path in private.glob("jpserver-*.json") if path.stat().st_size]):
                    assert server.poll() is None
                    time.sleep(0.1)
                address = json.loads(found[0].read_text())
                page = browser.new_page(base_url=address["url"], viewport={"width": 1280, "height": 900})
                page.route(lambda url: not url.startswith(address["url"]), lambda route: route.abort())
                page.set_default_timeout(PATIENCE)
                page.request.get(f"/lab?token={address['token']}")
                yield page
            finally:
                server.terminate()


class Lab:
    def __init__(self, page, notebook):
        self.page = page
        page.goto(f"/lab/tree/{notebook}")
        self._wait_for_kernel()

    def _wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )

    def run(self, containing, new_source=None):
        """Runs the first code cell that holds this text, after typing over it if asked."""
        place = self.page.evaluate(
            """text => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const fits = cell => cell.model.type == 'code' && cell.model.sharedModel.getSource().includes(text);
                return notebook.activeCellIndex = notebook.widgets.findIndex(fits);
            }""",
            containing,
        )
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(place)
        cell.scroll_into_view_if_needed()
        cell.locator(".cm-content").click()
        if new_source:
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(new_source)
        self.page.keyboard.press("Control+Enter")
        return cell

    def reload(self):
        self.page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        self.page.reload()
        self._wait_for_kernel()

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self._wait_for_kernel()

    def run_all(self):
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    def expect(self, cell, text):
        expect(cell.locator(".jp-OutputArea")).to_contain_text(text, timeout=PATIENCE)

    def validate(self):
        self.page.get_by_text("Validate", exact=True).click()
        dialog = self.page.locator(".jp-Dialog")
        text = dialog.inner_text()
        dialog.get_by_role("button").last.click()
        return text
