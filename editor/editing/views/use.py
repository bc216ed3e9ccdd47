"""The call that gets this template from the API."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from editor.common.links import public_url
from editor.editing.forms import WorkForm
from editor.editing.markup import snippets
from editor.editing.use_call import UseCall
from editor.editing.views.common import Sent, posted_by_editor, posted_preview
from editor.models import Member, Template
from galley.errors import NotFound
from galley.serving.labels import LATEST, PRODUCTION
from galley.serving.selection import select_template


@posted_by_editor(WorkForm)
def use(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    live = template.labels.filter(name=PRODUCTION).first()
    label = PRODUCTION if live else LATEST
    typed = posted_preview(request, member, template, sent)
    try:
        selection = select_template(typed.store, template.name, label, None)
    except NotFound as missing:
        return render(request, "editing/use.html", {"template": template, "missing": missing})
    snapshot = selection.snapshots[0]
    served = replace(typed, source=snapshot.source, settings=snapshot.settings)
    call = UseCall(served, selection, label, {**served.context.inputs, **typed.context.inputs})
    url, result = public_url(request, reverse("api:render")), "messages" if template.is_prompt else "text"
    context = {
        "template": template,
        "live": live,
        "call": call,
        "differs": typed.typed_content != snapshot.content,
        "unpublished": typed.unpublished_blocks() if live else [],
        "from_environment": [each for each in call.headers.values() if isinstance(each, snippets.FromEnvironment)],
        "snippets": {
            "curl": snippets.curl(url, call.body),
            "Python": snippets.python(url.removesuffix("/api/v1/render"), call.body, result),
            "TypeScript": snippets.typescript(url, call.body, result),
        }.items(),
    }
    return render(request, "editing/use.html", context)
