"""Details about a person that are not secrets, and so are not redacted, but that need a look before they are shared."""

import re

EMAIL_ADDRESS = re.compile(
    r"(?<![\w.+-])(?!git@)[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63})*\.[a-z]{2,24}\b", re.I | re.A
)
# Not in a URL's path, where `/home/feed` is a route.
HOME_PATH = re.compile(
    r"(?:(?<![\w.~-])/(?:home|Users)/|\b[A-Za-z]:\\{1,2}Users\\{1,2})\w[\w.-]*|(?<![\w.~-])/root(?=/)"
)
