from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("editor", "0001_initial")]

    operations = [
        migrations.RenameModel("Exchange", "MergeBase"),
    ]
