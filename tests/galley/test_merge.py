import pytest

from galley.text.merge import merge


@pytest.mark.parametrize(
    ("mine", "theirs", "merged", "clashes"),
    [
        ("Abcd", "abcD", "AbcD", 0),
        ("Abcd", "aBcd", "ABcd", 0),
        ("Abcd", "Abcd", "Abcd", 0),
        ("xabcd", "abcdy", "xabcdy", 0),
        ("acd", "abcxd", "acxd", 0),
        ("axbcd", "aBcd", "axBcd", 0),
        ("aXcd", "aYcD", "aXcD", 1),
        ("abXd", "ABCd", "ABXd", 1),
        ("abcdx", "abcdy", "abcdx", 1),
        ("ad", "abxcd", "ad", 1),
        ("abcdx", "abcdxy", "abcdxy", 0),
        ("abcXy", "abcX", "abcXy", 0),
        ("aXd", "aXCd", "aXd", 1),
        ("aXYd", "aVWd", "aXYd", 1),
    ],
)
def test_each_letter_being_a_line(mine, theirs, merged, clashes):
    assert merge(*("\n".join(text) for text in ("abcd", mine, theirs))) == ("\n".join(merged), clashes)


@pytest.mark.parametrize(
    ("mine", "theirs", "both"),
    [("abcdx", "abcdy", "abcdyx"), ("aXYd", "aVWd", "aVWXYd"), ("ad", "abxcd", "abxcd"), ("XbcY", "VbcW", "VXbcWY")],
)
def test_a_clash_holds_all_the_lines_of_each_side(mine, theirs, both):
    texts = ["\n".join(text) for text in ("abcd", mine, theirs)]
    assert merge(*texts, lambda clash: clash.theirs).text == texts[2]
    assert merge(*texts, lambda clash: clash.theirs + clash.mine).text == "\n".join(both)
