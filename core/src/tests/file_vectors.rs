use super::{READS_SEEDLESS_ML_DSA, assert_refused, text};
use crate::testing::vectors;
use crate::{DecapsulationKey, ErrorKind, PrivateKey, PublicKey};

#[test]
#[ignore = "needs the public vectors"]
fn every_pkix_form_is_read_and_the_seed_form_is_written() {
    let files = vectors("pkix/lamps_examples");
    for name in [
        "ML-KEM-512",
        "ML-KEM-768",
        "ML-KEM-1024",
        "ML-DSA-44",
        "ML-DSA-65",
        "ML-DSA-87",
    ] {
        let file = |suffix: &str| text(&files[format!("{name}{suffix}")]).as_bytes();
        let public = PublicKey::parse_any(file(".pub")).unwrap();
        assert_eq!(public.algorithm().name(), name);
        assert_eq!(
            public.to_pem().unwrap().trim().as_bytes(),
            file(".pub").trim_ascii()
        );
        assert_eq!(PublicKey::parse_any(file(".crt")).unwrap(), public);

        for form in ["-seed.priv", "-both.priv"] {
            let key = PrivateKey::parse_any(file(form), None).unwrap();
            assert_eq!(key.public_key(), public);
            assert_eq!(
                key.to_pem().unwrap().trim_ascii(),
                file("-seed.priv").trim_ascii()
            );
        }

        let seedless = PrivateKey::parse_any(file("-expanded.priv"), None);
        if name.contains("DSA") && !READS_SEEDLESS_ML_DSA {
            assert_refused(seedless, ErrorKind::Unsupported, "no seed");
            continue;
        }
        let key = seedless.unwrap();
        assert_eq!(key.public_key(), public);
        assert_eq!(
            key.to_pem().unwrap().trim_ascii(),
            file("-expanded.priv").trim_ascii()
        );
        assert_refused(key.to_raw(), ErrorKind::Unsupported, "without its seed");
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn the_inconsistent_pkix_keys_are_refused() {
    let files = vectors("pkix/lamps_examples");
    let bad: Vec<_> = files
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| name.starts_with("bad-"))
        .collect();
    assert_eq!(bad.len(), 7);
    for (name, file) in bad {
        let kind = PrivateKey::parse_any(text(file).as_bytes(), None)
            .unwrap_err()
            .kind();
        let cannot_check =
            !READS_SEEDLESS_ML_DSA && name.contains("DSA") && kind == ErrorKind::Unsupported;
        assert!(kind == ErrorKind::InvalidKey || cannot_check, "{name}");
    }
}

#[test]
#[ignore = "needs the public vectors"]
fn x_wing_files() {
    let files = vectors("xwing/xwing_pem");
    let key = DecapsulationKey::parse(text(&files["pkcs8"]).as_bytes(), None).unwrap();
    assert_eq!(
        key.to_pem().unwrap().trim_ascii(),
        text(&files["pkcs8"]).trim().as_bytes()
    );
    assert_eq!(
        key.public_key().to_pem().unwrap().trim(),
        text(&files["spki"]).trim()
    );
}
