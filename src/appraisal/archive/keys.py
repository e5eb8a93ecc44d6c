"""The user's Ed25519 signing key and the public keys that they trust, all outside the project."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from platformdirs import user_config_path

from appraisal.base.errors import Failure, InputError
from appraisal.base.storage import digest, write

_PRIVATE = "signing-key.pem"
_PEM = serialization.Encoding.PEM


def folder() -> Path:
    return user_config_path("appraisal")


def public_key_path() -> Path:
    return folder() / "public-key.pem"


@contextmanager
def privately() -> Iterator[None]:
    """What is written in the user's own folder is theirs alone, even for a shared project."""
    before = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(before)


@privately()
def signing_key() -> Ed25519PrivateKey:
    """Made on first use, and never replaced."""
    path = folder() / _PRIVATE
    if not path.exists():
        new, form = path.with_suffix(f".{os.getpid()}"), serialization.PrivateFormat.PKCS8
        write(
            new,
            Ed25519PrivateKey.generate().private_bytes(_PEM, form, serialization.NoEncryption()),
        )
        with suppress(FileExistsError):  # another project's approval came first
            os.link(new, path)
        new.unlink()
    key = None
    with suppress(ValueError, TypeError, UnsupportedAlgorithm):
        key = serialization.load_pem_private_key(path.read_bytes(), None)
    if not isinstance(key, Ed25519PrivateKey):
        raise Failure(f"{path} is not an Ed25519 private key. Restore it from a backup.")
    public = as_pem(key.public_key())
    if public_key_path().exists() and (old := public_key_path().read_bytes()) != public:
        # The key was lost and made again. What the old one signed must still verify.
        trust_key(old)
    write(public_key_path(), public)
    return key


def as_pem(key: Ed25519PublicKey) -> bytes:
    return key.public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo)


@dataclass(frozen=True)
class Trust:
    keys: list[Ed25519PublicKey]
    releases: set[str]  # the hashes of those that the user has vouched for

    def covers(self, tag_manifest: bytes, signature: bytes) -> bool:
        for key in self.keys:
            with suppress(InvalidSignature):
                key.verify(signature, tag_manifest)
                return True
        return digest(tag_manifest) in self.releases


def trusted(named: Sequence[str] = ()) -> Trust:
    """The keys in the files named; or else the user's own, and all in their `trusted` folder."""
    if named:
        return Trust([_public_key(Path(name)) for name in named], set())
    if not public_key_path().exists() and (folder() / _PRIVATE).exists():
        signing_key()  # restored from a backup, so write its public half again
    known = [*folder().glob(public_key_path().name), *sorted(folder().glob("trusted/*.pem"))]
    releases = {path.stem for path in folder().glob("trusted/*.release")}
    return Trust(list(map(_public_key, known)), releases)


def only(pem: bytes) -> Trust:
    key = serialization.load_pem_public_key(pem)
    return Trust([key] if isinstance(key, Ed25519PublicKey) else [], set())


@privately()
def trust_key(pem: bytes) -> None:
    write(folder() / "trusted" / f"{digest(pem)[:16]}.pem", pem)


def trust_key_file(path: Path) -> None:
    trust_key(as_pem(_public_key(path)))


@privately()
def trust_release(sha256: str) -> None:
    write(folder() / "trusted" / f"{sha256}.release", b"")


def _public_key(path: Path) -> Ed25519PublicKey:
    with suppress(ValueError, UnsupportedAlgorithm, OSError):
        key = serialization.load_pem_public_key(path.read_bytes())
        if isinstance(key, Ed25519PublicKey):
            return key
    raise InputError(f"{path} is not an Ed25519 public key. Ask the approver for public-key.pem.")


def key_name(key: Ed25519PublicKey) -> str:
    return digest(key.public_bytes_raw())[:32]
