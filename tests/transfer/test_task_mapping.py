from editor.models import ImportChoice, Task
from tests.server import Server

SHEET = {
    "t.csv": "Title,Status,Priority,Type,Points\n"
    'A,In QA,P1,Technical debt,"0,5"\nB,in qa,P1,Bug,2h\nC,Blocked,Low,Bug,05\n'
}
MAP = {
    "status": {"In QA": "in_progress", "Blocked": "open"},
    "priority": {"p1": "High"},
    "type": {"Technical debt": "task"},
    "complexity": {"0,5": 1, "2h": "ignore"},
}


def send(api, files, **options):
    return api("POST", "import", {"files": files, "project": "storefront", **options}).json()


def stored(*fields):
    return list(Task.objects.filter(title__in="ABC").order_by("title").values_list(*fields))


def test_every_unknown_word_is_named_then_mapped_remembered_changed_and_forgotten(api):
    refusal = send(api, SHEET)
    unknown = {term["word"]: term["count"] for term in refusal["terms"] if term["meaning"] is None}
    assert unknown == {"In QA": 2, "P1": 2, "Technical debt": 1, "0,5": 1, "2h": 1, "Blocked": 1}
    assert all(word in refusal["detail"] for word in unknown)
    assert (len(send(api, SHEET, map=MAP, dry_run=True)["new"]), ImportChoice.objects.count()) == (3, 0)
    send(api, SHEET, map=MAP)
    assert stored("status", "priority", "complexity") == [
        ("in_progress", "high", 1),
        ("in_progress", "high", None),
        ("open", "low", 5),
    ]
    again = send(api, SHEET)
    assert (len(again["unchanged"]), "In QA as in_progress (as the team chose before)" in str(again["notes"])) == (
        3,
        True,
    )
    assert send(api, SHEET, map={"status": {"Blocked": "ready"}})["changed"] == ["task c: status “open” → “ready”"]
    assert send(api, SHEET)["changed"] == []
    send(api, {"t.csv": "Title\nA"}, map={"status": {"Blocked": "default"}})
    assert "status value “Blocked” is unknown (1 row)" in send(api, SHEET)["detail"]


def test_the_words_of_a_large_file_come_back_from_its_own_process(tmp_path):
    body = {"files": {"t.csv": "Title,Status\n" + "A task with a long title,In QA\n" * 1000}, "project": "storefront"}
    with Server(tmp_path) as server:
        status, refusal = server.call("POST", "import", body)
    assert (status, refusal["terms"][-1]["count"]) == (422, 1000)


def test_a_wrong_map_is_refused_and_an_idle_one_is_named(api):
    assert (
        "Use open, ready, in_progress, done, ignore or skip" in send(api, SHEET, map={"status": {"x": "y"}})["detail"]
    )
    assert "cannot be mapped" in send(api, SHEET, map={"colour": {"x": "y"}})["detail"]
    notes = send(api, {"t.csv": "Title\nA"}, map={"status": {"Typo": "done"}})["notes"]
    assert (notes, ImportChoice.objects.count()) == (
        ["The files have no status “Typo”, so its mapping is not used."],
        0,
    )


def test_the_teams_choices_do_not_change_galleys_own_export(api, client):
    choices = {"priority": {"High": "critical"}, "column": {"Description": "acceptance_criteria"}}
    send(api, {"t.csv": "Title,Priority,Description\nA,High,Soon"}, map=choices)
    assert stored("priority", "acceptance_criteria") == [("critical", "Soon")]
    plan = send(api, {"t.csv": client.get("/t/demo/transfer/tasks.csv").content.decode()}, project="")
    assert (plan["changed"], plan["skipped"], len(plan["unchanged"])) == ([], [], 13)


def test_columns_are_mapped_from_the_command_line(tmp_path):
    (tmp_path / "t.csv").write_text("Titre;Statut;Genre\nPayer, vite;Fini;Task\nLivrer;Done;Bug\n")
    with Server(tmp_path / "data", cwd=tmp_path) as server:

        def run(*maps):
            options = (f"--map={each}" for each in maps)
            return server.run("import", "t.csv", "--team", "demo", "--project", "storefront", *options)

        assert "The columns are Titre, Statut, Genre." in run().stderr
        assert "2 new" in run("column:Titre=title", "column:Statut=status", "status:Fini=done").stdout
        assert "Statut as status (as the team chose before)" in run().stdout
