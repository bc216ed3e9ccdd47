"""The templates that every server is given."""

import random

# The peers search names only and Galley the text too. No text has these words, so all find the same templates.
TOPICS = [
    "airline",
    "bakery",
    "cinema",
    "dental",
    "estate",
    "ferry",
    "garden",
    "hostel",
    "insurer",
    "jeweller",
    "kennel",
    "laundry",
    "museum",
    "nursery",
    "optician",
    "pharmacy",
    "quarry",
    "railway",
    "stadium",
    "theatre",
]
JOBS = ["audit", "booking", "digest", "enquiry", "forecast", "greeting", "handover", "intake", "onboarding", "renewal"]
NAMES = [f"{topic}-{job}" for topic in TOPICS for job in JOBS]
SEARCHES = TOPICS + JOBS
VERSIONS = 5
LENGTH = 2048
LABEL = "production"
# Every text starts with this, so that a reply or a page can be seen to hold one.
OPENING = "Follow these instructions closely"

_WORDS = [
    "the",
    "agent",
    "must",
    "check",
    "each",
    "change",
    "before",
    "it",
    "is",
    "merged",
    "and",
    "say",
    "why",
    "a",
    "test",
    "fails",
    "or",
    "what",
    "was",
    "left",
    "out",
]
_VARIABLES = [
    "task.title",
    "task.description",
    "task.priority",
    "task.status",
    "project.name",
    "project.description",
    "agent.name",
]


def heading(name: str, version: int | str) -> str:
    """What sets one text apart from every other."""
    return f"{OPENING} (number {NAMES.index(name)}, snapshot {version})"


def text(name: str, version: int | str) -> str:
    """Prose with a variable on each line, in the syntax that all three share."""
    chance = random.Random(f"{name} {version}")
    body = f"{heading(name, version)}.\n"
    while len(body) < LENGTH:
        body += f"{' '.join(chance.choices(_WORDS, k=18))} {{{{ {chance.choice(_VARIABLES)} }}}}.\n"
    # Cut at a line's end, so that no variable is split, and fill up.
    return body[: body.rindex("\n", 0, LENGTH)].ljust(LENGTH, ".")
