"""The Use tab's call gives what the preview shows. tests/browser/test_use.py runs it in each language."""

import json
import shlex

import pytest

from editor.models import Capture, Template
from tests.pages import form_fields, soup, text


@pytest.fixture
def both(client, api):
    """Return a template's previewed text, the Use tab, and the API's reply to its call."""

    def both(name, **picked):
        url = f"/t/demo/templates/{name}/"
        source = Template.objects.get(name=name).latest_snapshot.source
        fields = form_fields(client.get(url), "#choice") | picked | {"source": source}
        shown = soup(client.post(f"{url}preview/", fields)).select_one("#preview")
        tab = client.post(f"{url}use/", fields)
        call = soup(tab).select_one("#use-python").get_text().partition("rendered = galley.render")[2]
        capture = {"os": type("os", (), {"environ": {}}), "call": lambda template, **body: body}
        body = eval(f"call{call.rpartition('print')[0]}", capture)
        return "".join(shown.find_all(string=True)), tab, api.render(template=name, **body)

    return both


def test_the_call_gives_the_previewed_text_of_every_demo_template(both):
    names = Template.objects.exclude(name__in=["common-mistakes", "reviewer-system"]).exclude(kind="prompt")
    for name in names.values_list("name", flat=True):
        shown, _, reply = both(name, scheduled_at="2027-01-04T06:00")
        assert reply["text"] == shown, name


def test_it_brings_what_was_typed_in_place_of_a_sample_or_a_record(both, api):
    source = "{{ customer.name }} {{ $conversation.id }} {{ shop_name }} {{ gate.criteria }} {{ global.run_id }}"
    api.publish("t", source, "gate_eval")
    typed = {"context_variables.customer": '{"name": "Typed"}', "variables.shop_name": "Mine", "criteria": "Strict"}
    shown, tab, reply = both("t", **typed, conversation_id="child", parent_conversation_id="root")
    assert (shown.startswith("Typed root Mine Strict "), reply["text"], reply["warnings"]) == (True, shown, [])
    assert "x-shop-token in HEADER_X_SHOP_TOKEN" in text(tab, "p")


def test_it_brings_an_opened_captures_values(both, api, client, telemetry):
    api.publish("t", "{{ cron.task.title }} {{ project.name }} {{ global.timestamp }}", "cron_task")
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    served = api.render(template="t", task="look-into-slow-search", values={"global": {"timestamp": "then"}})
    telemetry.write()
    client.post(f"/t/demo/captures/{Capture.objects.get().pk}/open/", {"template": "t"})
    shown, _, reply = both("t")
    assert reply["text"] == shown == served["text"]


def test_it_says_where_the_preview_is_ahead_of_production(both, write):
    write("house_style", "Newer.")
    assert "house_style v2, which this call gets once it is published" in text(both("developer-system")[1], ".notice")


def test_it_says_when_the_api_would_refuse(client, write):
    url = "/t/demo/templates/route-ticket/"
    tab = client.post(f"{url}use/", form_fields(client.get(url), "#choice") | {"absent": "ticket"})
    assert "would refuse this call: route-ticket requires ticket" in text(tab, ".notice")
    assert "ticket" not in json.loads(shlex.split(soup(tab).select_one("#use-curl").get_text())[-1])["values"]
    write("loose", "{{ context.nowhere }}")
    assert "cannot render this yet: nowhere" in text(client.post("/t/demo/templates/loose/use/"), "p")


def test_a_header_that_the_preview_leaves_out_is_not_sent(both, api):
    api.publish("t", "{{ headers.x-locale | default('none') }}")
    shown, tab, reply = both("t", absent="headers.x-locale")
    assert (shown, reply["text"], "HEADER_X_LOCALE" in tab.text) == ("none", "none", False)
