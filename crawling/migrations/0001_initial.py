import django.db.models.deletion
import django.utils.timezone
import organizations.countries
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
            name='Dispatcher',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('woken_at', models.DateTimeField(null=True)),
                ('paused_until', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Domain',
            fields=[
                ('name', models.CharField(max_length=253, primary_key=True, serialize=False)),
                ('turns', models.BigIntegerField(default=0)),
                ('busy_until', models.DateTimeField(null=True)),
                ('pause', models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='OverpassQuery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('started_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('size', models.PositiveIntegerField(default=0)),
                ('quiet_until', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Refusal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.CharField(db_index=True, max_length=1000)),
                ('reason', models.CharField(choices=[('robots', "The site's robots.txt asks us not to read it."), ('crawl_delay', 'The site asks for such long pauses that we take it as a no.'), ('objection', 'Someone has objected, or the record is restricted.'), ('login', 'The site asks for a login.'), ('forbidden', 'The site denies us access.'), ('too_many', 'The site says that it gets too many requests.'), ('challenge', 'The site shows a captcha or an anti-bot page.'), ('no_such_host', 'No website exists at this address. Check the spelling.'), ('no_answer', 'The site did not answer.'), ('certificate', "The site's security certificate is not valid."), ('timeout', 'The site took too long to answer.'), ('cut_off', "The site's answer broke off."), ('server_error', 'The site reported an error of its own.'), ('not_found', 'The site says that there is no page at this address.'), ('not_a_page', 'The address leads to a file, not to a web page.'), ('maintenance', 'The site shows only a maintenance or construction notice.'), ('social', 'The address is that of a social network, which we do not read for contacts.'), ('redirects', 'The address redirects too often.'), ('not_public', 'The address is not that of an ordinary public website.'), ('daily_limit', 'This host has had as many requests from us as we allow ourselves in a day.'), ('elsewhere', "The address leads to a site that may be someone else's. Please review it."), ('parked', 'The domain seems to be parked or for sale. Please review it.'), ('our_network', 'Our own connection to the internet was down.'), ('our_error', 'Something went wrong on our side. Please tell your administrator.')], max_length=30)),
                ('until', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Service',
            fields=[
                ('name', models.CharField(choices=[('serper', 'Serper'), ('places', 'Google Places'), ('anthropic', 'Anthropic')], max_length=20, primary_key=True, serialize=False, verbose_name='service')),
                ('paused_for', models.CharField(blank=True, choices=[('bad_key', 'The service does not accept our key.'), ('no_credit', 'Our credit with the service is spent.'), ('not_found', 'The service does not know the address or the model in our settings.'), ('busy', 'The service was overloaded.'), ('no_answer', 'The service did not answer.'), ('rejected', 'The service did not accept the request.'), ('garbled', "The service's answer could not be read.")], max_length=20)),
                ('paused_setup', models.CharField(blank=True, max_length=32)),
                ('staff_told', models.BooleanField(default=False)),
                ('failures_in_a_row', models.PositiveIntegerField(default=0)),
                ('resting_until', models.DateTimeField(null=True)),
            ],
            options={
                'verbose_name': 'outside service',
                'verbose_name_plural': 'outside services',
            },
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('name', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('threads', models.PositiveIntegerField()),
                ('seen_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Call',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('service', models.CharField(choices=[('serper', 'Serper'), ('places', 'Google Places'), ('anthropic', 'Anthropic')], max_length=20, verbose_name='service')),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name='sent')),
                ('request', models.TextField()),
                ('response', models.TextField(blank=True)),
                ('status', models.PositiveSmallIntegerField(null=True, verbose_name='HTTP status')),
                ('fault', models.CharField(blank=True, choices=[('bad_key', 'The service does not accept our key.'), ('no_credit', 'Our credit with the service is spent.'), ('not_found', 'The service does not know the address or the model in our settings.'), ('busy', 'The service was overloaded.'), ('no_answer', 'The service did not answer.'), ('rejected', 'The service did not accept the request.'), ('garbled', "The service's answer could not be read.")], max_length=20, verbose_name='problem')),
                ('quotations', models.JSONField(default=dict)),
                ('input_tokens', models.PositiveIntegerField(default=0, verbose_name='tokens sent')),
                ('output_tokens', models.PositiveIntegerField(default=0, verbose_name='tokens received')),
                ('organization', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='calls', to='organizations.organization', verbose_name='organization')),
            ],
            options={
                'verbose_name': 'request to a service',
                'verbose_name_plural': 'requests to services',
            },
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=1000, verbose_name='address')),
                ('purpose', models.CharField(choices=[('home', 'home page'), ('legal', 'legal notice'), ('contact', 'contact page'), ('about', 'about page'), ('source', 'source')], max_length=20)),
                ('fetched_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name='read')),
                ('forbids_ai', models.BooleanField(default=False)),
                ('crashed', models.BooleanField(default=False)),
                ('title', models.CharField(blank=True, max_length=300, verbose_name='title')),
                ('text', models.TextField(blank=True)),
                ('packed_html', models.BinaryField(null=True)),
                ('organization', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='organizations.organization')),
            ],
            options={
                'verbose_name': 'stored page',
                'verbose_name_plural': 'stored pages',
            },
        ),
        migrations.CreateModel(
            name='RobotsFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('origin', models.CharField(max_length=300)),
                ('fetched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('text', models.TextField(blank=True)),
                ('failure', models.CharField(blank=True, choices=[('robots', "The site's robots.txt asks us not to read it."), ('crawl_delay', 'The site asks for such long pauses that we take it as a no.'), ('objection', 'Someone has objected, or the record is restricted.'), ('login', 'The site asks for a login.'), ('forbidden', 'The site denies us access.'), ('too_many', 'The site says that it gets too many requests.'), ('challenge', 'The site shows a captcha or an anti-bot page.'), ('no_such_host', 'No website exists at this address. Check the spelling.'), ('no_answer', 'The site did not answer.'), ('certificate', "The site's security certificate is not valid."), ('timeout', 'The site took too long to answer.'), ('cut_off', "The site's answer broke off."), ('server_error', 'The site reported an error of its own.'), ('not_found', 'The site says that there is no page at this address.'), ('not_a_page', 'The address leads to a file, not to a web page.'), ('maintenance', 'The site shows only a maintenance or construction notice.'), ('social', 'The address is that of a social network, which we do not read for contacts.'), ('redirects', 'The address redirects too often.'), ('not_public', 'The address is not that of an ordinary public website.'), ('daily_limit', 'This host has had as many requests from us as we allow ourselves in a day.'), ('elsewhere', "The address leads to a site that may be someone else's. Please review it."), ('parked', 'The domain seems to be parked or for sale. Please review it.'), ('our_network', 'Our own connection to the internet was down.'), ('our_error', 'Something went wrong on our side. Please tell your administrator.')], max_length=30)),
            ],
            options={
                'indexes': [models.Index(fields=['origin', 'fetched_at'], name='crawling_ro_origin_4ae456_idx')],
            },
        ),
        migrations.CreateModel(
            name='Usage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('service', models.CharField(choices=[('serper', 'Serper'), ('places', 'Google Places'), ('anthropic', 'Anthropic')], max_length=20)),
                ('day', models.DateField()),
                ('calls', models.PositiveIntegerField(default=0)),
                ('input_tokens', models.PositiveBigIntegerField(default=0)),
                ('output_tokens', models.PositiveBigIntegerField(default=0)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('service', 'day'), name='one_count_a_day')],
            },
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('contact', 'contact visit'), ('candidate', 'contact visit to a search result'), ('robots', 'fresh look at robots.txt'), ('check', 'site check'), ('sources', 'source reading'), ('directory', 'reading of a member list')], max_length=20, verbose_name='kind')),
                ('url', models.CharField(max_length=1000, verbose_name='address')),
                ('domain', models.CharField(max_length=253)),
                ('by_staff', models.BooleanField(default=False, verbose_name='asked for by staff')),
                ('slow', models.BooleanField(default=False)),
                ('state', models.CharField(choices=[('waiting', 'waiting'), ('running', 'under way'), ('done', 'finished')], default='waiting', max_length=20, verbose_name='state')),
                ('claim', models.UUIDField(null=True)),
                ('claimed_until', models.DateTimeField(null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('started_at', models.DateTimeField(null=True, verbose_name='started')),
                ('finished_at', models.DateTimeField(db_index=True, null=True, verbose_name='finished')),
                ('status', models.CharField(blank=True, choices=[('read', 'read'), ('disallowed', 'closed to crawlers'), ('refused', 'refused us'), ('unreachable', 'unreachable')], max_length=20, verbose_name='outcome')),
                ('reason', models.CharField(blank=True, choices=[('robots', "The site's robots.txt asks us not to read it."), ('crawl_delay', 'The site asks for such long pauses that we take it as a no.'), ('objection', 'Someone has objected, or the record is restricted.'), ('login', 'The site asks for a login.'), ('forbidden', 'The site denies us access.'), ('too_many', 'The site says that it gets too many requests.'), ('challenge', 'The site shows a captcha or an anti-bot page.'), ('no_such_host', 'No website exists at this address. Check the spelling.'), ('no_answer', 'The site did not answer.'), ('certificate', "The site's security certificate is not valid."), ('timeout', 'The site took too long to answer.'), ('cut_off', "The site's answer broke off."), ('server_error', 'The site reported an error of its own.'), ('not_found', 'The site says that there is no page at this address.'), ('not_a_page', 'The address leads to a file, not to a web page.'), ('maintenance', 'The site shows only a maintenance or construction notice.'), ('social', 'The address is that of a social network, which we do not read for contacts.'), ('redirects', 'The address redirects too often.'), ('not_public', 'The address is not that of an ordinary public website.'), ('daily_limit', 'This host has had as many requests from us as we allow ourselves in a day.'), ('elsewhere', "The address leads to a site that may be someone else's. Please review it."), ('parked', 'The domain seems to be parked or for sale. Please review it.'), ('our_network', 'Our own connection to the internet was down.'), ('our_error', 'Something went wrong on our side. Please tell your administrator.')], max_length=30, verbose_name='reason')),
                ('organization', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='organizations.organization', verbose_name='organization')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'visit',
                'verbose_name_plural': 'visits',
            },
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=1000, verbose_name='address')),
                ('outcome', models.CharField(blank=True, max_length=30)),
                ('page', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='crawling.page')),
                ('visit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='crawling.visit')),
            ],
            options={
                'verbose_name': 'source',
                'verbose_name_plural': 'sources',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='SiteCheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=300)),
                ('full', models.BooleanField(default=False, verbose_name='full review')),
                ('results', models.JSONField(default=list)),
                ('visit', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='site_check', to='crawling.visit')),
            ],
            options={
                'verbose_name': 'site check',
                'verbose_name_plural': 'site checks',
            },
        ),
        migrations.CreateModel(
            name='Request',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=1000, verbose_name='address')),
                ('host', models.CharField(max_length=253, verbose_name='host')),
                ('domain', models.CharField(db_index=True, max_length=253)),
                ('started_at', models.DateTimeField(verbose_name='started')),
                ('ended_at', models.DateTimeField(null=True, verbose_name='ended')),
                ('status', models.PositiveSmallIntegerField(null=True, verbose_name='HTTP status')),
                ('size', models.PositiveIntegerField(default=0, verbose_name='bytes')),
                ('reason', models.CharField(blank=True, choices=[('robots', "The site's robots.txt asks us not to read it."), ('crawl_delay', 'The site asks for such long pauses that we take it as a no.'), ('objection', 'Someone has objected, or the record is restricted.'), ('login', 'The site asks for a login.'), ('forbidden', 'The site denies us access.'), ('too_many', 'The site says that it gets too many requests.'), ('challenge', 'The site shows a captcha or an anti-bot page.'), ('no_such_host', 'No website exists at this address. Check the spelling.'), ('no_answer', 'The site did not answer.'), ('certificate', "The site's security certificate is not valid."), ('timeout', 'The site took too long to answer.'), ('cut_off', "The site's answer broke off."), ('server_error', 'The site reported an error of its own.'), ('not_found', 'The site says that there is no page at this address.'), ('not_a_page', 'The address leads to a file, not to a web page.'), ('maintenance', 'The site shows only a maintenance or construction notice.'), ('social', 'The address is that of a social network, which we do not read for contacts.'), ('redirects', 'The address redirects too often.'), ('not_public', 'The address is not that of an ordinary public website.'), ('daily_limit', 'This host has had as many requests from us as we allow ourselves in a day.'), ('elsewhere', "The address leads to a site that may be someone else's. Please review it."), ('parked', 'The domain seems to be parked or for sale. Please review it.'), ('our_network', 'Our own connection to the internet was down.'), ('our_error', 'Something went wrong on our side. Please tell your administrator.')], max_length=30, verbose_name='outcome')),
                ('visit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='requests', to='crawling.visit', verbose_name='visit')),
            ],
            options={
                'verbose_name': 'request to a website',
                'verbose_name_plural': 'requests to websites',
            },
        ),
        migrations.AddField(
            model_name='page',
            name='visit',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='pages', to='crawling.visit'),
        ),
        migrations.CreateModel(
            name='DirectorySearch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(blank=True, choices=[('church', 'church'), ('association', 'association'), ('reuse_center', 'reuse center'), ('business', 'business')], max_length=20, verbose_name='kind')),
                ('country', models.CharField(blank=True, choices=organizations.countries.country_choices, max_length=2, verbose_name='country')),
                ('place', models.CharField(blank=True, max_length=120, verbose_name='place')),
                ('areas', models.JSONField(default=list)),
                ('state', models.CharField(choices=[('waiting', 'under way'), ('choosing', 'choose the place'), ('done', 'ready'), ('failed', 'no result')], db_index=True, default='waiting', max_length=20, verbose_name='state')),
                ('reason', models.CharField(blank=True, max_length=30)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('found', models.PositiveIntegerField(default=0, verbose_name='found')),
                ('left_out', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='started')),
                ('upload', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='organizations.import')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('visit', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='directory_search', to='crawling.visit')),
            ],
            options={
                'verbose_name': 'directory search',
                'verbose_name_plural': 'directory searches',
            },
        ),
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=1000, verbose_name='address')),
                ('origin', models.CharField(choices=[('serper', 'web search'), ('places', 'Google Places'), ('moved', 'the listed website leads there')], max_length=20, verbose_name='found by')),
                ('state', models.CharField(choices=[('waiting', 'to be visited'), ('doubtful', 'to review'), ('accepted', 'accepted'), ('rejected', 'rejected'), ('dismissed', 'does not match'), ('link', 'social page')], db_index=True, max_length=20, verbose_name='state')),
                ('reason', models.CharField(blank=True, choices=[('confirmed', 'The site bears the name and the town.'), ('other_name', 'The site does not bear this name.'), ('similar_name', "The site mentions the name, but may be someone else's."), ('other_place', 'The site bears the name, but seems to belong to another place.'), ('no_place', 'The site bears the name, but we could not confirm the town.'), ('shared', 'This is a page on a larger site. It may be theirs, or only an entry in a list.'), ('listed', 'Another organization in our list has this website. The two may be duplicates.'), ('cleared', "The site matches, but a colleague has emptied this organization's website."), ('not_read', 'We could not read this site, or were not allowed to. Please look at it yourself.'), ('no_site', 'There is no website of their own at this address.'), ('elsewhere', "The listed website now leads here, and this may be someone else's site."), ('parked', 'The domain seems to be parked or for sale.')], max_length=30, verbose_name='reason')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='found')),
                ('title', models.CharField(blank=True, max_length=300, verbose_name='title')),
                ('towns', models.CharField(blank=True, max_length=300)),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('organization', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='organizations.organization', verbose_name='organization')),
                ('visit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='crawling.visit')),
            ],
            options={
                'verbose_name': 'possible website',
                'verbose_name_plural': 'possible websites',
            },
        ),
        migrations.CreateModel(
            name='Lookup',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('service', models.CharField(choices=[('serper', 'Serper'), ('places', 'Google Places'), ('anthropic', 'Anthropic')], max_length=20)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('outcome', models.CharField(blank=True, choices=[('checking', 'The search results are being checked.'), ('searched', 'The search is finished.'), ('described', "An AI model wrote the description from the site's pages."), ('forbidden', 'The site does not allow AI use, so its text is not sent.'), ('no_robots', 'We could not check whether the site allows AI use, so its text was not sent.'), ('no_text', 'The site says too little for a description.'), ('declined', 'The AI model declined to describe this site.'), ('unusable', "The AI model's answer was incomplete or unsuitable, and was not used.")], db_index=True, max_length=20)),
                ('asked', models.CharField(blank=True, max_length=32)),
                ('read_at', models.DateTimeField(null=True)),
                ('filled', models.JSONField(default=list)),
                ('not_before', models.DateTimeField(null=True)),
                ('failures', models.PositiveSmallIntegerField(default=0)),
                ('organization', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='lookups', to='organizations.organization')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('organization', 'service'), name='one_lookup')],
            },
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(fields=['state'], name='crawling_vi_state_c0e65d_idx'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(condition=models.Q(('reason', 'our_error')), fields=['finished_at'], name='crashed_visits'),
        ),
        migrations.AddConstraint(
            model_name='visit',
            constraint=models.UniqueConstraint(condition=models.Q(('kind', 'contact'), models.Q(('state', 'done'), _negated=True)), fields=('organization',), name='one_open_contact_visit'),
        ),
        migrations.AddIndex(
            model_name='request',
            index=models.Index(fields=['host', 'started_at'], name='crawling_re_host_8df543_idx'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(condition=models.Q(('crashed', True)), fields=['fetched_at'], name='crashed_pages'),
        ),
        migrations.AddConstraint(
            model_name='candidate',
            constraint=models.UniqueConstraint(fields=('organization', 'url'), name='one_candidate'),
        ),
    ]
