"""Headless Chromium, driven through the DevTools protocol on a pipe."""

import contextlib
import json
import os
import select
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from report_rows import report

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    # Its sandbox refuses to run as root, as CI does.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    # A request is still reported, but can reach nothing.
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
PHONE = {"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": False}
OPEN_EVERYTHING = """(async () => {
  while (document.querySelector("details:not([open]), [data-packed]")) {
    for (const drawer of document.querySelectorAll("details")) drawer.open = true;
    await Promise.all([...document.querySelectorAll("[data-packed]")].map(unpack));
  }
})()"""


class Browser:
    def __init__(self, profile):
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >&2', "sh", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        self.unread = b""
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "Chromium does not answer"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (answer := self.receive()):
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, path, query=""):
        self.url = Path(path).absolute().as_uri() + query
        self.events.clear()
        self.call("Page.navigate", url=self.url)
        while not self.named("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """Of the elements that are displayed, with white space folded."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            ".filter((each) => each.checkVisibility())"
            r".map((each) => (each.innerText ?? each.textContent).replace(/\s+/g, ' ').trim())"
        )

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def enter(self, selector, value):
        self.evaluate(
            f"Object.assign(document.querySelector({json.dumps(selector)}), "
            f"{json.dumps({'value': value})}).dispatchEvent(new Event('input', {{bubbles: true}}))"
        )

    @contextlib.contextmanager
    def on_a_phone(self, theme):
        self.call("Emulation.setDeviceMetricsOverride", **PHONE)
        wish = {"name": "prefers-color-scheme", "value": theme}
        self.call("Emulation.setEmulatedMedia", features=[wish])
        try:
            yield
        finally:
            self.call("Emulation.clearDeviceMetricsOverride")
            self.call("Emulation.setEmulatedMedia", features=[])

    def wait_for(self, selector):
        self.evaluate(
            "(async () => { for (let tries = 0; tries < 3000; ++tries) {"
            f"if (document.querySelector({json.dumps(selector)})) return;"
            "await new Promise((wake) => setTimeout(wake, 10)); } throw 'it never appeared'; })()"
        )

    def open_everything(self):
        self.evaluate(OPEN_EVERYTHING)

    def named(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    @property
    def complaints(self):
        return self.named("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    @property
    def requests(self):
        urls = [sent["request"]["url"] for sent in self.named("Network.requestWillBeSent")]
        return [url for url in urls if url != self.url and not url.startswith("data:")]


IN_CHROMIUM = [
    pytest.mark.xdist_group("chromium"),
    pytest.mark.skipif(
        not shutil.which("chromium") and "CI" not in os.environ, reason="there is no chromium"
    ),
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def show(browser):
    """Opens a report. Every test ends by finding no console error and no request."""

    def show(*arguments):
        report(*arguments)
        browser.open("report.html")
        return browser

    yield show
    browser.open_everything()
    assert (browser.complaints, browser.requests) == ([], [])
