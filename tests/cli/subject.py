"""Which build of the command is under test. tests/platforms sets the variables."""

import os

import pytest

TRIPLE = os.environ.get("PQHYBRID_PLATFORM", "")
IS_STAGED = not TRIPLE
IS_WINDOWS = "windows" in TRIPLE
IS_EMULATED = IS_WINDOWS or TRIPLE.startswith("aarch64")


def has_mode(path, mode):
    """Wine gives an account's rights to its group too, and calls full access executable."""
    bits = 0o606 if IS_WINDOWS else 0o777
    return os.stat(path).st_mode & bits == mode & bits


def unix_only(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


def not_emulated(reason):
    return pytest.mark.skipif(IS_EMULATED, reason=reason)


counts_system_calls = not_emulated("the emulator makes system calls of its own")
needs_descriptor_names = unix_only("Windows has no /dev/stdin or /dev/fd")
needs_dev_full = unix_only("Windows has no /dev/full")
needs_owners = unix_only("Wine stores no owner, group or ACL")
needs_provider = unix_only("Windows has no provider, and refuses `tls config` and `tls check`")
needs_strace = unix_only("Wine's server opens and renames files, and not the command")
