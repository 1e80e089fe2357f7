import os

from cli.subject import has_mode


def test_only_a_satisfying_key_decrypts(pq):
    pq("abe setup --public public --master master")
    pq("abe issue --master master country=NL tier=gold -o dutch")
    pq("abe issue --master master country=US -o american")
    policy = "country: NL or region: EU"
    sealed = pq("abe encrypt --public public -p", policy, input=b"secret").stdout
    assert pq("abe decrypt -k dutch", input=sealed).stdout == b"secret"
    pq.fails(1, "abe decrypt -k american", input=sealed)

    found = pq.json("abe inspect -k dutch", input=sealed)
    assert found["satisfied"] is True
    assert found["policy"] == pq.json("inspect", input=sealed)["policy"]
    assert "NL" in found["policy"]
    assert pq.json("abe inspect -k american", input=sealed)["satisfied"] is False
    for name, kind in [("public", "public"), ("master", "master"), ("dutch", "attribute")]:
        assert pq.json("inspect", name) == {"type": f"ABE {kind} key"}
    assert has_mode("master", 0o600) and has_mode("dutch", 0o600)


def test_wrong_usage_writes_nothing(pq):
    pq("abe setup --public public --master master")
    assert "--force" in pq.fails(2, "abe setup --public public --master second")
    assert "different" in pq.fails(2, "abe setup --public same --master ./same -f")
    os.mkdir("folder")
    os.symlink("master", "link")
    assert "different" in pq.fails(2, "abe setup --public same --master folder/../same -f")
    assert "different" in pq.fails(2, "abe setup --public link --master master -f")
    assert not os.path.exists("second")
    assert "LABEL=VALUE" in pq.fails(2, "abe issue --master master country")
    pq.fails(2, "abe issue --master master a=1 a=2")
    assert "column" in pq.fails(2, "abe encrypt --public public -p", "country: NL or")
