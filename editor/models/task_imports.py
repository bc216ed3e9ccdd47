"""What a team's imports of tasks leave for the next one."""

from django.db import models

from editor.models.people import Team


class ImportChoice(models.Model):
    """What a team has said that a column or a word means, such as the status "In QA"."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=50)
    word = models.CharField(max_length=200)
    meaning = models.CharField(max_length=50)

    def __str__(self) -> str:
        return f"{self.kind} “{self.word}”"


class ImportedRows(models.Model):
    """For each row that a team has imported: the task that it became, and a checksum of each of its values."""

    team = models.OneToOneField(Team, models.CASCADE, related_name="+")
    # In one piece, since an import reads them all, and a table's row for each would slow it.
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"the rows imported into {self.team}"
