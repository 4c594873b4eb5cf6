import django.db.models.deletion
import django.utils.timezone
import organizations.countries
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='CountryRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('country', models.CharField(choices=organizations.countries.country_choices, max_length=2, unique=True, verbose_name='country')),
                ('mail', models.CharField(choices=[('allowed', 'allowed'), ('consent', 'only with consent'), ('never', 'never')], default='consent', max_length=20, verbose_name='e-mail')),
                ('call', models.CharField(choices=[('allowed', 'allowed'), ('consent', 'only with consent'), ('never', 'never')], default='consent', max_length=20, verbose_name='phone calls')),
                ('basis', models.TextField(blank=True, verbose_name='legal basis')),
            ],
            options={
                'verbose_name': 'country rule',
                'verbose_name_plural': 'country rules',
                'ordering': ['country'],
            },
        ),
        migrations.CreateModel(
            name='Forgotten',
            fields=[
                ('digest', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='KeyFingerprint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name='Tag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, unique=True, verbose_name='name')),
            ],
            options={
                'verbose_name': 'tag',
                'verbose_name_plural': 'tags',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Contact',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('email', 'e-mail address'), ('phone', 'phone number'), ('address', 'postal address'), ('form', 'contact form'), ('social', 'social account'), ('registration', 'registration number'), ('vat', 'VAT number')], max_length=20, verbose_name='kind')),
                ('key', models.CharField(max_length=500)),
                ('text', models.CharField(max_length=1000, verbose_name='value')),
                ('parts', models.JSONField(default=dict)),
                ('digest', models.CharField(db_index=True, max_length=32)),
                ('domain_digest', models.CharField(db_index=True, max_length=32)),
                ('judged_personal', models.BooleanField()),
                ('doubtful', models.BooleanField(default=False)),
                ('reasons', models.JSONField(default=list)),
                ('rank', models.PositiveSmallIntegerField(default=50)),
                ('decision', models.CharField(blank=True, choices=[('generic', "the organization's"), ('personal', "a person's"), ('rejected', 'wrong')], max_length=20, verbose_name='decision')),
                ('decided_at', models.DateTimeField(null=True)),
                ('first_seen', models.DateTimeField(default=django.utils.timezone.now, verbose_name='first seen')),
                ('last_seen', models.DateTimeField(default=django.utils.timezone.now, verbose_name='last seen')),
                ('gone_at', models.DateTimeField(null=True, verbose_name='gone since')),
                ('bounced_at', models.DateTimeField(null=True, verbose_name='bounced')),
                ('restricted_at', models.DateTimeField(null=True, verbose_name='restricted since')),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'contact detail',
                'verbose_name_plural': 'contact details',
            },
        ),
        migrations.CreateModel(
            name='Mailing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('texts', models.JSONField(default=dict)),
                ('language', models.CharField(blank=True, max_length=2, verbose_name='language for all others')),
                ('follow_up_days', models.PositiveSmallIntegerField(default=14, verbose_name='follow up after (days)')),
                ('state', models.CharField(choices=[('draft', 'draft'), ('sending', 'sending'), ('paused', 'paused'), ('done', 'finished')], default='draft', max_length=20, verbose_name='state')),
                ('trouble', models.CharField(blank=True, choices=[('down', 'The mail server is not taking messages. Nothing is lost: we keep trying.'), ('login', 'We could not sign in to the mail server. Ask your administrator, then send again.'), ('refused', 'The mail server refused a message, perhaps for a quota. Nothing is lost.'), ('setup', 'A setting that mailings need is missing.')], max_length=20)),
                ('server_reply', models.CharField(blank=True, max_length=300)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='created')),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL, verbose_name='written by')),
            ],
            options={
                'verbose_name': 'mailing',
                'verbose_name_plural': 'mailings',
            },
        ),
        migrations.CreateModel(
            name='Organization',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300, verbose_name='name')),
                ('kind', models.CharField(blank=True, choices=[('church', 'church'), ('association', 'association'), ('reuse_center', 'reuse center'), ('business', 'business')], max_length=20, verbose_name='kind')),
                ('city', models.CharField(blank=True, max_length=120, verbose_name='town')),
                ('country', models.CharField(blank=True, choices=organizations.countries.country_choices, max_length=2, verbose_name='country')),
                ('website', models.CharField(blank=True, max_length=1000, verbose_name='website')),
                ('legal_form', models.CharField(blank=True, max_length=100, verbose_name='legal form')),
                ('description', models.TextField(blank=True, verbose_name='description')),
                ('description_by_model', models.BooleanField(default=False, editable=False)),
                ('denomination', models.CharField(blank=True, db_index=True, max_length=100, verbose_name='denomination')),
                ('origin', models.CharField(blank=True, db_index=True, max_length=100, verbose_name='origin of the community')),
                ('languages', models.CharField(blank=True, max_length=100, verbose_name='languages')),
                ('no_advertising', models.TextField(blank=True, verbose_name='notice against advertising')),
                ('settled_fields', models.JSONField(default=list, editable=False)),
                ('website_status', models.CharField(blank=True, choices=[('read', 'read'), ('disallowed', 'closed to crawlers'), ('refused', 'refused us'), ('unreachable', 'unreachable')], max_length=20, verbose_name='website status')),
                ('website_reason', models.CharField(blank=True, editable=False, max_length=30)),
                ('visited_at', models.DateTimeField(editable=False, null=True, verbose_name='last visit')),
                ('confirmed_at', models.DateTimeField(editable=False, null=True, verbose_name='last read')),
                ('next_visit_at', models.DateTimeField(db_index=True, editable=False, null=True, verbose_name='next visit')),
                ('failed_visits', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('stage', models.CharField(choices=[('new', 'new'), ('contacted', 'contacted'), ('in_talks', 'in talks'), ('partner', 'partner'), ('declined', 'declined')], db_index=True, default='new', max_length=20, verbose_name='stage')),
                ('offers', models.JSONField(blank=True, default=list, verbose_name='interested in')),
                ('follow_up_on', models.DateField(blank=True, db_index=True, null=True, verbose_name='next follow-up')),
                ('restricted_at', models.DateTimeField(editable=False, null=True, verbose_name='restricted since')),
                ('suspended_at', models.DateTimeField(editable=False, null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='added')),
                ('worked_at', models.DateTimeField(editable=False, null=True)),
                ('scope', models.CharField(db_index=True, editable=False, max_length=1000)),
                ('domain', models.CharField(db_index=True, editable=False, max_length=253)),
                ('scope_digest', models.CharField(db_index=True, editable=False, max_length=32)),
                ('host_digest', models.CharField(db_index=True, editable=False, max_length=32)),
                ('name_digest', models.CharField(db_index=True, editable=False, max_length=32)),
                ('sort_name', models.CharField(db_index=True, editable=False, max_length=300)),
                ('search_text', models.TextField(editable=False)),
                ('owner', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL, verbose_name='owner')),
                ('tags', models.ManyToManyField(blank=True, related_name='organizations', to='organizations.tag', verbose_name='tags')),
            ],
            options={
                'verbose_name': 'organization',
                'verbose_name_plural': 'organizations',
                'permissions': [('export_organization', 'Can export organizations')],
            },
        ),
        migrations.CreateModel(
            name='Objection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='received')),
                ('channel', models.CharField(choices=[('form', 'objection form'), ('unsubscribe', 'link in a message or letter'), ('mail', 'e-mail'), ('phone', 'phone call'), ('letter', 'letter'), ('erasure', 'erasure')], max_length=20, verbose_name='came by')),
                ('own_details_only', models.BooleanField(default=False, verbose_name="only the person's own details")),
                ('hint', models.CharField(blank=True, max_length=300, verbose_name='concerns')),
                ('seen_at', models.DateTimeField(null=True, verbose_name='seen by staff')),
                ('lifted_at', models.DateTimeField(null=True, verbose_name='lifted')),
                ('lift_reason', models.TextField(blank=True, verbose_name='why it was lifted')),
                ('lifted_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL, verbose_name='lifted by')),
                ('recorded_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL, verbose_name='recorded by')),
                ('organizations', models.ManyToManyField(blank=True, related_name='objections', to='organizations.organization', verbose_name='organizations')),
                ('spared', models.ManyToManyField(blank=True, related_name='+', to='organizations.organization', verbose_name='others on this host that outreach may use')),
            ],
            options={
                'verbose_name': 'objection',
                'verbose_name_plural': 'objections',
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('imported', 'Imported'), ('edited', 'Edited'), ('merged', 'Merged with a duplicate'), ('website', 'Website changed'), ('found', 'New on the website'), ('gone', 'No longer on the website'), ('decided', 'Reviewed'), ('rectified', 'Corrected on request'), ('stage', 'Stage changed'), ('consent', 'Consent recorded'), ('note', 'Note'), ('call', 'Call'), ('meeting', 'Meeting'), ('letter', 'Letter'), ('mail', 'E-mail'), ('reply', 'Reply')], max_length=20, verbose_name='kind')),
                ('at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='when')),
                ('code', models.CharField(blank=True, max_length=200)),
                ('text', models.TextField(blank=True, verbose_name='text')),
                ('contact', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='organizations.contact')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('organization', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='organizations.organization')),
            ],
            options={
                'verbose_name': 'timeline entry',
                'verbose_name_plural': 'timeline entries',
            },
        ),
        migrations.AddField(
            model_name='contact',
            name='organization',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='contacts', to='organizations.organization', verbose_name='organization'),
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step', models.CharField(choices=[('mail', 'e-mail'), ('call', 'phone call')], max_length=20, verbose_name='consent to')),
                ('given_by', models.CharField(max_length=200, verbose_name='who gave it')),
                ('given_on', models.DateField(default=django.utils.timezone.localdate, verbose_name='when')),
                ('how', models.CharField(max_length=300, verbose_name='how')),
                ('withdrawn_at', models.DateTimeField(null=True)),
                ('recorded_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('organization', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='organizations.organization')),
            ],
            options={
                'verbose_name': 'consent',
                'verbose_name_plural': 'consents',
            },
        ),
        migrations.CreateModel(
            name='Outgoing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(max_length=32, unique=True)),
                ('step', models.CharField(choices=[('mail', 'e-mail'), ('letter', 'letter'), ('call', 'phone call'), ('form', 'contact form'), ('social', 'social account')], max_length=20)),
                ('at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('failed', models.BooleanField(default=False)),
                ('address_digest', models.CharField(db_index=True, max_length=32)),
                ('fingerprints', models.JSONField()),
                ('mailing', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.mailing')),
                ('objection', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.objection')),
                ('organization', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.organization')),
            ],
        ),
        migrations.CreateModel(
            name='PartnerContact',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('role', models.CharField(blank=True, max_length=200, verbose_name='role')),
                ('email', models.CharField(blank=True, max_length=254, verbose_name='e-mail address')),
                ('phone', models.CharField(blank=True, max_length=40, verbose_name='phone number')),
                ('basis', models.CharField(choices=[('answered', 'answered us'), ('gave_details', 'gave us their details in a call or meeting')], default='answered', max_length=20, verbose_name='why we may keep this')),
                ('given_on', models.DateField(default=django.utils.timezone.localdate, verbose_name='when')),
                ('restricted_at', models.DateTimeField(null=True)),
                ('organization', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='partner_contacts', to='organizations.organization')),
                ('recorded_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'partner contact',
                'verbose_name_plural': 'partner contacts',
            },
        ),
        migrations.CreateModel(
            name='Recipient',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('unchecked', 'being checked'), ('waiting', 'to be e-mailed'), ('claimed', 'being sent'), ('sent', 'e-mail sent'), ('unknown', 'perhaps sent'), ('left_out', 'no e-mail'), ('printed', 'letter printed')], default='unchecked', max_length=20, verbose_name='state')),
                ('reason', models.CharField(blank=True, choices=[('closed', 'It objected, or its data is restricted'), ('declined', 'It declined our offer'), ('no_advertising', 'Its website asks for no advertising'), ('disallowed', 'Its website is closed to our crawler'), ('recent', 'We have written to it lately'), ('no_town', 'The text names the town, and we do not know it'), ('by_staff', 'A member of staff left it out'), ('no_mailbox', 'It has no general e-mail address that we may use'), ('same_mailbox', 'We write to the same e-mail address for another organization'), ('bounced', 'Its e-mail address does not exist'), ('no_country', 'We do not know its country'), ('no_rule', 'The privacy officer has not yet decided about its country'), ('forbidden', 'The rule for its country allows no e-mail'), ('no_consent', 'E-mail to its country needs consent, and none is recorded')], max_length=20, verbose_name='why no e-mail')),
                ('step', models.CharField(blank=True, choices=[('mail', 'e-mail'), ('letter', 'letter'), ('call', 'phone call'), ('form', 'contact form'), ('social', 'social account')], max_length=20, verbose_name='next step')),
                ('tried_at', models.DateTimeField(null=True)),
                ('batch', models.PositiveIntegerField(null=True)),
                ('contact', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.contact')),
                ('mailing', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='recipients', to='organizations.mailing', verbose_name='mailing')),
                ('organization', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='organizations.organization', verbose_name='organization')),
                ('outgoing', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.outgoing')),
            ],
            options={
                'verbose_name': 'recipient',
                'verbose_name_plural': 'recipients',
            },
        ),
        migrations.CreateModel(
            name='Sighting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(choices=[('page', "the organization's website"), ('import', 'an imported list'), ('directory', 'a public directory'), ('staff', 'a member of staff'), ('organization', 'the organization itself')], max_length=20, verbose_name='source')),
                ('url', models.CharField(blank=True, max_length=1000)),
                ('label', models.CharField(blank=True, max_length=300)),
                ('snippet', models.TextField(blank=True)),
                ('spelling', models.CharField(blank=True, max_length=500)),
                ('seen_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('gone', models.BooleanField(default=False)),
                ('contact', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sightings', to='organizations.contact')),
            ],
        ),
        migrations.CreateModel(
            name='Block',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(db_index=True, max_length=32)),
                ('reach', models.CharField(choices=[('named', 'Named'), ('derived', 'Derived'), ('mail_domain', 'Mail Domain'), ('value', 'Value')], max_length=20)),
                ('objection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='blocks', to='organizations.objection')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('objection', 'digest', 'reach'), name='one_block')],
            },
        ),
        migrations.AddIndex(
            model_name='contact',
            index=models.Index(condition=models.Q(('doubtful', True)), fields=['first_seen'], name='doubtful_contacts'),
        ),
        migrations.AddConstraint(
            model_name='contact',
            constraint=models.UniqueConstraint(fields=('organization', 'kind', 'key'), name='one_row_per_value'),
        ),
        migrations.AddIndex(
            model_name='recipient',
            index=models.Index(fields=['mailing', 'state', 'step', 'reason'], name='recipients_by_outcome'),
        ),
        migrations.AddIndex(
            model_name='recipient',
            index=models.Index(fields=['state'], name='recipients_by_state'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(fields=['country', 'kind', 'website_status'], name='organizatio_country_d574b6_idx'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(fields=['kind'], name='organizatio_kind_77e301_idx'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(fields=['website_status', 'website_reason'], name='organizatio_website_b658a2_idx'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(fields=['languages'], name='organizatio_languag_5c892e_idx'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(condition=models.Q(('restricted_at__isnull', False)), fields=['restricted_at'], name='restricted_ones'),
        ),
        migrations.AddIndex(
            model_name='organization',
            index=models.Index(condition=models.Q(('suspended_at__isnull', False)), fields=['suspended_at'], name='suspended_ones'),
        ),
    ]
