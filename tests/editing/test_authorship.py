"""Who wrote each line of a version, and the versions that a comparison spans."""

import random

import pytest

from editor.models import Template
from galley.text import authorship
from tests.pages import soup, text

URL = "/t/demo/templates/solo/"


def credits(client, number, url=URL):
    """Each line of a version's page, with the credit beside it."""
    return [
        (line.get_text().removesuffix("\n"), (credit.a or credit).get_text().strip())
        for credit in soup(client.get(f"{url}versions/{number}/")).select(".credit")
        for line in credit.find_next_sibling().select("span")
    ]


def test_each_line_names_its_author_and_leads_to_the_change(client, editor, write):
    write("solo", "one\ntwo\nthree\n")
    write("solo", "one\n<b>2</b>\nthree\n", by=editor)
    write("solo", "three\none\n<b>2</b>\nfour\n")
    moved, kept = ("three", "v1 owner"), ("one", "v1 owner")
    assert credits(client, 3) == [moved, kept, ("<b>2</b>", "v2 sample-editor"), ("four", "v3 owner")]
    first, second, _ = soup(client.get(f"{URL}versions/3/")).select(".credit a")
    assert first["href"] == f"{URL}versions/1/"
    assert text(client.get(second["href"]), "del") == "two"


def test_a_restore_credits_the_first_writer_but_a_note_alone_does_not(client, editor, write):
    write("solo", "mine\nshared", by=editor)
    write("solo", "other\nshared")
    client.post(f"{URL}versions/1/restore/")
    write("solo", "mine\nshared\nmore")
    assert [credit for _, credit in credits(client, 4)] == ["v1 sample-editor", "v1 sample-editor", "v4 owner"]
    write("solo", "other\nmore", note="Restored from v2")
    write("solo", "other\nmore\nlast", note="Restored from v6")
    assert [credit for _, credit in credits(client, 6)] == ["v5 owner", "v4 owner", "v6 owner"]


def test_the_default_of_a_built_in_block_is_no_ones(client, write):
    default = Template.objects.get(name="current_gate").default_source
    write("current_gate", f"Mine\n{default}")
    first, *rest = (credit for _, credit in credits(client, 1, "/t/demo/templates/current_gate/"))
    assert (first, set(rest)) == ("v1 owner", {"Built in"})


@pytest.mark.parametrize(("limit", "most"), [("MAX_VERSIONS", 2), ("MAX_LINES", 4), ("MAX_CHARACTERS", 10)])
def test_past_a_limit_no_one_is_credited_and_the_search_can_go_on(client, write, monkeypatch, limit, most):
    for number in range(1, 6):
        write("solo", f"old\n{number}")
    monkeypatch.setattr(authorship, limit, most)
    assert credits(client, 5) == [("old", "v3 or earlier"), ("5", "v5 owner")]
    assert "no further back than v3" in text(client.get(f"{URL}versions/5/"), ".notice")
    assert credits(client, 2)[0] == ("old", "v1 owner")


def test_a_text_of_very_many_lines_is_shown_whole_without_authors(client, write):
    write("solo", "a\n" * 20_000)
    page = client.get(f"{URL}versions/1/")
    assert "up to 20,000 lines" in text(page, ".notice")
    assert soup(page).select_one(".code").get_text() == "a\n" * 20_000


@pytest.mark.parametrize("seed", range(20))
def test_lines_keep_their_version_through_random_edits(seed):
    chance, lines, versions = random.Random(seed), [], []
    for number in range(1, 40):
        for index in range(chance.randrange(4)):
            lines.insert(chance.randint(0, len(lines)), f"{number} {index}")
        if lines:
            taken = lines.pop(chance.randrange(len(lines)))
            if chance.random() < 0.5:
                lines.insert(chance.randint(0, len(lines)), taken)
        versions.insert(0, (number, "\n".join(lines)))
    assert authorship.credit_lines(versions) == [(int(line.split()[0]), True) for line in lines]


def test_a_comparison_lists_its_versions_and_steps_to_its_neighbours(client, editor, write):
    for number in range(1, 6):
        write("solo", str(number), note=f"Note {number}", **({"by": editor} if number == 3 else {}))
    page = client.get(f"{URL}compare/?from=2&to=4&view=split")
    assert text(page, ".range summary") == "2 versions by owner, sample-editor"
    assert text(page, ".range .grow") == "v4 owner: “Note 4” v3 sample-editor: “Note 3”"
    earlier, later = (link["href"] for link in soup(page).select("#changes [rel]"))
    assert (earlier, later) == ("?from=1&to=2&view=split", "?from=4&to=5&view=split")
    assert text(client.get(f"{URL}compare/{earlier}"), "#changes [rel]") == "Next: v3 →"
    assert text(client.get(f"{URL}compare/{later}"), "#changes [rel]") == "← Previous: v4"
    assert text(client.get(f"{URL}compare/?from=5&to=4"), ".range summary") == "Going back undoes 1 version by owner"
