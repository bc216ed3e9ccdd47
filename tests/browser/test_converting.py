from playwright.sync_api import expect


def test_pasted_handlebars_is_converted_previewed_and_saved(chat):
    chat.paste("{{#if nickname}}\nHi {{nickname}}, says {{agent.name}}.\n{{else}}\nHello.\n{{/if}}\n")
    expect(chat.problems).to_contain_text("This is Handlebars or Mustache")
    chat.problems.get_by_role("button", name="Convert").first.click()
    chat.expect_preview("Hello.\n")
    chat.value_of("nickname").fill("Bo")
    chat.expect_preview("Hi Bo, says Builder.\n")
    chat.save()
