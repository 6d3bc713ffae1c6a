"""Using the light table as a person does, and asking its listener as a program does."""

import json
from contextlib import closing
from http.client import HTTPConnection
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


class Table:
    def __init__(self, page, daemon):
        self.page, self.daemon, self.faults = page, daemon, []
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note_error)
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or self.faults.append(sent.url))

    def _note_error(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def open(self):
        self.daemon.start().until()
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

    def top_of(self, name):
        return self.photo(name).bounding_box()["y"]
