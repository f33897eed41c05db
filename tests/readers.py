"""A reader's tab in Chromium or Firefox, with the same few actions in each.

Playwright drives only its own build of Firefox, so the usual one is driven by WebDriver BiDi.
"""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count

PATIENCE = 10
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Space": " ", "ArrowUp": "\ue013"}
KEYS |= {"ArrowDown": "\ue015", "Backspace": "\ue003"}


class Reader:
    """`faults` gathers errors in the console, and `requests` each address asked for."""

    def all(self, selector, value="each.textContent"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.run(f"{found}.map((each) => {value})")

    def wait(self, expression):
        deadline, last = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            try:
                if last := self.run(expression):
                    return last
            except Exception as error:  # The page may be on its way out.
                last = error
            time.sleep(0.03)
        raise AssertionError(f"{expression} is still {last}")

    def arrive(self, ending):
        self.wait(
            f"location.href.endsWith({json.dumps(ending)}) && document.readyState === 'complete'"
        )

    def back(self, ending):
        self.run("void setTimeout(() => history.back())")
        self.arrive(ending)

    def reload(self):
        self.run("void (window.stale = setTimeout(() => location.reload()))")
        self.wait("!window.stale && document.readyState === 'complete'")

    def click(self, selector):
        """With the mouse, once the element is at rest and nothing covers it."""
        self.click_at(
            *self.wait(f"""(async () => {{
            const element = document.querySelector({json.dumps(selector)});
            const middle = () => {{
                const box = element.getClientRects()[0];
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }};
            const before = middle();
            await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
            if (element.contains(document.elementFromPoint(...middle()))) {{
                return String(before) === String(middle()) && before;
            }}
            element.scrollIntoView({{ block: "center" }});
        }})()""")
        )

    def fill(self, selector, text):
        self.click(selector)
        self.run("document.activeElement.select()")
        self.press("Backspace", *text)


class ChromiumReader(Reader):
    def __init__(self, page):
        self.page, self.faults, self.requests = page, [], []
        self.go, self.run, self.click_at = page.goto, page.evaluate, page.mouse.click
        self.before_each_page = page.add_init_script
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("console", lambda said: said.type in ("error", "warning") and self._fault(said))

    def _fault(self, said):
        self.faults.append(said.text)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def press(self, *keys):
        for key in keys:
            (self.page.keyboard.press if key in KEYS else self.page.keyboard.type)(key)


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.listen = socket, count(), lambda *_: None
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])

    def send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (said := json.loads(self._socket.recv(3 * PATIENCE))).get("id") != number:
            self.listen(said.get("method"), said.get("params"))
        assert said["type"] == "success", said
        return said["result"]


@contextmanager
def start_firefox(program, profile):
    from websockets.sync.client import connect

    # With no names to look up, it can reach only this computer.
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [program, "--headless", "--no-remote", "--profile", profile]
    log = profile / "log.txt"
    with (
        log.open("w") as output,
        subprocess.Popen([*command, "--remote-debugging-port=0"], stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 3 * PATIENCE
            while not (address := re.search(r"ws://\S+(?=\n)", log.read_text())):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            with connect(f"{address[0]}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class FirefoxReader(Reader):
    def __init__(self, firefox):
        self._firefox, self.faults, self.requests = firefox, [], []
        self._user = firefox.send("browser.createUserContext")
        self._tab = firefox.send("browsingContext.create", type="tab", **self._user)
        self._tab = {"context": self._tab["context"]}
        firefox.listen = self._heard
        self.resize(1280, 900)

    def _heard(self, event, said):
        if event == "network.beforeRequestSent" and said["context"] == self._tab["context"]:
            self.requests.append(said["request"]["url"])
        elif event == "log.entryAdded" and said["level"] in ("error", "warn"):
            self.faults.append(said["text"])

    def close(self):
        self._firefox.send("browser.removeUserContext", **self._user)

    def go(self, url):
        self._firefox.send("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def run(self, expression):
        said = self._firefox.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target=self._tab,
            awaitPromise=True,
        )
        assert said["type"] == "success", said["exceptionDetails"]["text"]
        return json.loads(said["result"]["value"])

    def before_each_page(self, script):
        self._firefox.send(
            "script.addPreloadScript",
            functionDeclaration=f"() => {{ {script} }}",
            contexts=[self._tab["context"]],
        )

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._firefox.send("browsingContext.setViewport", viewport=size, **self._tab)

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._firefox.send("input.performActions", actions=[source], **self._tab)

    def click_at(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def press(self, *keys):
        values = [KEYS.get(key, key) for key in keys]
        self._act("key", [{"type": t, "value": v} for v in values for t in ("keyDown", "keyUp")])


def overflowing(reader):
    """The theme hides what runs off the side, so each element is measured."""
    return reader.run("""(async () => {
        for (const each of document.querySelectorAll("article details")) each.open = true;
        await document.fonts.ready;
        return [...document.querySelectorAll("article :not(.scroll *, svg *, .headerlink)")]
            .filter((each) => each.getBoundingClientRect().right > innerWidth)
            .map((each) => each.outerHTML.slice(0, 80));
    })()""")
