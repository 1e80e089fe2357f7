use super::{algorithm, assert_refused};
use crate::ErrorKind::{InvalidInput, InvalidKey, Unsupported};
use crate::scheme::rsa_key::{PrivateParts, PublicParts, complete};
use crate::{PrivateKey, PublicKey, SigningKey};

const PSS: &str = "RSA-PSS-SHA256";

fn public(bits: usize, last: u8, e: &[u8]) -> crate::Result<PublicKey> {
    let mut n = vec![0xFF; bits.div_ceil(8)];
    n[0] >>= 8 * n.len() - bits;
    *n.last_mut().unwrap() = last;
    PublicKey::from_raw(algorithm(PSS), &PublicParts { n: &n, e }.encode()?)
}

#[test]
fn the_modulus_and_exponent_have_limits() {
    let largest = public(8192, 1, &[1, 0xFF, 0xFF, 0xFF, 0xFF]).unwrap();
    assert_eq!(largest.as_raw().len(), algorithm(PSS).public_key_len());
    public(2048, 1, &[3]).unwrap();
    public(2049, 1, &[3]).unwrap();
    assert_refused(public(2047, 1, &[3]), Unsupported, "2047 bits");
    assert_refused(public(8193, 1, &[3]), Unsupported, "8193 bits");
    assert_refused(public(2048, 1, &[2, 0, 0, 0, 1]), Unsupported, "34 bits");
    assert_refused(public(2048, 2, &[3]), InvalidKey, "odd");
    for exponent in [0, 1, 2] {
        assert_refused(public(2048, 1, &[exponent]), InvalidKey, "odd");
    }
}

#[test]
fn a_private_key_is_checked_in_full() {
    let key = SigningKey::generate(PSS).unwrap();
    let raw = key.to_raw().unwrap();
    let PrivateParts { n, e, d, p, q, .. } = PrivateParts::decode(&raw).unwrap();
    assert_eq!(complete(n, e, d, p, q).unwrap(), raw);
    let import = |raw: &[u8]| PrivateKey::from_raw(algorithm(PSS), raw);
    import(&complete(n, e, d, q, p).unwrap()).unwrap();
    for (p, q) in [
        (p, p),
        (&[][..], q),
        (&[1], n),
        (n, &[1]),
        (&[2], q),
        (&[7; 2000], q),
    ] {
        let key = complete(n, e, d, p, q).and_then(|raw| import(&raw));
        assert_refused(key, InvalidKey, "do not agree");
    }
    let mut altered = raw.to_vec();
    *altered.last_mut().unwrap() ^= 1;
    assert_refused(import(&altered), InvalidKey, "do not agree");

    let signature = key.sign_digest(&[7; 32]).unwrap();
    key.public_key()
        .verify_digest(&[7; 32], &signature)
        .unwrap();
    assert!(
        key.public_key()
            .verify_digest(&[7; 32], &[&[0], &signature[..]].concat())
            .is_err()
    );
    assert_refused(key.sign_digest(&[7; 48]), InvalidInput, "SHA-256");
}
