import django.db.models.deletion
import django.utils.timezone
import privacy.models
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('organizations', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Allowance',
            fields=[
                ('digest', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('used', models.PositiveIntegerField(default=0)),
                ('expires_at', models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='DormantOrganization',
            fields=[
            ],
            options={
                'verbose_name': 'dormant organization',
                'verbose_name_plural': 'dormant organizations',
                'proxy': True,
                'default_permissions': (),
                'indexes': [],
                'constraints': [],
            },
            bases=('organizations.organization',),
        ),
        migrations.CreateModel(
            name='RightsRequest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('access', 'access'), ('rectification', 'rectification'), ('erasure', 'erasure'), ('restriction', 'restriction')], max_length=20, verbose_name='right')),
                ('state', models.CharField(choices=[('unconfirmed', 'not yet confirmed'), ('open', 'to decide'), ('erasing', 'being erased'), ('done', 'answered'), ('refused', 'refused')], db_index=True, default='unconfirmed', max_length=20, verbose_name='state')),
                ('about_mailbox', models.BooleanField(default=False)),
                ('token', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='e-mail address')),
                ('email_digest', models.CharField(db_index=True, editable=False, max_length=32)),
                ('language', models.CharField(default='en', max_length=10, verbose_name='language')),
                ('details', models.TextField(blank=True, verbose_name='message')),
                ('export_ids', models.JSONField(default=list, editable=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='received')),
                ('due_on', models.DateField(default=privacy.models.in_a_month, verbose_name='answer by')),
                ('extended', models.BooleanField(default=False)),
                ('confirmed_at', models.DateTimeField(null=True, verbose_name='confirmed')),
                ('approved_at', models.DateTimeField(null=True)),
                ('erased_at', models.DateTimeField(null=True)),
                ('left_over', models.PositiveIntegerField(default=0)),
                ('closed_at', models.DateTimeField(null=True, verbose_name='closed')),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('organizations', models.ManyToManyField(blank=True, related_name='rights_requests', to='organizations.organization')),
            ],
            options={
                'verbose_name': 'rights request',
                'verbose_name_plural': 'rights requests',
            },
        ),
        migrations.CreateModel(
            name='Notice',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_answer', models.BooleanField(default=False)),
                ('once', models.CharField(blank=True, max_length=100, null=True, unique=True)),
                ('recipient', models.EmailField(blank=True, max_length=254, verbose_name='to')),
                ('subject', models.CharField(max_length=200, verbose_name='subject')),
                ('body', models.TextField(blank=True, verbose_name='text')),
                ('state', models.CharField(choices=[('waiting', 'waiting'), ('sending', 'being sent'), ('sent', 'sent'), ('no_server', 'not sent: no mail server is set up'), ('failed', 'not delivered, or not for certain'), ('by_hand', 'sent by hand')], db_index=True, default='waiting', max_length=20, verbose_name='state')),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='written')),
                ('try_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('sent_at', models.DateTimeField(null=True, verbose_name='sent')),
                ('request', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='notices', to='privacy.rightsrequest')),
            ],
            options={
                'verbose_name': 'notice by e-mail',
                'verbose_name_plural': 'notices by e-mail',
            },
        ),
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('field', models.CharField(max_length=30)),
                ('text', models.TextField(blank=True)),
                ('contact', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.contact')),
                ('organization', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='organizations.organization')),
                ('request', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='privacy.rightsrequest')),
            ],
            options={
                'verbose_name': 'proposed correction',
                'verbose_name_plural': 'proposed corrections',
            },
        ),
    ]
