import pickle

import pqhybrid
import pytest
from pqhybrid import abe

POLICY = "country: NL or (region: EU and not tier: dev)"
PUBLIC, MASTER = abe.setup()
INSIDER = MASTER.issue({"region": "EU", b"tier": b"prod"})
OUTSIDER = MASTER.issue({"region": "EU", "tier": "dev"})


@pytest.mark.parametrize("plaintext", [b"", bytearray(b"secret")])
def test_only_a_satisfying_key_decrypts(plaintext):
    ciphertext = PUBLIC.encrypt(POLICY, plaintext)
    assert INSIDER.can_decrypt(ciphertext)
    assert INSIDER.decrypt(ciphertext) == plaintext
    assert not OUTSIDER.can_decrypt(ciphertext)
    with pytest.raises(pqhybrid.DecryptionFailed):
        OUTSIDER.decrypt(ciphertext)
    for damaged in (b"", ciphertext[:-1], ciphertext[:-1] + bytes([ciphertext[-1] ^ 1])):
        with pytest.raises(pqhybrid.DecryptionFailed):
            INSIDER.decrypt(damaged)


def test_keys_read_back():
    public = abe.PublicKey.from_bytes(PUBLIC.to_bytes())
    assert public == PUBLIC == pickle.loads(pickle.dumps(PUBLIC))
    key = abe.MasterKey.from_bytes(MASTER.to_bytes()).issue({"country": "NL"})
    assert abe.AttributeKey.from_bytes(key.to_bytes()).decrypt(public.encrypt(POLICY, b"x")) == b"x"
    with pytest.raises(pqhybrid.InvalidKey):
        abe.AttributeKey.from_bytes(MASTER.to_bytes())


def test_policies_are_values():
    policy = abe.Policy.parse(POLICY)
    assert abe.Policy.parse(str(policy)) == policy == pickle.loads(pickle.dumps(policy))
    assert policy.is_satisfied_by({"country": "NL"})
    assert not policy.is_satisfied_by({"region": "EU"})
    assert str(abe.Policy.from_ciphertext(PUBLIC.encrypt(policy, b""))) == str(policy)
    with pytest.raises(pqhybrid.InvalidPolicy, match="column 11"):
        PUBLIC.encrypt("region: eu) and tier: prod", b"")


def test_audit():
    ciphertext = PUBLIC.encrypt(POLICY, b"secret")
    assert INSIDER.audit(ciphertext) is abe.Audit.SOUND
    assert OUTSIDER.audit(ciphertext) is abe.Audit.UNKNOWN


@pytest.mark.parametrize(
    "attributes", [{"tier": 1}, {"tier": ["a"]}, [("tier", "a")], {"a": "1", b"a": "2"}]
)
def test_unclear_attributes_are_refused(attributes):
    with pytest.raises(pqhybrid.Error):
        MASTER.issue(attributes)


@pytest.mark.parametrize("key", [MASTER, INSIDER], ids=repr)
def test_secret_keys_refuse_pickling(key):
    with pytest.raises(pqhybrid.InvalidType):
        pickle.dumps(key)
