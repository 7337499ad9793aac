"""Details about a person that are not secrets, and so are not redacted, but that need a look before they are shared."""

import re

EMAIL_ADDRESS = re.compile(
    r"(?<![\w.+-])(?!git@)[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63})*\.[a-z]{2,24}\b", re.I | re.A
)
# The accounts of containers and CI runners are nobody's.
_SHARED_ACCOUNTS = "node|app|appuser|runner|ubuntu|user|vscode|jenkins|circleci|ec2-user|linuxbrew|Shared|Public|me"
# Only with something in it, and not in a URL: `/home/feed` is a route.
HOME_PATH = re.compile(
    rf"(?<![\w.~-])(?:/var|/mnt/[a-z])?/(?:home|Users)/(?!(?:{_SHARED_ACCOUNTS})/)\w[\w.-]*(?=/)"
    rf"|\b[A-Za-z]:(?:\\\\?|/)Users(?:\\\\?|/)(?!(?:{_SHARED_ACCOUNTS})\b)\w[\w.-]*(?: \w[\w.-]*(?=[\\/]))?"
)
