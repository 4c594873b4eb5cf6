"""Debian's Dovecot 2.3 on loopback, with one invented user."""

import contextlib
import grp
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path

from imapclient import IMAPClient

from betfrika.lib.mail.account import Server
from tests.cluster.servers import free_port, wait_for

USER = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())  # root may have no mail
CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
mail_location = maildir:{folder}/mail
default_internal_user = {user}
default_login_user = {user}
default_internal_group = {group}
first_valid_uid = 1
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/certificate.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
namespace inbox {{
  inbox = yes
  mailbox Unerwuenscht {{
    auto = create
    special_use = \\Junk
  }}
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls.port}
  }}
  inet_listener imaps {{
    port = {tls.port}
  }}
}}
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth.conf
}}
passdb {{
  driver = passwd-file
  mechanisms = plain
  args = {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}
}}
"""
OAUTH = """
introspection_mode = post
introspection_url = {url}
username_attribute = email
active_attribute = active
active_value = true
"""


class Dovecot:
    def __init__(self, authority, user, password, introspection_url):
        self.folder = Path(tempfile.mkdtemp(prefix="betfrika-dovecot-"))
        self.tls, self.starttls = (Server("127.0.0.1", free_port(), kind) for kind in ("tls", "starttls"))
        names = {"user": USER.pw_name, "group": grp.getgrgid(USER.pw_gid).gr_name}
        (self.folder / "dovecot.conf").write_text(CONFIGURATION.format(**vars(self), **names))
        (self.folder / "oauth.conf").write_text(OAUTH.format(url=introspection_url))
        (self.folder / "passwords").write_text(f"{user}:{{PLAIN}}{password}\n", encoding="utf-8")
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(self.folder / "certificate.pem")
        self._login, self._trusting = (user, password), ssl.create_default_context()
        authority.configure_trust(self._trusting)
        os.chown(self.folder, USER.pw_uid, USER.pw_gid)

    def __enter__(self):
        program = shutil.which("dovecot") or "/usr/sbin/dovecot"
        self.process = subprocess.Popen([program, "-F", "-c", self.folder / "dovecot.conf"])
        wait_for(self._answers)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def deliver(self, raw, folder="INBOX", at=None):
        """As a mail server would, so that it is unread."""
        with self.mail_program() as client:
            client.append(folder, raw, msg_time=at)

    def mail_program(self):
        """An IMAPClient that is logged in, as a member of staff's would be."""
        client = IMAPClient(self.tls.host, self.tls.port, ssl_context=self._trusting, timeout=30)
        client.plain_login(*self._login)
        return client

    def _answers(self):
        assert self.process.poll() is None, "Dovecot did not start"
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.starttls.port)):
            return True
