"""Using the light table as a person does, and asking its listener as a program does."""

import json
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    def json(self):
        return json.loads(self.body)


class Listener:
    def __init__(self, url):
        parts = urlsplit(url)
        self.url, self.host, self.port = url, parts.netloc, parts.port
        (self.secret,) = parse_qs(parts.query)["token"]

    @classmethod
    def of(cls, daemon):
        return cls(daemon.client.request("POST", "/v1/open")["url"])

    def ask(self, target, method="GET", body=None, *, secret=True, **headers):
        if secret:
            headers["Authorization"] = f"Bearer {self.secret}"
        with closing(HTTPConnection(self.host, timeout=60)) as connection:
            connection.request(method, target, body and json.dumps(body), headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())


@contextmanager
def stranger_on(port):
    """Another program on the light table's port. It asks for the secret, and notes all that it hears."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.requestline}\n{self.headers}")
            self.send_response(200 if self.path.startswith("/proof") else 401)
            self.end_headers()
            self.wfile.write(b'{"answer": "a guess", "error": "Show your secret."}')

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield heard
        finally:
            server.shutdown()


class Table:
    def __init__(self, page, daemon):
        self.page, self.daemon, self.faults = page, daemon, []
        self.writes = []
        page.on("request", self._note_write)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note_error)
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or self.faults.append(sent.url))

    def _note_write(self, request):
        is_dry_run = "dry_run" in (request.post_data or "")
        if request.method != "GET" and not request.url.endswith("/sessions") and not is_dry_run:
            self.writes.append(request.url.rpartition("/")[2])

    def _note_error(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def open(self):
        if not self.daemon.process:
            self.daemon.start()
        self.daemon.until()
        self.page.goto(Listener.of(self.daemon).url)
        expect(self.page.locator("#table")).to_be_focused()
        return self

    def photo(self, name):
        return self.page.get_by_role("gridcell", name=name)

    def event(self, title):
        return self.page.get_by_role("rowgroup", name=title, exact=True)

    def label(self, title):
        return self.event(title).get_by_role("rowheader")

    def branch(self, name):
        return self.page.get_by_role("treeitem", name=name)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    @property
    def viewer(self):
        return self.page.locator("#viewer")

    @property
    def notices(self):
        return self.page.get_by_label("Notices")

    @property
    def selected(self):
        return self.page.get_by_role("gridcell", selected=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def name(self, text):
        expect(self.page.get_by_label("Event name")).to_be_focused()
        self.page.keyboard.type(text)
        self.press("Enter")

    def says(self, text):
        """A correction is announced only once its files are in place."""
        expect(self.page.locator("#toast")).to_contain_text(text)

    def cursor_is_on(self, name):
        expect(self.photo(name)).to_contain_class("cursor")
        expect(self.photo(name)).to_be_in_viewport()
        expect(self.page.get_by_role("grid")).to_have_attribute(
            "aria-activedescendant", self.photo(name).get_attribute("id")
        )

    def answer(self, *, agree):
        """Answer the page's next question, and return a list that it is added to."""
        questions = []

        def reply(dialog):
            questions.append(dialog.message)
            dialog.accept() if agree else dialog.dismiss()

        self.page.once("dialog", reply)
        return questions

    def second_tab(self):
        tab = Table(self.page.context.new_page(), self.daemon)
        tab.faults = self.faults
        return tab.open()

    def warns(self, text):
        expect(self.page.get_by_role("alert")).to_contain_text(text)

    def is_idle(self):
        """Wait until all that the page has sent so far is done."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        expect(self.page.locator("#bar")).not_to_contain_class("working")

    def top_of(self, name):
        return self.photo(name).bounding_box()["y"]
