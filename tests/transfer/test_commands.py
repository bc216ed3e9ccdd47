from tests.server import Server


def test_a_folder_goes_out_and_into_a_new_team(tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    with Server(tmp_path / "data", cwd=tmp_path) as server:
        assert server.run("export", "first", "--team", "demo").returncode == 0
        plan = server.run("import", "first", "--team", "copy", "--dry-run").stdout
        assert "new      template developer-chat" in plan
        assert "To declare project.descripton, ticket_number" in plan
        assert "Did you mean project.description?" in plan
        assert "no team copy" in server.run("export", "second", "--team", "copy").stderr
        server.run("import", "first", "--team", "copy")
        server.run("export", "second", "--team", "copy")
        assert contents(tmp_path / "second") == contents(tmp_path / "first")
        with (tmp_path / "second/tasks.yaml").open("a") as tasks:
            tasks.write("- {slug: by-hand, project: storefront, title: By hand}\n")
        assert "edited since the last export" in server.run("export", "second", "--team", "copy").stderr
        server.run("import", "second", "--team", "copy")
        assert server.run("export", "second", "--team", "copy").returncode == 0
        assert "  title: By hand" in (tmp_path / "second/tasks.yaml").read_text()
        chat = tmp_path / "first/templates/developer-chat.md"
        chat.write_text(chat.read_text() + "Mine")
        server.call("POST", "templates/developer-chat/versions", {"source": "Theirs"})
        clash = server.run("import", "first", "--team", "demo")
        assert (clash.returncode, "and in the file too" in clash.stdout) == (3, True)
        assert "edited since the last export" in server.run("export", "first", "--team", "demo").stderr
        (tmp_path / "first/roles.yaml").write_text("- [")
        refused = server.run("import", "first", "--team", "copy")
        assert (refused.returncode, "\nError: roles.yaml:" in refused.stderr) == (1, True)
