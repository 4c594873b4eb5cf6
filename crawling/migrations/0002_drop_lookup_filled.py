from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("crawling", "0001_initial"), ("organizations", "0004_fill_sources_and_aliases")]

    operations = [migrations.RemoveField("lookup", "filled")]
