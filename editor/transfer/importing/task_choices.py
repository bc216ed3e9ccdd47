"""Remembering for the team what a person said that columns and words mean."""

from editor.common.activity import Verb, log
from editor.models import ImportChoice
from editor.transfer.importing.plan import Plan
from editor.transfer.task_mapping import DEFAULT, Answer, Answers, by_key, key_of


def remembered_choices(team_slug: str) -> Answers:
    rows = ImportChoice.objects.filter(team__slug=team_slug).values_list("kind", "word", "meaning")
    return by_key(Answer(*row) for row in rows)


def remember_choices(plan: Plan) -> None:
    mapping, team = plan.options.mapping, plan.member.team
    if not mapping.chosen:
        return
    stored = {key_of(each.kind, each.word): each for each in ImportChoice.objects.filter(team=team)}
    found = {key_of(term.kind, term.word) for term in mapping.terms}
    for key, answer in mapping.chosen.items():
        choice = stored.get(key) or ImportChoice(team=team, kind=answer.kind, word=answer.word, meaning=DEFAULT)
        if key not in found and answer.meaning != DEFAULT:
            plan.notes.append(f"The files have no {choice}, so its mapping is not used.")
        elif choice.meaning != answer.meaning:
            log(plan.member, Verb.CHANGED, choice, [("meaning", choice.meaning, answer.meaning)], noun="import mapping")
            plan.changes_choices, choice.meaning = True, answer.meaning
            if answer.meaning == DEFAULT:
                choice.delete()
            else:
                choice.save()
    if plan.changes_choices:
        plan.notes.append(f"The team's next imports {'would' if plan.options.dry_run else 'will'} use this mapping.")
