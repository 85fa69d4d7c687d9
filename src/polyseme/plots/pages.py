"""Self-contained HTML pages: markup built from escaped text, with scripts and styles inlined."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from polyseme.plots.scene import Scene

WEB = Path(__file__).parent / "web"
SCRIPTS = ("dom", "camera", "axes", "marks", "labels", "gestures", "viewer", "figure", "embed")


class Markup(str):
    """Text that is already HTML. Any other string is escaped when it enters an element."""


Content = str | Iterable["Content"]


def element(tag: str, *children: Content, **attributes: str) -> Markup:
    """One HTML element. Write ``class_`` for the attribute "class".

    >>> element("p", "1 < 2", element("b", "!"), class_="note")
    '<p class="note">1 &lt; 2<b>!</b></p>'
    """
    pairs = "".join(f' {name.rstrip("_")}="{html.escape(v)}"' for name, v in attributes.items())
    return Markup(f"<{tag}{pairs}>{_escaped(children)}</{tag}>")


def embedded(scene: Scene) -> Markup:
    """A figure that the page's script will draw."""
    # With no "<" in it, the data cannot end its element.
    data = json.dumps(scene.to_json(), ensure_ascii=False, separators=(",", ":"))
    script = element("script", Markup(data.replace("<", "\\u003c")), type="application/json")
    return element("figure", script, class_="chart" if scene.axes else "map")


def page(title: str, body: Content, styles: Sequence[Path] = ()) -> str:
    """A whole page, whose policy lets it run its own script and fetch nothing."""
    modules = "".join((WEB / f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    script = re.sub(r"^import .*\n", "", modules, flags=re.MULTILINE)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    style = "".join(
        path.read_text("utf-8") for path in (WEB / "base.css", WEB / "figure.css", *styles)
    )
    head = element(
        "head",
        Markup('<meta charset="utf-8">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        element("title", title),
        element("style", Markup(style)),
    )
    content = element("body", body, element("script", Markup(script), type="module"))
    return f"<!doctype html>\n{element('html', head, content, lang='en')}\n"


def figure_page(scene: Scene) -> str:
    return page(scene.title, element("main", embedded(scene), class_="alone"))


def _escaped(content: Content) -> str:
    if isinstance(content, Markup):
        return content
    return html.escape(content) if isinstance(content, str) else "".join(map(_escaped, content))
