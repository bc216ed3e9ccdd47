from tests.folders import galley


def test_a_file_keeps_its_name_whatever_comes_with_it_later(bring):
    files = {"billing/system.j2": "Billing", "page.j2": "{% include 'billing/system.j2' %}"}
    bring(files, publish="production")
    files |= {"billing/system.j2": "Billing, mended", "sales/system.j2": "Sales"}
    bring(files, publish="production")
    plan = bring(files | {"system.j2": "Top"}, publish="production")
    assert "system.j2: It is system-2, since system is billing/system.j2." in plan["notes"]
    texts = {name: bring.text(name) for name in ("system", "page", "sales-system", "system-2")}
    assert texts == {"system": "Billing, mended", "page": "Billing, mended", "sales-system": "Sales", "system-2": "Top"}
    again = bring(files | {"system.j2": "Top"})
    assert (again["new"], again["changed"]) == ([], [])


def test_another_folder_gets_names_of_its_own_and_a_renamed_one_does_not(api, tmp_path):
    def imported(folder, name, tone):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / f"{name}.j2").write_text("{% include 'tone.j2' %} for " + name)
        (tmp_path / folder / "tone.j2").write_text(tone)
        result = galley("import", tmp_path / folder, "--team", "demo", "--publish")
        assert result.exit_code == 0, result.output
        return result.output

    def texts():
        return [api.render(template=name)["text"] for name in ("billing", "sales")]

    imported("billing", "billing", "Exact")
    assert "It is sales-tone, since tone is billing/tone.j2" in imported("sales", "sales", "Warm")
    assert texts() == ["Exact for billing", "Warm for sales"]
    imported("sales", "sales", "Warmer")
    assert "It is taken for tone, which came from billing/tone.j2" in imported("checkout-7", "billing", "More exact")
    assert texts() == ["More exact for billing", "Warmer for sales"]
    imported("checkout-8", "sales", "Warmest")
    assert texts() == ["More exact for billing", "Warmest for sales"]
