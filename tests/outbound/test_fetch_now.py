import pytest
from bs4 import BeautifulSoup

from editor.models import ContextVariable
from galley.text.headers import MASK

PAGE = "/t/demo/context-variables/user/"
WRITTEN = {"type": "object", "required": ["name"]}


@pytest.fixture
def declare(api, upstream):
    return lambda **fields: api.ok("PUT", "context-variables/user", {"url": upstream.url, **fields})


@pytest.fixture
def fetch(client):
    return lambda: BeautifulSoup(client.post(f"{PAGE}fetch/").text, "html.parser")


@pytest.mark.parametrize(
    ("reply", "text", "why"),
    [
        ({"data": {"usr": "Ann"}}, "default", ["matches nothing"]),
        ({"data": None}, "default", ["matches nothing"]),
        ({"data": {"user": None}}, "", []),
        ({"data": {"user": 0}}, "0", []),
    ],
)
def test_a_transform_that_matches_nothing_gives_the_default(api, upstream, declare, fetch, reply, text, why):
    upstream.answer = lambda request: (200, reply)
    declare(transform="data.user", default="default")
    api.publish("user", "{{ user }}")
    rendered = api.render(template="user")
    failures = [each["message"] for each in rendered["warnings"] if each["code"] == "fetcher-failed"]
    assert (rendered["text"], ["matches nothing" for each in failures if "matches nothing" in each]) == (text, why)
    assert bool(fetch().select(".notice.error")) == bool(why)


@pytest.mark.parametrize(
    ("status", "body", "shown"),
    [
        (401, b'{"error":"bad key k/1+2&3456"}', f'{{\n  "error": "bad key {MASK}"\n}}'),
        (403, b'{"cut": "k\\/1\\u002B2\\u00263456', f'{{"cut": "{MASK}'),
        (404, b"<script>k&#x2F;1&#43;2&amp;3456</script>", f"<script>{MASK}</script>"),
        (500, b"", "(empty)"),
        (500, "k/1+2&3456".encode("utf-16-le"), "(20 bytes that are not text)"),
        (400, b"x" * 19_996 + b"k/1+2&3456" + b"x" * 1000, f"{'x' * 19_996}{MASK[:4]}\n(and 1,002 more characters)"),
    ],
    ids=["json", "cut", "html", "empty", "binary", "long"],
)
def test_a_failed_reply_is_shown_as_masked_text(upstream, declare, fetch, status, body, shown):
    upstream.answer = lambda request: (status, [body])
    declare(credential="Bearer k/1+2&3456")
    page = fetch()
    assert page.select_one("details[open] .code").text == shown
    assert not page.select("script, [name=sample]")


def test_a_sample_or_a_schema_is_replaced_only_as_it_was_seen(client, declare):
    def keep(**fields):
        page = BeautifulSoup(client.post(f"{PAGE}sample/", {"sample": '{"name": "New"}', **fields}).text, "html.parser")
        stored = ContextVariable.objects.get(name="user")
        seen = [each["value"] for each in page.select("[name=seen]")]
        return seen, page.text, (stored.value_of("sample"), stored.value_of("schema"))

    declare(schema=WRITTEN, sample={"name": "Old"})
    seen_sample, _, stored = keep()
    assert stored == keep(infer="", seen=seen_sample)[2] == ({"name": "Old"}, WRITTEN)
    seen, shown, _ = keep(infer="")
    assert ("required" in shown, "Old" in shown) == (True, True)

    declare(schema=WRITTEN | {"title": "Theirs"})
    seen, shown, stored = keep(infer="", seen=seen)
    assert ("Theirs" in shown, stored) == (True, ({"name": "Old"}, WRITTEN | {"title": "Theirs"}))
    assert keep(seen=seen)[2] == ({"name": "New"}, WRITTEN | {"title": "Theirs"})
    assert "name" in keep(infer="", seen=seen)[2][1]["properties"]
