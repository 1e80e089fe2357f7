"""Keys, sets and tokens, to and from jwcrypto."""

import json
from pathlib import Path

import pytest
from jwcrypto import jwk, jws
from jwcrypto.common import base64url_decode, base64url_encode

ALGORITHMS = {
    "ECDSA-P256-SHA256": ("ES256", {"kty": "EC", "crv": "P-256"}),
    "ECDSA-P384-SHA384": ("ES384", {"kty": "EC", "crv": "P-384"}),
    "Ed25519": ("EdDSA", {"kty": "OKP", "crv": "Ed25519"}),
    "RSA-PKCS15-SHA256": ("RS256", {"kty": "RSA", "size": 2048}),
    "RSA-PSS-SHA256": ("PS256", {"kty": "RSA", "size": 2048, "alg": "PS256"}),
    **{f"ML-DSA-{n}": (f"ML-DSA-{n}", {"kty": "AKP", "alg": f"ML-DSA-{n}"}) for n in [44, 65, 87]},
}


def their_key(algorithm, **members):
    return jwk.JWK.generate(**ALGORITHMS[algorithm][1], **members)


def signature_format(alg):
    return f"--signature-format {'p1363' if alg.startswith('ES') else 'der'}"


def their_signature(key, alg):
    """Saves a token's signature, and returns what it covers."""
    token = jws.JWS(b"hello")
    token.allowed_algs = [alg]
    token.add_signature(key, protected={"alg": alg})
    signed, _, signature = token.serialize(compact=True).rpartition(".")
    Path("signature").write_bytes(base64url_decode(signature))
    return signed.encode()


@pytest.mark.parametrize("maker", ["ours", "theirs"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_keys_and_tokens_go_both_ways(pq, algorithm, maker):
    alg, _ = ALGORITHMS[algorithm]
    if maker == "ours":
        pq(f"keygen {algorithm} --format jwk -o private.json")
        pq("pubkey private.json --format jwk -o public.json")
    else:
        key = their_key(algorithm)
        Path("private.json").write_text(key.export_private())
        Path("public.json").write_text(key.export_public())
    private, public = (
        jwk.JWK.from_json(Path(f"{half}.json").read_text()) for half in ["private", "public"]
    )
    assert private.has_private and not public.has_private
    assert pq.inspect("public.json")["algorithm"] == algorithm
    assert private.items() <= json.loads(pq("convert private.json --format jwk")).items()

    signed = their_signature(private, alg)
    pq(f"verify -k public.json -s signature {signature_format(alg)}", input=signed)
    signature = pq(f"sign -k private.json {signature_format(alg)}", input=signed)
    token = jws.JWS()
    token.allowed_algs = [alg]
    token.deserialize(f"{signed.decode()}.{base64url_encode(signature)}", public)
    assert token.payload == b"hello"


@pytest.mark.parametrize("curve", [{"kty": "OKP", "crv": "X25519"}, {"kty": "EC", "crv": "P-256"}])
def test_an_encryption_key_seals_and_does_not_sign(pq, curve):
    key = jwk.JWK.generate(**curve, use="enc")
    Path("key.json").write_text(key.export_private())
    sealed = pq("seal message -k -", input=key.export_to_pem())
    assert pq("open -k key.json", input=sealed) == b"hello"
    assert "signature key is needed" in pq.refusal("sign -k key.json message")


def test_an_rsa_key_keeps_to_the_padding_that_it_states(pq):
    key = their_key("RSA-PKCS15-SHA256").export_private(as_dict=True)

    def file(**members):
        return json.dumps({**key, **members}).encode()

    as_pss = "convert --as RSA-PSS-SHA256 --format jwk"
    assert json.loads(pq(as_pss, input=file())) == {**key, "alg": "PS256"}
    assert "is for RSA-PKCS15-SHA256" in pq.refusal(as_pss, input=file(alg="RS256"))
    for members, words in [
        ({"alg": "RS512"}, "RS512"),
        ({"use": "enc"}, "for encryption"),
        ({"p": None, "q": None}, "two primes"),
    ]:
        assert words in pq.refusal("pubkey", input=file(**members))


def test_a_providers_set_verifies_as_a_keyring(pq):
    names = ["RSA-PKCS15-SHA256", "ECDSA-P256-SHA256", "ML-DSA-44"]
    keys = {name: their_key(name, kid=f"key {name}") for name in names}
    unusable = [
        jwk.JWK.generate(kty="EC", crv="P-521"),
        their_key("RSA-PKCS15-SHA256", alg="RSA-OAEP", use="enc"),
    ]
    published = [key.export_public(as_dict=True) for key in [*unusable, *keys.values()]]
    Path("jwks.json").write_text(json.dumps({"keys": published}, indent=2))
    Path("policy.toml").write_text(f"signature.accept = {json.dumps(names)}")
    listed = pq.inspect("jwks.json")["keys"]
    assert [key["algorithm"] for key in listed] == names
    for name, key in keys.items():
        alg, _ = ALGORITHMS[name]
        verify = f"verify -r jwks.json -p policy.toml -s signature {signature_format(alg)} --json"
        assert json.loads(pq(verify, input=their_signature(key, alg)))["algorithm"] == name
    assert "set of 5 keys" in pq.refusal("pubkey jwks.json")

    before = Path("jwks.json").read_bytes()
    pq.refusal(f"keyring retire jwks.json {listed[0]['fingerprint']}")
    assert Path("jwks.json").read_bytes() == before


def test_a_kid_is_not_lost_by_converting_in_place(pq):
    Path("key.json").write_text(their_key("Ed25519", kid="2027").export_private())
    assert "kid" in pq.refusal("convert key.json -o key.json --force")
    assert "take a password" in pq.refusal("convert key.json --format jwk --new-password-env P")
