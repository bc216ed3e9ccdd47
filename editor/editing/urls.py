from django.urls import include, path

from editor.editing.views import choice, expecting, history, page, preview, proving, reference, saving, suggestions, use
from editor.editing.views.agent_prompt import agent_prompt
from editor.editing.views.earlier_drafts import earlier_drafts

template_urls = [
    path("", page.editor_page, name="editor"),
    path("duplicate/", page.duplicate, name="duplicate-template"),
    path("preview/", preview.preview_reply, name="preview"),
    path("completions/", suggestions.completions, name="completions"),
    path("variables/", suggestions.variables, name="variables"),
    path("use/", use.use, name="use"),
    path("coverage/", proving.coverage, name="coverage"),
    path("expect/", expecting.expect, name="expect"),
    path("run/panel/", proving.run_panel, name="run-panel"),
    path("run/", proving.run, name="run"),
    path("choose/", choice.choose, name="choose"),
    path("scenario/", choice.save_scenario, name="save-scenario"),
    path("draft/", saving.keep_draft, name="keep-draft"),
    path("draft/discard/", saving.discard_draft, name="discard-draft"),
    path("draft/earlier/", earlier_drafts, name="earlier-drafts"),
    path("save/", saving.save, name="save-version"),
    path("catch-up/", saving.catch_up, name="catch-up"),
    path("presence/", saving.presence, name="presence"),
    path("history/", history.history, name="history"),
    path("compare/", history.compare, name="compare"),
    path("versions/<int:number>/", history.version, name="version"),
    path("versions/<int:number>/restore/", history.restore, name="restore-version"),
]

team_urls = [
    path("captures/<int:pk>/open/", choice.open_capture, name="open-capture"),
    path("agents/<str:key>/prompt/", agent_prompt, name="agent-prompt"),
    path("reference/", reference.reference, name="reference"),
    path("used-by/<path:name>/", reference.used_by, name="used-by"),
    path("templates/<str:name>/", include(template_urls)),
]
