//! A curve that a key spells out in numbers (SEC1's SpecifiedECDomain), as macOS's `openssl` does.

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Tag, Tagged};

use super::asn1::{malformed, named_curve};
use crate::engine::nist_curves;
use crate::parameters::NistCurve;
use crate::{ErrorKind, Result};

const PRIME_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.1");

/// The prime, a, b, the uncompressed generator and its order, from NIST SP 800-186.
const CURVES: [(NistCurve, [&str; 5]); 2] = [
    (
        NistCurve::P256,
        [
            "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
            "ffffffff00000001000000000000000000000000fffffffffffffffffffffffc",
            "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
            "046b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296\
             4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5",
            "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
        ],
    ),
    (
        NistCurve::P384,
        [
            "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000ffffffff",
            "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffff0000000000000000fffffffc",
            "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
            "04aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7\
             3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f",
            "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973",
        ],
    ),
];

/// The curve of an ECParameters, named or spelt out.
pub(crate) fn of_parameters(parameters: AnyRef<'_>) -> Result<NistCurve> {
    match parameters.tag() {
        Tag::ObjectIdentifier => named_curve(parameters.decode_as().or(Err(malformed("EC key")))?),
        Tag::Sequence => recognise(parameters).ok_or_else(|| {
            ErrorKind::Unsupported
                .with("the EC key's explicit parameters are those of neither P-256 nor P-384")
        }),
        _ => Err(ErrorKind::InvalidKey.with("the EC key does not name its curve")),
    }
}

/// Every number must match. With a generator of their choice, anyone has the private key of any point.
fn recognise(parameters: AnyRef<'_>) -> Option<NistCurve> {
    let fields = |sequence| AnyRef::decode_as::<Vec<AnyRef<'_>>>(sequence).ok();
    let [
        version,
        field,
        equation,
        generator,
        order,
        ref cofactor @ ..,
    ] = fields(parameters)?[..]
    else {
        return None;
    };
    let ([kind, prime], [a, b] | [a, b, _]) = (&fields(field)?[..], &fields(equation)?[..]) else {
        return None;
    };
    let is_one = |number: &AnyRef<'_>| number.value() == [1];
    if !is_one(&version) || kind.decode_as() != Ok(PRIME_FIELD) || !cofactor.iter().all(is_one) {
        return None;
    }
    let is_it = |(curve, numbers): &(NistCurve, [&str; 5])| {
        let generator = nist_curves::decompress(*curve, generator.value()).unwrap_or_default();
        let stated = [
            prime.value(),
            a.value(),
            b.value(),
            &generator,
            order.value(),
        ];
        stated
            .iter()
            .zip(numbers)
            .all(|(bytes, number)| hex(bytes) == *number)
    };
    CURVES.into_iter().find(is_it).map(|(curve, _)| curve)
}

/// Without leading zero bytes.
fn hex(number: &[u8]) -> String {
    let bytes = number.iter().skip_while(|&&byte| byte == 0);
    bytes.map(|byte| format!("{byte:02x}")).collect()
}
