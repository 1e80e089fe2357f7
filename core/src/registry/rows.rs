//! The table of algorithms.

use super::{Algorithm, Scheme, Status};
use crate::kem::hybrid::{Form, Hybrid, X_WING_LABEL};
use crate::parameters::Curve::{self, X25519};
use crate::parameters::LatticeKem::{self, Kyber512, Kyber768, MlKem512, MlKem768, MlKem1024};
use crate::parameters::MlDsa::{MlDsa44, MlDsa65, MlDsa87};
use crate::parameters::Sha2::{Sha256, Sha512};
use crate::parameters::{NistCurve, SlhDsa, SlhHash, SlhSize};
use crate::signature::classical::Classical::{self, Ed25519};
use crate::signature::composite::Composite;
use crate::{kem, signature};

const P256: Curve = Curve::Nist(NistCurve::P256);
const P384: Curve = Curve::Nist(NistCurve::P384);
const ECDSA_P256: Classical = Classical::Ecdsa(NistCurve::P256);
const ECDSA_P384: Classical = Classical::Ecdsa(NistCurve::P384);

macro_rules! ml_kem {
    ($bits:literal, $set:expr, $arc:literal) => {
        kem(concat!("ML-KEM-", $bits), kem::Scheme::MlKem($set))
            .also(&[concat!("MLKEM", $bits), concat!("id-alg-ml-kem-", $bits)])
            .with_oid(concat!("2.16.840.1.101.3.4.4.", $arc))
    };
}

macro_rules! composite_kem {
    ($name:literal, $lattice:expr, $curve:expr, $label:expr, $arc:literal) => {
        hybrid($name, $lattice, $curve, Form::Composite { label: $label })
            .also(&[concat!("id-", $name)])
            .with_oid(concat!("1.3.6.1.5.5.7.6.", $arc))
            .with_status(Status::Draft)
    };
}

macro_rules! ml_dsa {
    ($level:literal, $set:expr, $arc:literal) => {
        signature(concat!("ML-DSA-", $level), signature::Scheme::MlDsa($set))
            .also(&[concat!("MLDSA", $level), concat!("id-ml-dsa-", $level)])
            .with_oid(concat!("2.16.840.1.101.3.4.3.", $arc))
    };
}

macro_rules! composite_signature {
    ($name:literal, $ml_dsa:expr, $classical:expr, $prehash:expr, $arc:literal) => {
        signature(
            $name,
            signature::Scheme::Composite(Composite {
                ml_dsa: $ml_dsa,
                classical: $classical,
                prehash: $prehash,
                label: concat!("COMPSIG-", $name),
            }),
        )
        .also(&[concat!("id-", $name)])
        .with_oid(concat!("1.3.6.1.5.5.7.6.", $arc))
    };
}

macro_rules! slh_dsa {
    ($suffix:literal, $hash:ident, $size:ident, $arc:literal) => {
        signature(
            concat!("SLH-DSA-", $suffix),
            signature::Scheme::SlhDsa(SlhDsa(SlhHash::$hash, SlhSize::$size)),
        )
        .also(&[concat!("id-SLH-DSA-", $suffix)])
        .with_oid(concat!("2.16.840.1.101.3.4.3.", $arc))
    };
}

#[rustfmt::skip]
pub(super) static ROWS: &[Algorithm] = &[
    hybrid("X-Wing", MlKem768, X25519, Form::XWing)
        .also(&["MLKEM768-X25519", "XWing"])
        .with_oid("1.3.6.1.4.1.62253.25722").in_hpke(0x647A).with_status(Status::Draft),
    ml_kem!(512, MlKem512, 1).in_tls(0x0200).in_hpke(0x0040),
    ml_kem!(768, MlKem768, 2).in_tls(0x0201).in_hpke(0x0041),
    ml_kem!(1024, MlKem1024, 3).in_tls(0x0202).in_hpke(0x0042),
    composite_kem!("MLKEM768-X25519-SHA3-256", MlKem768, X25519, X_WING_LABEL, 58).in_hpke(0x647A),
    composite_kem!("MLKEM768-ECDH-P256-SHA3-256", MlKem768, P256, b"MLKEM768-P256", 59).in_hpke(0x0050),
    composite_kem!("MLKEM768-ECDH-P384-SHA3-256", MlKem768, P384, b"MLKEM768-P384", 60),
    composite_kem!("MLKEM1024-ECDH-P384-SHA3-256", MlKem1024, P384, b"MLKEM1024-P384", 63).in_hpke(0x0051),
    dhkem("DHKEM-X25519", X25519),
    dhkem("DHKEM-P256", P256),
    dhkem("DHKEM-P384", P384),

    hybrid("X25519MLKEM768", MlKem768, X25519, Form::TlsLatticeFirst).in_tls(0x11EC),
    hybrid("SecP256r1MLKEM768", MlKem768, P256, Form::TlsCurveFirst).in_tls(0x11EB),
    hybrid("SecP384r1MLKEM1024", MlKem1024, P384, Form::TlsCurveFirst).in_tls(0x11ED),
    hybrid("X25519Kyber512Draft00", Kyber512, X25519, Form::TlsCurveFirst).in_tls(0xFE30).with_status(Status::Legacy),
    hybrid("X25519Kyber768Draft00", Kyber768, X25519, Form::TlsCurveFirst).in_tls(0x6399).with_status(Status::Legacy),

    composite_signature!("MLDSA65-Ed25519-SHA512", MlDsa65, Ed25519, Sha512, 48),
    composite_signature!("MLDSA44-Ed25519-SHA512", MlDsa44, Ed25519, Sha512, 39),
    composite_signature!("MLDSA44-ECDSA-P256-SHA256", MlDsa44, ECDSA_P256, Sha256, 40),
    composite_signature!("MLDSA65-ECDSA-P256-SHA512", MlDsa65, ECDSA_P256, Sha512, 45),
    composite_signature!("MLDSA65-ECDSA-P384-SHA512", MlDsa65, ECDSA_P384, Sha512, 46),
    composite_signature!("MLDSA87-ECDSA-P384-SHA512", MlDsa87, ECDSA_P384, Sha512, 49),
    ml_dsa!(44, MlDsa44, 17).in_tls(0x0904),
    ml_dsa!(65, MlDsa65, 18).in_tls(0x0905),
    ml_dsa!(87, MlDsa87, 19).in_tls(0x0906),
    classical("Ed25519", Ed25519).with_oid("1.3.101.112").in_tls(0x0807),
    classical("ECDSA-P256-SHA256", ECDSA_P256)
        .also(&["ecdsa_secp256r1_sha256"]).with_oid("1.2.840.10045.4.3.2").in_tls(0x0403),
    classical("ECDSA-P384-SHA384", ECDSA_P384)
        .also(&["ecdsa_secp384r1_sha384"]).with_oid("1.2.840.10045.4.3.3").in_tls(0x0503),
    slh_dsa!("SHA2-128s", Sha2, Small128, 20),
    slh_dsa!("SHA2-128f", Sha2, Fast128, 21),
    slh_dsa!("SHA2-192s", Sha2, Small192, 22),
    slh_dsa!("SHA2-192f", Sha2, Fast192, 23),
    slh_dsa!("SHA2-256s", Sha2, Small256, 24),
    slh_dsa!("SHA2-256f", Sha2, Fast256, 25),
    slh_dsa!("SHAKE-128s", Shake, Small128, 26),
    slh_dsa!("SHAKE-128f", Shake, Fast128, 27),
    slh_dsa!("SHAKE-192s", Shake, Small192, 28),
    slh_dsa!("SHAKE-192f", Shake, Fast192, 29),
    slh_dsa!("SHAKE-256s", Shake, Small256, 30),
    slh_dsa!("SHAKE-256f", Shake, Fast256, 31),
    signature("Ed25519-Dilithium2", signature::Scheme::EdDilithium2)
        .also(&["eddilithium2"]).with_oid("1.3.6.1.4.1.44363.45.9").with_status(Status::Legacy),

    row("X25519", Scheme::Agreement(X25519)).with_oid("1.3.101.110").in_tls(0x001D),
    row("ECDH-P256", Scheme::Agreement(P256)).with_oid("1.2.840.10045.3.1.7").in_tls(0x0017),
    row("ECDH-P384", Scheme::Agreement(P384)).with_oid("1.3.132.0.34").in_tls(0x0018),
];

const fn row(name: &'static str, scheme: Scheme) -> Algorithm {
    Algorithm {
        name,
        aliases: &[],
        status: Status::Standard,
        oid: None,
        tls_code_point: None,
        hpke_id: None,
        scheme,
    }
}

const fn kem(name: &'static str, scheme: kem::Scheme) -> Algorithm {
    row(name, Scheme::Kem(scheme))
}

const fn dhkem(name: &'static str, curve: Curve) -> Algorithm {
    kem(name, kem::Scheme::Dh(curve)).in_hpke(kem::dhkem::id(curve))
}

const fn hybrid(name: &'static str, lattice: LatticeKem, curve: Curve, form: Form) -> Algorithm {
    let hybrid = Hybrid {
        lattice,
        curve,
        form,
    };
    kem(name, kem::Scheme::Hybrid(hybrid))
}

const fn signature(name: &'static str, scheme: signature::Scheme) -> Algorithm {
    row(name, Scheme::Signature(scheme))
}

const fn classical(name: &'static str, scheme: Classical) -> Algorithm {
    signature(name, signature::Scheme::Classical(scheme))
}

impl Algorithm {
    const fn also(mut self, aliases: &'static [&'static str]) -> Self {
        self.aliases = aliases;
        self
    }

    const fn with_oid(mut self, oid: &'static str) -> Self {
        self.oid = Some(oid);
        self
    }

    const fn with_status(mut self, status: Status) -> Self {
        self.status = status;
        self
    }

    const fn in_tls(mut self, code_point: u16) -> Self {
        self.tls_code_point = Some(code_point);
        self
    }

    const fn in_hpke(mut self, id: u16) -> Self {
        self.hpke_id = Some(id);
        self
    }
}
