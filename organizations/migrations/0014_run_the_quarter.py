import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
import organizations.models.saved_view
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
        ('organizations', '0013_hear_the_answer'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='ExportedPerson',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name_digest', models.CharField(max_length=32)),
                ('email_digest', models.CharField(max_length=32)),
                ('phone_digest', models.CharField(max_length=32)),
            ],
            options={
                'verbose_name': 'partner contact in an export',
                'verbose_name_plural': 'partner contacts in exports',
                'default_permissions': [],
            },
        ),
        migrations.CreateModel(
            name='Goods',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('direction', models.CharField(choices=[('given', 'we gave'), ('received', 'we received')], max_length=10, verbose_name='given or received')),
                ('books', models.PositiveIntegerField(blank=True, null=True, verbose_name='books')),
                ('boxes', models.PositiveIntegerField(blank=True, null=True, verbose_name='boxes')),
                ('euros', models.DecimalField(blank=True, decimal_places=2, max_digits=10, null=True, verbose_name='euros')),
                ('destination', models.CharField(blank=True, max_length=200, verbose_name='where to')),
            ],
            options={
                'verbose_name': 'goods or money',
                'verbose_name_plural': 'goods or money',
                'default_permissions': [],
            },
        ),
        migrations.CreateModel(
            name='Handover',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('mailings', models.PositiveIntegerField(default=0)),
                ('dismissed_at', models.DateTimeField(null=True)),
            ],
            options={
                'verbose_name': 'handover',
                'verbose_name_plural': 'handovers',
                'default_permissions': [],
            },
        ),
        migrations.CreateModel(
            name='ReachCount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('grounds', models.CharField(max_length=32)),
                ('counted_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('all_counted_at', models.DateTimeField()),
                ('last_organization', models.BigIntegerField()),
                ('last_event', models.BigIntegerField()),
            ],
            options={
                'default_permissions': [],
            },
        ),
        migrations.CreateModel(
            name='SavedView',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('query', models.TextField()),
                ('is_shared', models.BooleanField(default=False, verbose_name='share with my colleagues')),
            ],
            options={
                'verbose_name': 'saved view',
                'verbose_name_plural': 'saved views',
                'default_permissions': [],
            },
        ),
        migrations.CreateModel(
            name='StaffLanguage',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('language', models.CharField(max_length=10)),
            ],
            options={
                'default_permissions': [],
            },
        ),
        migrations.AddField(
            model_name='event',
            name='changes',
            field=models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder),
        ),
        migrations.AddField(
            model_name='event',
            name='corrected_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='event',
            name='corrected_by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='event',
            name='logged_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='event',
            name='outgoing',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.outgoing'),
        ),
        migrations.AddField(
            model_name='event',
            name='search_text',
            field=models.TextField(default='', editable=False),
        ),
        migrations.AddField(
            model_name='import',
            name='history',
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name='import',
            name='layout',
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name='import',
            name='only_postcodes',
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name='import',
            name='only_words',
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name='import',
            name='unread_columns',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='import',
            name='unread_rows',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='importrow',
            name='set_aside',
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name='importrow',
            name='wanted',
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name='organization',
            name='chosen_origins',
            field=models.CharField(blank=True, max_length=200, verbose_name='countries of origin'),
        ),
        migrations.AddField(
            model_name='organization',
            name='follow_up_task',
            field=models.CharField(blank=True, max_length=200, verbose_name='what to do'),
        ),
        migrations.AddField(
            model_name='organization',
            name='mail_waits_until',
            field=models.DateField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name='organization',
            name='open_steps',
            field=models.CharField(default='', editable=False, max_length=10),
        ),
        migrations.AddField(
            model_name='organization',
            name='origin_countries',
            field=models.CharField(blank=True, db_index=True, editable=False, max_length=200),
        ),
        migrations.AddField(
            model_name='organization',
            name='priority',
            field=models.CharField(blank=True, choices=[('high', 'high'), ('medium', 'medium'), ('low', 'low')], max_length=10, verbose_name='priority'),
        ),
        migrations.AddField(
            model_name='organization',
            name='shared_mailbox',
            field=models.CharField(default='', editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name='organization',
            name='usable_details',
            field=models.CharField(default='', editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name='partnercontact',
            name='search_text',
            field=models.TextField(default='', editable=False),
        ),
        migrations.AlterField(
            model_name='event',
            name='kind',
            field=models.CharField(choices=[('imported', 'Imported'), ('edited', 'Edited'), ('merged', 'Merged with a duplicate'), ('website', 'Website changed'), ('found', 'New on the website'), ('gone', 'No longer on the website'), ('decided', 'Reviewed'), ('rectified', 'Corrected on request'), ('stage', 'Stage changed'), ('consent', 'Consent recorded'), ('withdrawn', 'Consent withdrawn'), ('note', 'Note'), ('call', 'Call'), ('meeting', 'Meeting'), ('letter', 'Letter'), ('mail', 'E-mail'), ('form', 'Message through their contact form'), ('social', 'Message to their social account'), ('reply', 'Reply'), ('interest', 'They are interested'), ('automatic', 'Automatic reply'), ('skipped', 'Message that we could not read'), ('bounce', 'E-mail not delivered'), ('contact', 'Last contact, according to a list'), ('handover', 'Handed over'), ('goods', 'Goods or money')], max_length=20, verbose_name='kind'),
        ),
        migrations.AlterField(
            model_name='import',
            name='default_kind',
            field=models.CharField(blank=True, choices=[('church', 'church'), ('association', 'association'), ('reuse_center', 'reuse center'), ('business', 'business'), ('library', 'library'), ('school', 'school')], max_length=20),
        ),
        migrations.AlterField(
            model_name='importrow',
            name='outcome',
            field=models.CharField(blank=True, choices=[('new', 'new'), ('fills', 'fills blanks'), ('known', 'already known'), ('objected', 'objected'), ('restricted', 'restricted'), ('faulty', 'faulty'), ('left_out', 'left out')], max_length=20),
        ),
        migrations.AlterField(
            model_name='organization',
            name='follow_up_on',
            field=models.DateField(blank=True, null=True, verbose_name='next follow-up'),
        ),
        migrations.AlterField(
            model_name='organization',
            name='kind',
            field=models.CharField(blank=True, choices=[('church', 'church'), ('association', 'association'), ('reuse_center', 'reuse center'), ('business', 'business'), ('library', 'library'), ('school', 'school')], max_length=20, verbose_name='kind'),
        ),
        migrations.AlterField(
            model_name='organization',
            name='next_visit_at',
            field=models.DateTimeField(db_index=True, editable=False, null=True, verbose_name='due to be read'),
        ),
        migrations.AlterField(
            model_name='organization',
            name='visited_at',
            field=models.DateTimeField(editable=False, null=True, verbose_name='last tried'),
        ),
        migrations.AddIndex(
            model_name='contact',
            index=models.Index(condition=models.Q(('kind', 'address')), fields=['kind', 'key'], name='addresses'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['kind', 'at', 'organization'], name='entries_by_date'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['organization', 'kind', 'at'], name='entries_of_organization'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(condition=models.Q(('search_text__gt', '')), fields=['organization'], name='searched_entries'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(fields=['follow_up_on', 'follow_up_task'], name='follow_ups_by_date'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(condition=models.Q(('follow_up_on__isnull', False)), fields=['owner', 'follow_up_on'], name='follow_ups'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(condition=models.Q(('shared_mailbox__gt', '')), fields=['shared_mailbox'], name='sharing_a_mailbox'),
        ),
        migrations.AddField(
            model_name='exportedperson',
            name='export',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='people', to='organizations.export'),
        ),
        migrations.AddField(
            model_name='exportedperson',
            name='person',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.partnercontact'),
        ),
        migrations.AddField(
            model_name='goods',
            name='event',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='goods', to='organizations.event'),
        ),
        migrations.AddField(
            model_name='handover',
            name='by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='handover',
            name='to',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='savedview',
            name='user',
            field=models.ForeignKey(null=True, on_delete=organizations.models.saved_view.keep_if_shared, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
    ]
