from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('organizations', '0005_drop_settled_fields'),
    ]

    operations = [
        migrations.AlterField(
            model_name='recipient',
            name='reason',
            field=models.CharField(blank=True, choices=[('closed', 'They objected, or their data is restricted'), ('declined', 'They declined our offer'), ('no_advertising', 'They want no advertising'), ('disallowed', 'Their website is closed to our crawler'), ('recent', 'We have written to them lately'), ('no_town', 'The text names the town, and we do not know it'), ('by_staff', 'A member of staff left them out'), ('no_mailbox', 'They have no general e-mail address that we may use'), ('same_mailbox', 'We write to the same e-mail address for another organization'), ('shared', 'Their e-mail address is also that of an organization that gets nothing from us'), ('bounced', 'Their e-mail address does not exist'), ('no_country', 'We do not know their country'), ('no_rule', 'The privacy officer has not yet decided about their country'), ('forbidden', 'The rule for their country allows no e-mail'), ('no_consent', 'E-mail to their country needs consent, and none is recorded')], max_length=20, verbose_name='why no e-mail'),
        ),
    ]
