"""One of every page of a team, by its path below the team's own."""

from editor.records.pages import TYPES

WITHOUT_RECORDS = [
    *("", "reference/", "members/", "activity/", "releases/", "settings/", "tokens/", "transfer/", "captures/"),
    *("templates/memory/", "templates/memory/history/", "used-by/task.title/", "nowhere/"),
    *(f"{section}/" for section in ("templates", "blocks", "tasks", "abilities", "endpoints")),
    *(f"new/{section}/" for section in TYPES),
]
OF_THE_DEMO = [
    *("projects/storefront/", "projects/storefront/remove/", "roles/reviewer/", "routines/ship-a-change/"),
    *("agents/builder/", "agents/builder/edit/", "scenarios/discount-bug/", "context-variables/customer/"),
    *("context-variables/customer/edit/", "templates/common-mistakes/", "templates/developer-system/"),
    "labels/?from=production&to=staging",
    *(f"templates/reviewer-system/{page}" for page in ("history/", "versions/1/", "compare/?from=1&to=2&view=split")),
]
OUTSIDE = ["/teams/", "/teams/new/", "/account/", "/account/password/", "/sign-in/", "/join/expired/"]
