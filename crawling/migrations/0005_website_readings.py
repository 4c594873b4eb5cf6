import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('crawling', '0004_workers_claim_for_themselves'),
    ]

    operations = [
        migrations.AlterModelOptions(
            name='visit',
            options={'verbose_name': 'website reading', 'verbose_name_plural': 'website readings'},
        ),
        migrations.AlterField(
            model_name='candidate',
            name='state',
            field=models.CharField(choices=[('waiting', 'to be read'), ('doubtful', 'to review'), ('accepted', 'accepted'), ('rejected', 'rejected'), ('dismissed', 'does not match'), ('link', 'social page')], db_index=True, max_length=20, verbose_name='state'),
        ),
        migrations.AlterField(
            model_name='directorysearch',
            name='kind',
            field=models.CharField(blank=True, choices=[('church', 'church'), ('association', 'association'), ('reuse_center', 'reuse center'), ('business', 'business'), ('library', 'library'), ('school', 'school')], max_length=20, verbose_name='kind'),
        ),
        migrations.AlterField(
            model_name='request',
            name='visit',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='requests', to='crawling.visit', verbose_name='website reading'),
        ),
        migrations.AlterField(
            model_name='visit',
            name='kind',
            field=models.CharField(choices=[('contact', 'website read'), ('candidate', 'search result read'), ('robots', 'fresh look at robots.txt'), ('check', 'site check'), ('sources', 'source reading'), ('directory', 'reading of a member list')], max_length=20, verbose_name='kind'),
        ),
    ]
