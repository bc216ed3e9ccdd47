from playwright.sync_api import expect


def test_an_empty_team_reaches_an_agents_full_prompt_for_its_own_task_in_eleven_pages_and_dialogs(visit, outsider):
    page = visit(outsider)
    pages = [page.url]
    page.on("request", lambda request: is_a_page(request) and pages.append(request.url))

    def is_a_page(request):
        return request.method == "GET" and (request.is_navigation_request() or "/new/" in request.url)

    def save(**typed):
        for label, text in typed.items():
            page.get_by_label(label, exact=True).fill(text)
        page.get_by_role("button", name="Save", exact=True).click()

    page.get_by_role("link", name="build a full prompt from parts").click()
    save(Name="Builder")
    for kind, source in [
        ("system", "You are {{ agent.name }}."),
        ("task", "Do {{ task.title }} in {{ project.name }}."),
    ]:
        page.get_by_role("link", name=f"Write the {kind} template").click()
        save()
        page.get_by_label("Template", exact=True).fill(source)
        page.get_by_role("button", name="Save version").click()
        expect(page.locator("#toasts")).to_contain_text("Saved version 1")
        page.get_by_role("link", name="See the full prompt of Builder").click()
    page.get_by_role("button", name="Add a project").click()
    save(Name="Shop")
    page.get_by_role("button", name="Add a task").click()
    save(Title="the till")
    expect(page.locator(".rendered")).to_have_text(["You are Builder.", "Do the till in Shop."])
    assert len(pages) == 11, pages


def test_the_prompt_follows_the_run_that_is_picked_and_leads_to_each_editor(page):
    page.goto("/t/demo/agents/builder/")
    page.get_by_label("Run").select_option("chat_task")
    page.get_by_role("link", name="developer-chat").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("developer-chat")


def test_a_new_templates_form_warns_as_soon_as_a_live_roles_slot_is_picked(page):
    page.goto("/t/demo/new/templates/?kind=chat_task")
    page.get_by_label("Role", exact=True).select_option(label="Reviewer")
    expect(page.locator("main .notice")).to_contain_text("Reviewer has live agents")
    page.get_by_label("System:").check()
    expect(page.locator("main .notice")).to_contain_text("Reviewer already has")
