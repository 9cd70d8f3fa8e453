"""Which of Debian's packages the wheel may hold, and their licences."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

# Source packages whose libraries are permissive or LGPL, or offer one of those as a choice. Some
# also hold programs under the GPL, which the wheel lacks. Read a licence before adding its name.
ALLOWED = """
abseil acl brotli bzip2 cld2 cli11 curl cyrus-sasl2 e2fsprogs giflib glib2.0 gmime gmp gnutls28
gpgme1.0 highway icu keyutils krb5 leptonlib lerc libarchive libassuan libdeflate libedlib libexif
libffi libgpg-error libgsf libidn2 libjpeg-turbo libphonenumber libpng1.6 libpsl libseccomp
libselinux libssh2 libtasn1-6 libunistring libwebp libxml2 libzip libzstd lcms2 lz4 md4c
nettle nghttp2 nlohmann-json3 openjpeg2 openldap openssl p11-kit pcre2 protobuf qpdf re2 rtmpdump
simdjson tesseract tesseract-lang tiff util-linux xxhash xz-utils zlib zxing-cpp
"""


@dataclass(frozen=True, order=True)
class Origin:
    source: str
    version: str
    copyright: Path


def output_of(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True)


def origin_of_package(package: str) -> Origin:
    shown = output_of("dpkg-query", "-Wf", "${source:Package} ${source:Version}", package)
    source, version = shown.split()
    return Origin(source, version, Path("/usr/share/doc", package.split(":")[0], "copyright"))


def origin_of(file: Path) -> Origin:
    # dpkg knows some files of /usr/lib by the name that they have in /lib.
    owner = output_of("dpkg-query", "--search", "*" + str(file.resolve()).removeprefix("/usr"))
    return origin_of_package(owner.split(": ")[0])


def write_licences(origins: set[Origin], folder: Path) -> None:
    if unknown := {origin.source for origin in origins} - set(ALLOWED.split()):
        raise SystemExit(f"The licence of {sorted(unknown)} has not been checked.")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for origin in sorted(origins):
        shutil.copy(origin.copyright, folder / f"{origin.source}.copyright")
    versions = sorted({f"{origin.source} {origin.version}\n" for origin in origins})
    (folder / "README").write_text(
        "This wheel holds libraries and data built from these source packages of Debian, where\n"
        "their source can be had. The libraries are shared ones, in\n"
        "lib/hushpage/, and can be replaced.\n\n" + "".join(versions)
    )
