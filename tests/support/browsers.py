"""Chromium and Firefox behind one small interface. Their only way out is a loopback proxy that refuses all."""

import json
import shutil
import socket
import socketserver
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from support.web import CHROMIUM

FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
PATIENCE = 240  # Seconds. Python starts slowly on a busy machine.


def until(condition):
    """It asks ever less often, since asking takes time from the browser."""
    deadline, pause = time.monotonic() + PATIENCE, 0.02
    while not (result := condition()):
        assert time.monotonic() < deadline, "this never came true"
        time.sleep(pause := min(0.5, pause * 1.5))
    return result


class _Refuser(socketserver.StreamRequestHandler):
    def handle(self):
        self.rfile.readline()
        self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")


@contextmanager
def _refusing_proxy():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Refuser) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


class Window:
    """Each browser gives `open`, `reload`, `click`, `upload`, `download` and `_evaluate`."""

    def run(self, code, *arguments):
        """The result of the body of an async function, which has `given`, the list of arguments."""
        return self._evaluate(f"(async (given) => {{ {code} }})({json.dumps(arguments)})")

    def text(self, selector):
        """That of all which matches and can be seen."""
        found = "[...document.querySelectorAll(given[0])].filter((one) => one.checkVisibility())"
        return self.run(f"return {found}.map((one) => one.textContent).join('\\n')", selector)

    def sees(self, selector, words):
        try:
            until(lambda: words in self.text(selector) or self.text("#cover-failure"))
        finally:
            assert words in self.text(selector), self.text("#cover-failure, #troubles, #toast, #orders")

    def ready(self):
        until(lambda: self.text("#cover-failure") or not self.text("#cover"))
        assert not self.text("#cover-failure")
        until(lambda: self.text("#orders h2"))


class Chromium(Window):
    def __init__(self, browser, size=(1440, 860)):
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
        self.page, self.errors, self.requests = self.context.new_page(), [], []
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.context.on("request", lambda request: self.requests.append(request.url[:200]))

    def open(self, path):
        self.page.goto(path.as_uri())

    def close(self):
        self.context.close()

    def reload(self):
        self.page.reload()

    def _evaluate(self, expression):
        return self.page.evaluate(expression)

    def click(self, selector):
        self.page.click(selector)

    def upload(self, selector, path):
        self.page.set_input_files(selector, path)

    def download(self, selector, folder):
        with self.page.expect_download() as caught:
            self.click(selector)
        caught.value.save_as(folder / caught.value.suggested_filename)
        return folder / caught.value.suggested_filename


class Firefox(Window):
    def __init__(self, driver, downloads):
        self.driver, self._downloads = driver, downloads

    def open(self, path):
        self.driver.navigate(path.as_uri())

    def reload(self):
        self.driver.refresh()

    def _evaluate(self, expression):
        script = f"const [done] = arguments; {expression}.then((value) => done([value]), (error) => done(`${{error}}`))"
        result = self.driver.execute_async_script(script, sandbox=None, script_timeout=PATIENCE * 1000)
        assert isinstance(result, list), result
        return result[0]

    def click(self, selector):
        until(lambda: self.text(selector))
        self.driver.find_element("css selector", selector).click()

    def upload(self, selector, path):
        reveal = "document.querySelector(given[0]).hidden = given[1]"  # Marionette types only into what it can see.
        self.run(reveal, selector, False)
        self.driver.find_element("css selector", selector).send_keys(str(path))
        self.run(reveal, selector, True)

    def download(self, selector, folder):
        def arrived():
            files = list(self._downloads.iterdir())
            return len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size and files[0]

        self.click(selector)
        return Path(shutil.move(until(arrived), folder))


@contextmanager
def chromium_browser():
    from playwright.sync_api import sync_playwright

    with _refusing_proxy() as proxy, sync_playwright() as playwright:
        way_out = {"server": f"http://127.0.0.1:{proxy.server_address[1]}"}
        yield playwright.chromium.launch(executable_path=CHROMIUM, proxy=way_out)


@contextmanager
def chromium():
    with chromium_browser() as browser:
        window = Chromium(browser)
        yield window
        assert not window.errors
        assert not [url for url in window.requests if not url.startswith(("file:", "data:", "blob:"))]


@contextmanager
def firefox(folder):
    """Playwright drives only its own build of Firefox. Mozilla's Marionette drives any."""
    from marionette_driver.marionette import Marionette

    downloads = folder / "downloads"
    downloads.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with _refusing_proxy() as proxy:
        settings = {
            "browser.download.dir": str(downloads),
            "browser.download.folderList": 2,
            "browser.download.alwaysOpenPanel": False,
            "dom.ipc.processPrelaunch.enabled": False,
            "network.proxy.type": 1,
            "network.proxy.allow_bypass": False,
            "network.proxy.allow_hijacking_localhost": True,
            "network.proxy.failover_direct": False,
            "network.trr.mode": 5,
            "ui.prefersReducedMotion": 1,
        }
        for scheme in ("http", "ssl"):
            settings[f"network.proxy.{scheme}"], settings[f"network.proxy.{scheme}_port"] = proxy.server_address
        driver = Marionette(
            bin=FIREFOX,
            port=port,
            headless=True,
            prefs=settings,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
            startup_timeout=PATIENCE,
        )
        try:
            driver.start_session()
            driver.set_window_rect(width=1440, height=900)
            yield Firefox(driver, downloads)
        finally:
            driver.cleanup()
