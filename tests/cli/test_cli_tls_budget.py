"""tls budget."""


def test_budget_counts_six_signatures_and_two_keys(pq):
    # Sizes from FIPS 204 and RFC 8032.
    assert pq.json("tls budget ML-DSA-44", status=1)["total"] == 6 * 2420 + 2 * 1312
    line = "tls budget Ed25519 --handshake ML-DSA-44 --leaf rsa-2048 --intermediate ML-DSA-65"
    total = (2420 + 1312) + (256 + 270) + 3309 + 2 * 64
    assert pq.json(line, "--ocsp", "none", "--limit", total)["total"] == total
    assert b"1 over" in pq(line, "--ocsp", "none", "--limit", total - 1, status=1).stdout
    assert "--sct: X-Wing is not a signature" in pq.fails(2, "tls budget --sct X-Wing")
