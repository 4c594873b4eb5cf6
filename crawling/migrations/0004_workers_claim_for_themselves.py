from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('crawling', '0003_more_reasons'),
    ]

    operations = [
        migrations.RemoveField(
            model_name='worker',
            name='threads',
        ),
    ]
