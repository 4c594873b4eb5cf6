"""One mailbox in each of the ways in which sites hide it."""

import codecs
import json
from base64 import b64encode
from string import ascii_letters

NAME, DOMAIN = "jva", "buchnest.org"
MAILBOX = f"{NAME}@{DOMAIN}"


def base64(text):
    return b64encode(text.encode()).decode()


def script(text):
    return f"<script>{text}</script>"


def percent(text):
    return "".join(f"%{ord(letter):02x}" for letter in text)


CLOUDFLARE = "2a" + bytes(byte ^ 0x2A for byte in MAILBOX.encode()).hex()
JOOMLA = (
    "var prefix = '&#109;a' + 'i&#108;' + '&#116;o';\n var path = 'hr' + 'ef' + '=';\n"
    "var addy7 = 'jv&#97;' + '&#64;';\n addy7 = addy7 + 'b&#117;chn&#101;st' + '&#46;' + '&#111;rg';\n"
)
JOOMLA_LINK = r"'<a ' + path + '\'' + prefix + ':' + addy7 + '\'>'"
LETTERS = "".join(sorted(set(MAILBOX)))
PLACES = "".join(chr(48 + LETTERS.index(letter)) for letter in MAILBOX)
CODED = MAILBOX.translate(str.maketrans(ascii_letters, ascii_letters[len(MAILBOX) :] + ascii_letters[: len(MAILBOX)]))

# A visitor reads the mailbox itself.
SHOWN = {
    "Cloudflare": f'<a href="/cdn-cgi/l/email-protection#{CLOUDFLARE}"><span data-cfemail="{CLOUDFLARE}">x</span></a>',
    "Joomla 1.5": script(
        f"<!--\n{JOOMLA} document.write({JOOMLA_LINK});\n document.write(addy7);\n document.write('<\\/a>');\n//-->"
    )
    + script("<!--\n document.write('<span style=\\'display: none;\\'>');\n //-->")
    + "Geschützt vor Spambots."
    + script("document.write('</'); document.write('span>');"),
    "Joomla 3": '<span id="cloak7">Geschützt vor Spambots.</span>'
    + script(
        f"document.getElementById('cloak7').innerHTML = '';{JOOMLA}"
        f"document.getElementById('cloak7').innerHTML += {JOOMLA_LINK}+addy7+'<\\/a>';"
    ),
    "Joomla 4": f'<joomla-hidden-mail is-link="1" first="{base64(NAME)}" last="{base64(DOMAIN)}" '
    f'text="{base64(MAILBOX)}">Geschützt vor Spambots.</joomla-hidden-mail>',
    "variables without semicolons": script("u = 'jva'\nd = 'buchnest.org'\ndocument.write(u + '@' + d)")
    + "<noscript>Bitte JavaScript einschalten</noscript>",
    "a function of another script": script("function m(u, d) { document.write(u, '&#64;', d) }")
    + script("m('jva', 'buchnest.org')"),
    "an element's text": "<span id=m>…</span>"
    + script("const u = 'jva', e = document.querySelector('#m'); if (e) e.textContent = `${u}@buchnest.org`"),
    "jQuery": "<i class=m></i>" + script("$(function () { $('.m').text(['jva', 'buchnest.org'].join('@')) })"),
    "a created link": "<span id=m></span>"
    + script(
        "var a = document.createElement('a'), m = 'jva\\x40buchnest.org'; a.href = 'mailto:' + m;"
        "a.innerText = m; document.getElementById('m').appendChild(a)"
    ),
    "character codes": script(f"document.write(String.fromCharCode{tuple(map(ord, MAILBOX))})"),
    "backwards": script(f"document.write('{MAILBOX[::-1]}'.split('').reverse().join(''))"),
    "turned round by a style": f'<span style="unicode-bidi:bidi-override;direction:rtl">{MAILBOX[::-1]}</span>',
    "replaced": script("document.write('jva[at]buchnest.org'.replace(/\\[at\\]/g, '@'))"),
    "atob": script(f"document.write(window.atob('{base64(MAILBOX)}'))"),
    "an escaped script": script(f"""eval(unescape('{percent(f"document.write('{MAILBOX}')")}'))"""),
    "Email Encoder": "<span id=e></span>"
    + script(
        f'(function(){{var ml="{LETTERS}",mi="{PLACES}",o="";for(var j=0,l=mi.length;j<l;j++){{'
        'o+=ml.charAt(mi.charCodeAt(j)-48);}document.getElementById("e").innerHTML = decodeURIComponent(o);}());'
    ),
    "a key and a shift": script(
        f'{{ coded = "{CODED}"\n key = "{ascii_letters}"\n link=""\n for (i=0; i<coded.length; i++) {{\n'
        "if (key.indexOf(coded.charAt(i))==-1) { link += coded.charAt(i) } else {\n"
        "n = (key.indexOf(coded.charAt(i))-coded.length+key.length) % key.length\n link += (key.charAt(n))\n } }\n"
        "document.write(link) }"
    ),
    "base64 in an attribute": f'<span data-e="{base64(MAILBOX)}"></span>',
    "split": f'<a href="#" data-user="{NAME}" data-domain="{DOMAIN}"></a>',
    "split in three": '<span class=mail data-name="jva" data-domain="buchnest" data-tld="org"></span>',
    "split in base64": f'<span data-mail-user="{base64(NAME)}" data-mail-host="{base64(DOMAIN)}"></span>',
    "split and backwards": f'<span data-user="{NAME[::-1]}" data-website="{DOMAIN[::-1]}"></span>',
    "Drupal": '<span data-mail-to="win/ng/ohpuarfg/qbg/bet"></span>',
}
# A visitor reads "Schreiben", and a click gives the mailbox.
LINKED = {
    "Cloudflare's link": f'<a href="/cdn-cgi/l/email-protection#{CLOUDFLARE}">Schreiben</a>',
    "TYPO3": '<a href="#" data-mailto-token="ocknvq,lxcBdwejpguv0qti" data-mailto-vector="2">Schreiben</a>',
    "older TYPO3": '<a href="javascript:linkTo_UnCryptMailto(%27jxfiql7gsxXyrzekbpq%2Blod%27);">Schreiben</a>',
    "CryptX": f"<a href=\"javascript:DeCryptX('{''.join(f'1{chr(ord(one) + 1)}' for one in MAILBOX)}')\">Schreiben</a>",
    "ROT13": f'<a href="javascript:;" data-enc-email="{codecs.encode(NAME, "rot13")}[at]ohpuarfg.bet">Schreiben</a>',
    "a click": "<a href=# onclick=\"this.href='mai' + 'lto:jva' + '@buchnest.org'\">Schreiben</a>",
    "a function of another file": "<a href=\"javascript:sendMail('jva', 'buchnest.org')\">Schreiben</a>",
    "a link's target": "<a id=m>Schreiben</a>"
    + script("document.getElementById('m').setAttribute('href', 'mailto:jva' + '@' + 'buchnest.org')"),
}
DATA = json.dumps({"props": {"email": MAILBOX}}).replace("@", "\\u0040")
EMBEDDED = {
    "a block of JSON": f'<script id="__NEXT_DATA__" type="application/json">{DATA}</script>',
    "a state": script(f"window.__INITIAL_STATE__ = {DATA};start()"),
    "a state in a literal": script(f"window.__STATE__=JSON.parse({json.dumps(DATA)})"),
    "bare keys": script(f"const siteData = {{email: '{MAILBOX}'}}"),
    "an attribute": f"<div data-page='{DATA}'></div><script src=app.js></script>",
}
