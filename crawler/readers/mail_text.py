"""A sender's own words: a message less its quotations, its signature and any disclaimer."""

import re

_FLAGS = re.IGNORECASE | re.MULTILINE
_WROTE = r"\b(?:wrote|writes|said|schrieb|écrit|escribió|escreveu|scritto|scris|schreef|skrev)\b"
_HEADER = r"[ *]{0,5}[^\W\d]{2,12}(?: [^\W\d]{1,8})?\*? ?:\*? "
# Whatever follows is a signature, a list's footer or an earlier message.
_END = re.compile(
    r"^(?:-- ?|_{20,} *|-{2,} ?(?:Original Message|Forwarded message|next part).*|Sent from my .*"
    r"|Begin forwarded message:|-----BEGIN PGP SIGNATURE-----|From: .*\n(?:Sent|Date|To): .*"
    # An earlier message's headers in any language: a sender, a time, and two more.
    rf"|(?:-{{3,}}.{{0,40}}-{{3,}}\n)?{_HEADER}.*\n"
    rf"(?=(?:.*\n){{0,2}}.*\d:\d\d)(?=(?:.*\n){{0,2}}.*@|.*\d{{4}})"
    rf"(?:{_HEADER}.*\n){{2}}{_HEADER}.*"
    # A dated "… wrote:", with no marks on the lines that it quotes.
    rf"|(?=.{{0,200}}\d[:.]\d\d|.{{0,200}}\d{{4}}.{{0,200}}@)"
    rf".{{0,300}}{_WROTE}.{{0,100}}: *(?=\n++(?! *>)))$",
    _FLAGS,
)
_SIGN_OFF = re.compile(
    r"^(?:(?:with )?(?:best|kind|warm) (?:regards|wishes)|regards|best|cheers|(?:many )?thanks"
    r"|(?:yours )?sincerely|(?:bien )?cordialement|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?"
    r"|saludos|atenciosamente|met vriendelijke groet(?:en)?|(?:med )?venlig hilsen)[,.!]? *\n",
    _FLAGS,
)
# "On Monday, Ida Norvell wrote:", perhaps wrapped, and the like in other languages.
_ATTRIBUTION = re.compile(
    rf"^(?:(?:On|Am|Le|El) .{{0,200}}\n)?(?=.{{0,200}}(?:{_WROTE}|@)).{{0,300}}: *\n(?=\n*>)",
    re.MULTILINE,
)
_QUOTATION = re.compile(r"^ {0,4}(?:[A-Z]{1,3})?>.*$", re.MULTILINE)
_DISCLAIMER = re.compile(
    r"^(?:\w[\w ]{0,30}: )?(?:this|the information (?:contained )?in this) "
    r"(?:e-?mail|message|communication)"
    r"[\s\S]{0,300}?(?:confidential|privileged)[\s\S]{0,300}?(?:intended|addressee|recipient)",
    _FLAGS,
)
_CONTACT = re.compile(r"\d[\d ().-]{7,}|www\.|https?://|\w@\w| \| ")
_LONGEST_LINE, _MOST_LINES = 100, 16
"""Of a signature."""


def own_words(text: str, sender: str) -> str:
    own = _END.split("\n".join([*text.splitlines(), ""]), maxsplit=1)[0]
    own = _DISCLAIMER.split(_QUOTATION.sub("", _ATTRIBUTION.sub("", own)), maxsplit=1)[0]
    own = own.strip() + "\n"
    # "Thanks," at the very start opens a reply.
    sign_offs = [found.start() for found in _SIGN_OFF.finditer(own, 1)]
    name = own.rfind(f"\n{sender}") if " " in sender else -1
    starts = sign_offs[-3:] + [name] * (name > 0 and bool(_CONTACT.search(own, name)))
    return own[: min((at for at in starts if _is_signature(own[at:])), default=len(own))]


def _is_signature(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    is_prose = (
        len(line) > 60 and not _CONTACT.search(line) and line.endswith(".") for line in lines
    )
    return len(lines) <= _MOST_LINES and max(map(len, lines)) <= _LONGEST_LINE and not any(is_prose)
