"""The user's Ed25519 signing key and the public keys that they trust, all outside the project."""

import os
from collections.abc import Sequence
from contextlib import suppress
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
    public = key.public_key().public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    if public_key_path().exists() and (old := public_key_path().read_bytes()) != public:
        # The key was lost and made again. What the old one signed must still verify.
        write(folder() / "trusted" / f"{digest(old)[:16]}.pem", old)
    write(public_key_path(), public)
    return key


def trusted_keys(named: Sequence[str] = ()) -> list[Ed25519PublicKey]:
    """The keys in the files named; or else the user's own, and those in their `trusted` folder."""
    if not named and not public_key_path().exists() and (folder() / _PRIVATE).exists():
        signing_key()  # restored from a backup, so write its public half again
    known = [*folder().glob(public_key_path().name), *sorted(folder().glob("trusted/*.pem"))]
    return [_public_key(path) for path in list(map(Path, named)) or known]


def _public_key(path: Path) -> Ed25519PublicKey:
    with suppress(ValueError, UnsupportedAlgorithm, OSError):
        key = serialization.load_pem_public_key(path.read_bytes())
        if isinstance(key, Ed25519PublicKey):
            return key
    raise InputError(f"{path} is not an Ed25519 public key. Ask the approver for public-key.pem.")


def key_name(key: Ed25519PublicKey) -> str:
    return digest(key.public_bytes_raw())[:32]


def signed_by(keys: Sequence[Ed25519PublicKey], signature: bytes, data: bytes) -> bool:
    for key in keys:
        with suppress(InvalidSignature):
            key.verify(signature, data)
            return True
    return False
