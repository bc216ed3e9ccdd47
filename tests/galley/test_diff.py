import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from galley.text import alignment
from galley.text.diff import compare
from galley.text.excerpts import MAX_LENGTH, excerpts
from galley.text.merge import merge

texts = st.lists(st.sampled_from(["a", "b", "word", " ", "\n", "\n", "語", "🚀", "."]), max_size=60).map("".join)


def side(stretches, which):
    return [line for stretch in stretches for line in getattr(stretch, which)]


@settings(derandomize=True, max_examples=300)
@given(texts, texts)
def test_each_side_of_a_diff_is_its_text(old, new):
    stretches = compare(old, new)
    assert bool(stretches) == (old != new)
    for which, text in [("old", old), ("new", new)] if stretches else []:
        lines = side(stretches, which)
        assert "\n".join("".join(part for part, _ in line.spans) for line in lines) == text
        assert [line.number for line in lines] == list(range(1, len(lines) + 1))


def test_only_the_changed_words_are_marked_and_far_lines_fold():
    filler = "same\n" * 20
    stretches = compare(f"{filler}Be brief, please.", f"{filler}Be kind, please.")
    assert [(stretch.kind, len(stretch.new)) for stretch in stretches] == [("folded", 17), ("same", 3), ("changed", 1)]
    assert stretches[-1].new[0].spans == [("Be ", False), ("kind", True), (", please.", False)]


def test_one_word_is_found_in_a_line_of_200_kb():
    words = [f"w{number}" for number in range(30_000)]
    (stretch,) = compare(" ".join(words), " ".join(["first", *words[1:-1], "last"]))
    assert [part for part, changed in stretch.new[0].spans if changed] == ["first", "last"]


@settings(derandomize=True, max_examples=500)
@given(*[st.lists(st.sampled_from("aaabbcdefghijklmn"), max_size=50)] * 2, st.integers(0, 30))
def test_an_alignment_in_pieces_calls_only_equal_items_the_same(old, new, most):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(alignment, "_MAX_PAIRS", 9)
        patch.setattr(alignment, "_WINDOW", 8)
        found = alignment.changes(old, new, most)
    old_at = new_at = 0
    for old_start, old_end, new_start, new_end in [*found, (len(old), len(old), len(new), len(new))]:
        assert old_at <= old_start <= old_end
        assert new_at <= new_start <= new_end
        assert old[old_at:old_start] == new[new_at:new_start]
        old_at, new_at = old_end, new_end
    assert len(found) <= most + 1


@pytest.mark.parametrize("kinds", [7, 50_000], ids=["repeated lines", "different lines"])
def test_far_apart_edits_of_a_very_long_text_are_found_and_merged(kinds):
    base = [str(number % kinds) for number in range(50_000)]
    mine, theirs = ["first", *base[:-1], "last"], [*base[:20_000], "middle", *base[20_001:]]
    base, mine, theirs = ("\n".join(lines) for lines in (base, mine, theirs))
    changed = [each for each in compare(base, mine) if each.kind == "changed"]
    assert [line.spans for line in side(changed, "new")] == [[("first", True)], [("last", True)]]
    assert merge(base, mine, theirs) == (f"first\n{theirs.rpartition(chr(10))[0]}\nlast", 0)


def test_a_comparison_with_too_many_changes_still_holds_both_texts():
    old, new = ("".join(f"{number}\n{word}\n" for number in range(20_000)) for word in "ab")
    stretches = compare(old, new)
    assert sum(each.is_rest for each in stretches) == 1
    for which, text in [("old", old), ("new", new)]:
        assert "\n".join("".join(part for part, _ in line.spans) for line in side(stretches, which)) == text


def test_excerpts_show_each_change_and_say_what_they_leave_out():
    text = " ".join(f"w{number}" for number in range(20_000))
    old, new = excerpts(text, text.replace(" w500 ", " one ").replace(" w15000 ", " two "))
    assert new == old.replace(" w500 ", " one ").replace(" w15000 ", " two ") != old
    assert old.count("unchanged characters") == 3
    for other in ("", text.upper(), text.replace("7", "8")):
        for each in filter(None, excerpts(text, other)):
            assert len(each) < MAX_LENGTH * 1.1
            assert "more characters, not logged" in each
