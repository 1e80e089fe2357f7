"""The fixtures, sound and malformed, and every truncation of them, through the C ABI."""

import ctypes
import re
from ctypes import byref, c_size_t, c_void_p

import pytest
import support
from support import STAGE

KEY_TYPES = {
    "public_key": "public_key",
    "secret_key": "master_key",
    "attribute_key": "attribute_key",
}


class Library:
    """Calls pqh_abe_* and answers with the name of the status."""

    def __init__(self):
        self.c = ctypes.CDLL(str(STAGE / "lib" / "libpqhybrid.so.1"))
        header = (STAGE / "include" / "pqhybrid.h").read_text()
        codes = re.findall(r"#define PQH_ERR_(\w+) (\d+)", header)
        self.statuses = {0: "OK"} | {int(code): name for name, code in codes}

    def call(self, name, *arguments):
        return self.statuses[getattr(self.c, f"pqh_abe_{name}")(*arguments)]

    def handle(self, name, data):
        out = c_void_p(1)
        status = self.call(name, data, c_size_t(len(data)), byref(out), None)
        assert (status == "OK") == (out.value is not None)
        return status, out

    def decrypt(self, key, data):
        out, length = ctypes.create_string_buffer(len(data)), c_size_t(1)
        size = c_size_t(len(data))
        status = self.call("decrypt", key, data, size, out, size, byref(length))
        if status != "OK":
            assert (length.value, out.raw) == (0, bytes(len(data)))
        return status, out.raw[: length.value]

    def ask(self, name, key, data):
        answer = ctypes.c_uint32()
        return self.call(name, key, data, c_size_t(len(data)), byref(answer), None), answer.value


@pytest.fixture(scope="module")
def library():
    return Library()


@pytest.fixture(scope="module")
def cases():
    return support.vectors("abe/cases")


@pytest.fixture(scope="module")
def keys(library, cases):
    handles = {}
    for case in cases["keys"]:
        status, key = library.handle("attribute_key_parse", bytes.fromhex(case["key"]))
        assert status == "OK"
        handles[case["id"]] = key
    yield handles
    for key in handles.values():
        library.c.pqh_abe_attribute_key_free(key)


def wrong_lengths(text):
    data = bytes.fromhex(text)
    yield from (data[:length] for length in range(len(data)))
    yield data + b"\0"


def test_ciphertexts_open_for_the_listed_keys(library, cases, keys):
    for case in cases["ciphertexts"]:
        data = bytes.fromhex(case["ciphertext"])
        for name in case["opens"]:
            assert library.decrypt(keys[name], data) == ("OK", bytes.fromhex(case["plaintext"]))
            assert library.ask("audit", keys[name], data) == ("OK", 1 if case["weak"] else 2)
        for name in case["refused"]:
            assert library.decrypt(keys[name], data)[0] == "DECRYPTION_FAILED"


def test_malformed_inputs_are_errors(library, cases, keys):
    for case in cases["malformed"]:
        data = bytes.fromhex(case["data"])
        if case["kind"] == "ciphertext":
            allowed = {"DECRYPTION_FAILED"} | ({"OK"} if case["expect"] == "either" else set())
            assert library.decrypt(keys[case["key"]], data)[0] in allowed, case["id"]
        else:
            status, _ = library.handle(f"{KEY_TYPES[case['kind']]}_parse", data)
            assert status == "INVALID_KEY", case["id"]


def test_bad_policies_are_errors(library, cases):
    for case in cases["bad_policies"]:
        assert library.handle("policy_parse", case["text"].encode())[0] == "INVALID_POLICY"


def test_every_truncation_of_every_key_is_an_error(library, cases):
    encoded = [("attribute_key", case["key"]) for case in cases["keys"]]
    for kind in ("public_key", "secret_key"):
        encoded += [(kind, case[kind]) for case in cases["authorities"]]
    for kind, text in encoded:
        for data in wrong_lengths(text):
            assert library.handle(f"{KEY_TYPES[kind]}_parse", data)[0] == "INVALID_KEY"


def test_every_truncation_of_every_ciphertext_is_an_error(library, cases, keys):
    for case in cases["ciphertexts"]:
        key = keys[(case["opens"] or case["refused"])[0]]
        for data in wrong_lengths(case["ciphertext"]):
            assert library.decrypt(key, data)[0] == "DECRYPTION_FAILED"
            assert library.ask("can_decrypt", key, data)[0] == "INVALID_INPUT"
            assert library.ask("audit", key, data)[0] == "INVALID_INPUT"
            assert library.handle("policy_from_ciphertext", data)[0] == "INVALID_INPUT"
